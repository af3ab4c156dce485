import json

import pytest

from stembench.store import Store
from stembench_report.report import report
from tests.helpers import plan_of, reviews, write_csv, write_reviews
from tests.report.staged import stage, staged_report

LSTM = {"classifiers": "lstm", "seeds": 3}


@pytest.fixture(autouse=True)
def many_reviews(here):
    write_reviews("reviews.csv", rows=2000)


def answer(results):
    return " ".join(results.data["recommendation"]["paragraphs"])


def test_a_clear_gain_opens_every_format():
    levels = {"none": 0.8, "porter": 0.9, "lancaster": 0.7, "snowball": 0.9}
    results = staged_report(lambda cell: levels[cell.method], methods=list(levels), **LSTM)
    assert results.recommended in ("porter", "snowball")
    opening = f"Use `{results.recommended}` with LSTM on Skip-gram. It beats no normalisation by"
    assert results.summary.startswith(opening)
    assert results.files["report.md"].decode().split("\n\n")[1].startswith(opening)
    assert f"Use <code>{results.recommended}</code>" in results.files["report.html"].decode()
    choice = json.loads(results.files["results.json"])["recommendation"]["datasets"]["reviews"]
    assert 0 < choice["low"] < 0.1 < choice["high"]
    assert set(choice["rivals"]) == {"porter", "snowball"} - {results.recommended}


def test_with_no_gain_the_advice_is_none_with_a_bound():
    results = staged_report(lambda cell: 0.8)
    [pair] = results.data["verdicts"]["reviews"]["tables"][0]["pairs"]
    assert answer(results).startswith("Use `none` with Linear model; any gain is below 0.")
    assert float(answer(results).split("below ")[1].split()[0]) >= 100 * pair["high"] > 0


def test_the_advice_allows_for_every_table_that_it_could_have_come_from():
    def choice(**more):
        results = staged_report(
            lambda c: 0.6 if c.seed else 0.8 + (c.method == "porter") / 20, **more
        )
        return results.data["recommendation"]["datasets"]["reviews"]

    alone, among_many = choice(), choice(embeddings=["cbow", "skipgram"], seeds=3)
    assert alone["gain"] == among_many["gain"]
    assert alone["low"] > among_many["low"]


def test_the_best_classifier_is_chosen_and_a_gain_elsewhere_is_mentioned():
    def accuracy(cell):
        return 0.9 if cell.classifier == "linear" else 0.7 + (cell.method == "porter") / 10

    text = answer(staged_report(accuracy, embeddings="cbow", seeds=3))
    assert text.startswith("Use `none` with Linear model")
    assert "which is clearly lower" in text
    assert "With LSTM on CBOW, `porter` does beat `none`" in text


def test_no_conclusion_comes_from_a_model_that_did_not_learn():
    results = staged_report(lambda cell: 0.5 if cell.method == "porter" else 0.3)
    assert results.recommended == "none"
    assert "Linear model did no better than always guessing the commonest class" in answer(results)
    assert results.data["verdicts"]["reviews"]["tables"][0]["pairs"] == []


@pytest.mark.parametrize("seeds", [1, 2])
def test_under_three_seeds_give_no_verdict(seeds):
    results = staged_report(lambda c: 0.7 + (c.method == "porter") / 5, **LSTM | {"seeds": seeds})
    assert answer(results).startswith(
        "Use `none` with LSTM on Skip-gram for now: a verdict needs 3"
    )


def test_half_the_cells_missing():
    def accuracy(cell):
        return None if cell.method == "none" else 0.9

    text = answer(staged_report(accuracy, **LSTM))
    assert "`none` has no sound run to compare" in text
    assert "3 of the study's runs are missing" in text


def test_datasets_that_agree_and_datasets_that_do_not():
    write_reviews("other.csv", rows=2000, seed=1)
    write_reviews("third.csv", rows=2000, seed=2)

    def results(**datasets):
        return staged_report(
            lambda cell: 0.8 + (cell.method == "porter" and cell.dataset != "c") / 10,
            datasets=datasets,
        )

    assert answer(results(a="reviews.csv", b="other.csv")).startswith(
        "All 2 datasets agree: use `porter`."
    )
    split = results(a="reviews.csv", c="third.csv")
    assert answer(split).startswith("The datasets do not agree. Use `porter` on a; `none` on c.")
    assert (split.recommended, b"Across datasets" in split.files["report.md"]) == ("porter", True)


@pytest.mark.parametrize(
    ("rare", "given", "metric", "why"),
    [
        (400, None, "accuracy", "of like size"),
        (100, None, "macro_f1", "classes are uneven"),
        (10, None, "weighted_f1", "“negative”, has only 10 test rows"),
        (10, "macro_f1", "macro_f1", "makes the intervals wide"),
    ],
)
def test_the_metric_suits_the_classes(rare, given, metric, why):
    rows = [*reviews(500, classes=["positive"]), *reviews(rare, classes=["negative"])]
    write_csv("reviews.csv", rows)
    results = staged_report(lambda cell: 0.99, metric=given)
    assert results.data["verdicts"]["reviews"]["metric"] == metric
    assert why in results.files["report.md"].decode()


def test_runs_on_different_devices_are_pointed_out():
    results = staged_report(
        lambda cell: 0.8, device=lambda c: "gpu" if c.seed == 1 else "cpu", **LSTM
    )
    assert b"differ in device (cpu, gpu)" in results.files["report.md"]


def test_one_bad_method_does_not_cost_a_model_the_choice():
    lstm = {"none": 0.78, "porter": 0.9, "lancaster": 0.6}
    results = staged_report(
        lambda c: lstm[c.method] if c.seed else 0.84, methods=list(lstm), embeddings="cbow", seeds=3
    )
    assert answer(results).startswith("Use `porter` with LSTM on CBOW.")


def test_one_collapsed_seed_is_noise_and_not_a_failure_to_learn():
    results = staged_report(lambda cell: 0.5 if cell.seed == 1 else 0.88, **LSTM)
    [table] = results.data["verdicts"]["reviews"]["tables"]
    assert (table["not_learnt"], len(table["pairs"])) == ([], 1)


def test_no_gain_is_claimed_over_a_baseline_that_did_not_learn():
    text = answer(staged_report(lambda cell: 0.8 if cell.method == "porter" else 0.5))
    assert "Linear model under `none` did no better than always guessing" in text
    assert "beats" not in text


def test_a_dataset_that_is_not_prepared_still_counts():
    write_reviews("other.csv", seed=1)
    stage(lambda cell: 0.8)
    results = report(
        plan_of(folds=2, datasets={"a": "reviews.csv", "b": "other.csv"}), Store("store")
    )
    assert answer(results).startswith("Only 1 of the 2 datasets can be judged")


def test_a_new_report_removes_the_old_ones_tables_and_nothing_else(here):
    staged_report(lambda cell: 0.8, datasets={"old": "reviews.csv"}).write("out")
    (here / "out/report-paper/1-mine.tex").touch()
    staged_report(lambda cell: 0.8, datasets={"new": "reviews.csv"}).write("out")
    assert {path.stem.split("-")[1] for path in here.glob("out/report-paper/1-*")} == {
        "new",
        "mine",
    }
