"""earlier_store.tar.xz is a study of made-up reviews as commit 5f99143 ran and reported it."""

import json
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from stembench import earlier, folds, load
from stembench.cli.common import plan_file
from stembench.cli.export import export
from stembench.cli.report import report as command
from stembench_report.changes import changes
from tests.helpers import output, write_reviews


@pytest.fixture(autouse=True)
def earlier_store(here):
    with tarfile.open(Path(__file__).with_name("earlier_store.tar.xz")) as archive:
        archive.extractall(here, filter="data")


def runs_found(**changed):
    study = json.loads(Path("study.yaml").read_text()) | changed
    Path("study.yaml").write_text(json.dumps(study))
    plan, store = plan_file(Path("study.yaml"), "store")
    return earlier.finished_runs(earlier.fullest(plan, store), store)


def test_an_earlier_store_gives_the_report_that_it_gave():
    ran = CliRunner().invoke(command, ["study.yaml", "--store=store", "--out=out", "--no-texts"])
    assert (ran.exit_code, ran.stderr[:20]) == (0, "An earlier stembench")
    old, new = (pd.read_csv(name, dtype=str) for name in ("runs.csv", "out/runs.csv"))
    pd.testing.assert_frame_equal(new.iloc[:, : old.shape[1]], old)
    assert new[["micro_f1", "jaccard"]].isna().all(axis=None)

    before, now = (json.loads(Path(at, "results.json").read_text()) for at in (".", "out"))
    assert now["recommendation"]["paragraphs"] == before["recommendation"]["paragraphs"]
    old, new = (pd.DataFrame(r["verdicts"]["reviews"]["tables"][0]["pairs"]) for r in (before, now))
    pd.testing.assert_frame_equal(new, old)
    assert (now["study"]["class_weights"], now["missing"]) == (False, [])
    assert ["quotes" in entry for entry in now["vocabulary"]] == [False, False]
    changed = changes(before, now)
    assert (changed["settings"], changed["accuracy"]) == (["quote_texts"], [])


@pytest.mark.parametrize(
    ("changed", "runs"),
    [
        ({"class_weights": False}, 4),
        ({"class_weights": True}, 0),
        ({"cleaning": {"keep_case": True}}, 0),
        ({"folds": 2}, 0),
        ({"datasets": {"reviews": {"path": "reviews.csv", "labels": {"positive": "1"}}}}, 0),
        ({"datasets": {"reviews": "reviews.csv", "more": "reviews.csv"}}, 0),
    ],
)
def test_only_the_same_study_falls_back(changed, runs):
    assert runs_found(**changed) == runs


def test_an_edited_input_does_not_fall_back():
    write_reviews("reviews.csv", seed=1)
    assert runs_found() == 0


def test_a_saved_plan_with_no_more_runs_is_not_preferred(here):
    for manifest in here.glob("store/tasks/*/manifest.json"):
        manifest.unlink()
    plan, store = plan_file(Path("study.yaml"), "store")
    assert earlier.fullest(plan, store) is plan


def test_an_earlier_store_exports_a_model_that_repeats_its_predictions():
    plan, store = plan_file(Path("study.yaml"), "store")
    [cell] = (c for c in earlier.fullest(plan, store).cells if (c.method, c.seed) == ("none", None))
    options = ["study.yaml", "--store=store", "--to=model", "--method=none", "--classifier=nbsvm"]
    CliRunner().invoke(export, options, catch_exceptions=False)

    dataset = output(earlier.fullest(plan, store).datasets["reviews"])
    texts = [
        dataset.json("texts.json")[row] for row in folds.tested_rows(dataset.array("folds.npy"))
    ]
    stored = output(cell.key).array("predictions.npy")
    assert load("model").scores(texts).argmax(axis=1).tolist() == stored.tolist()
