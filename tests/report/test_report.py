import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from stembench.folds import Role
from stembench.store import Store
from stembench_report import metrics
from stembench_report.dataset import positive_class
from stembench_report.report import report
from tests.helpers import TINY_MODELS, output, plan_of, reviews, run_here, write_csv


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_metrics_equal_those_of_scikit_learn(pairs):
    truth, predictions = np.array(pairs).T
    ours = metrics.scores(metrics.confusion(truth, predictions, 4), positive=1)
    assert ours["accuracy"] == pytest.approx(accuracy_score(truth, predictions))
    for name, average, labels in [
        ("weighted", "weighted", np.unique(truth)),
        ("macro", "macro", np.unique(truth)),
        ("positive", "macro", [1]),
    ]:
        theirs = precision_recall_fscore_support(
            truth, predictions, labels=labels, average=average, zero_division=0
        )
        found = [ours[f"{name}_{measure}"] for measure in ("precision", "recall", "f1")]
        assert found == pytest.approx(theirs[:3])


@pytest.mark.parametrize(
    ("classes", "sizes", "given", "expected"),
    [
        (["Negative", "Positive"], [1, 9], None, 1),
        (["fraud", "honest"], [1, 9], None, 0),
        (["neg", "pos"], [9, 1], "NEG", 0),
        (["a", "b", "c"], [1, 1, 1], None, None),
    ],
)
def test_the_positive_class(classes, sizes, given, expected):
    assert positive_class(classes, sizes, given) == expected


def test_the_files_agree_with_the_stored_predictions(here):
    plan = run_here(embeddings="cbow", seeds=2, **TINY_MODELS)
    results = report(plan, Store("store"))
    runs = pd.read_csv(io.StringIO(results.files["runs.csv"].decode()))
    assert list(runs.classifier) == ["linear"] * 2 + ["lstm"] * 4

    dataset = output(plan.datasets["reviews"])
    truth = dataset.array("labels.npy")[dataset.array("folds.npy")[0] == Role.TEST]
    data = json.loads(results.files["results.json"].decode())
    right = [(output(run["key"]).array("predictions.npy") == truth).mean() for run in data["runs"]]
    assert list(runs.accuracy) == pytest.approx(right)

    porter = 100 * runs.accuracy[4:]
    for page in (
        results.files["report.html"].decode(),
        results.files["report.md"].decode(),
        results.summary,
    ):
        assert f"{porter.mean():.2f} ± {porter.std():.2f}" in page
    assert [entry["words_with_a_vector"] for entry in data["vocabulary"]] == [
        entry["words"] for entry in data["vocabulary"]
    ]


def test_an_unfinished_study_names_what_is_missing(here):
    empty = report(plan_of(), Store("store"))
    assert (len(empty.runs), len(empty.missing)) == (0, 2)
    run_here()
    half = report(plan_of(methods=["porter", "lancaster"]), Store("store"))
    assert [cell["method"] for cell in half.missing] == ["lancaster"]
    assert "1 of 3 runs are missing" in half.files["report.html"].decode()


def test_a_report_on_the_thesis_preset_owns_up_to_its_caps(here):
    assert (
        "5,000 commonest"
        in report(plan_of(preset="thesis"), Store("store")).files["report.md"].decode()
    )
    assert "commonest words" not in report(plan_of(), Store("store")).files["report.md"].decode()


def test_no_texts_hides_a_stray_text_that_is_spelt_in_two_ways(here):
    swapped = [
        ("positive", "My doctor said secret things."),
        ("bad", "my doctor said secret things"),
    ]
    write_csv("reviews.csv", [*reviews(), *swapped])
    plan = run_here(methods=[])
    assert b"secret" in report(plan, Store("store")).files["results.json"]
    plan.study["quote_texts"] = False
    assert not any(b"secret" in file for file in report(plan, Store("store")).files.values())
