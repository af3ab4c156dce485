import numpy as np
import pytest

from stembench_report.gaps import Gap, Runs
from tests.helpers import reviews, write_csv
from tests.report.staged import staged_report


def false_alarms(metric, sizes, seeds, trials):
    """By row and by group, for equal methods that each suit some groups better than others."""
    random, groups = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    alarms = np.zeros(2)
    for _ in range(trials):
        truth = (random.random(len(groups)) < 0.3).astype(int)
        suits = random.normal(0, 1, (2, 1, len(sizes)))[..., groups]
        sides = truth ^ (suits + random.normal(0, 1, (2, seeds, len(groups))) > 1)
        for place, units in enumerate((None, groups)):
            a, b = (Runs.of(truth, runs, metric, seeds > 1, units) for runs in sides)
            alarms[place] += Gap.between(a, b).p < 0.05
    return alarms / trials


@pytest.mark.parametrize(
    ("metric", "sizes", "seeds"),
    [("accuracy", [10] * 200, 1), ("macro_f1", 200 // np.arange(1, 201), 3)],
)
def test_rows_that_share_a_groups_luck_do_not_pass_for_evidence(metric, sizes, seeds):
    by_row, by_group = false_alarms(metric, sizes, seeds, trials=200)
    assert by_row > 0.2
    assert by_group <= 0.07


@pytest.mark.parametrize("metric", ["accuracy", "macro_f1"])
def test_copies_of_a_row_in_one_group_count_as_that_row(metric):
    random = np.random.default_rng(0)
    truth = (random.random(300) < 0.3).astype(int)
    sides = truth ^ (random.random((2, 3, 300)) < 0.2)
    once = Gap.between(*(Runs.of(truth, runs, metric, True) for runs in sides))
    rows = np.arange(300).repeat(7)
    often = Gap.between(*(Runs.of(truth[rows], s[:, rows], metric, True, rows) for s in sides))
    assert (often.rows, often.row_weight) == pytest.approx((300, once.row_weight))
    assert often.interval() == pytest.approx(once.interval(), rel=0.01)


def test_a_single_group_settles_nothing():
    truth, group = np.arange(100) % 2, np.zeros(100, int)
    a, b = (Runs.of(truth, [run], "accuracy", False, group) for run in (truth, 1 - truth))
    assert Gap.between(a, b).p > 0.5


def test_the_report_follows_the_groups_the_split_and_the_cleaning(here):
    rows = [
        (*review, row // 10, "test" if row < 200 else "train")
        for row, review in enumerate(reviews(1000))
    ]
    write_csv("reviews.csv", rows, ["review", "sentiment", "author", "part"])

    def pair_and_methods(keys, **study):
        dataset = {"path": "reviews.csv", "text": "review", "label": "sentiment", **keys}
        results = staged_report(lambda cell: 0.9, folds=1, datasets={"reviews": dataset}, **study)
        [pair] = results.data["verdicts"]["reviews"]["tables"][0]["pairs"]
        return pair, results.files["report-paper/methods.txt"].decode()

    by_row, methods = pair_and_methods({"split": "part"}, class_weights=False)
    assert by_row["remedy"].endswith("test rows")
    assert "folds" not in by_row["remedy"]
    assert "were lower-cased and stripped of markup, digits and punctuation," in methods
    assert "by a given split." in methods
    assert "more weight" not in methods

    cleaning = {"keep_case": True, "keep_digits": True}
    by_group, methods = pair_and_methods({"group": "author"}, cleaning=cleaning)
    assert by_group["high"] > by_row["high"] + 0.1
    assert by_group["remedy"].endswith("labelled groups")
    for words in (
        "kept their case and were stripped of markup and punctuation,",
        "kept each of 100 groups on one side.",
        "classes were uneven (0 of 2 fits)",
        "clustered by group",
    ):
        assert words in methods
