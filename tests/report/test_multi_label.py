import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import ndtri
from sklearn import metrics as theirs

import stembench
from stembench.store import Store
from stembench_report import metrics
from stembench_report.dataset import Dataset
from stembench_report.gaps import Gap, Runs
from stembench_report.guessing import best_guess
from stembench_report.report import report
from stembench_report.row_scores import row_scores
from tests.helpers import output, reviews, write_csv
from tests.report.staged import publish, stage

NAMES = ["<b>joy</b>", "=anger", "fear"]
RUNS = arrays(np.int8, (2, 6, 3), elements=st.integers(0, 1), fill=st.nothing()).filter(
    lambda run: run[0].any()
)


@settings(max_examples=20)
@given(RUNS)
def test_metrics_equal_those_of_scikit_learn(run):
    ours = metrics.multi_label_scores(*run, positive=None)
    assert [ours["accuracy"], ours["micro_f1"], ours["jaccard"]] == pytest.approx(
        [
            theirs.accuracy_score(*run),
            theirs.f1_score(*run, average="micro"),
            theirs.jaccard_score(*run, average="samples", zero_division=0),
        ]
    )
    for average in ("macro", "weighted"):
        expected = theirs.precision_recall_fscore_support(
            *run, labels=np.flatnonzero(run[0].any(axis=0)), average=average, zero_division=0
        )
        found = [ours[f"{average}_{measure}"] for measure in ("precision", "recall", "f1")]
        assert found == pytest.approx(expected[:3])


@settings(max_examples=20)
@given(RUNS.filter(lambda run: run[0].any(axis=1).sum() > 1))
def test_pseudo_values_are_those_of_leaving_each_row_out(run):
    for average in ("macro", "weighted"):
        labels = np.flatnonzero(run[0].any(axis=0))
        options = {"average": average, "labels": labels, "zero_division": 0}
        whole = theirs.f1_score(*run, **options)
        without = np.array([theirs.f1_score(*np.delete(run, i, 1), **options) for i in range(6)])
        score, rows = row_scores(*run, f"{average}_f1")
        assert score == pytest.approx(whole)
        assert rows == pytest.approx(6 * whole - 5 * without)


def false_alarms(metric, rows, seeds, trials):
    """Equal methods on five labels, where a hard row is hard for all its labels."""
    random, shares, alarms = np.random.default_rng(0), np.array([0.4, 0.3, 0.2, 0.1, 0.05]), 0
    for _ in range(trials):
        truth = random.random((rows, 5)) < shares
        hardness = random.normal(0, 0.8, (rows, 1))
        sides = []
        for _ in "ab":
            luck = random.normal(0, 0.3, (rows, 1)) + random.normal(0, 0.5, (seeds, rows, 5))
            skill = ndtri(random.normal(0.92, 0.004 * (seeds > 1), (seeds, 1, 1)))
            sides.append(Runs.of(truth, truth ^ (hardness + luck > skill), metric, seeds > 1))
        alarms += Gap.between(*sides).p < 0.05
    return alarms / trials


@pytest.mark.parametrize("metric", ["macro_f1", "weighted_f1"])
def test_equal_methods_are_seldom_called_different(metric):
    assert 0.02 <= false_alarms(metric, rows=1000, seeds=1, trials=300) <= 0.08


@pytest.mark.parametrize(
    ("metric", "name", "score"),
    [("accuracy", "the commonest set of labels", 0.5), ("macro_f1", "every label", 0.6519)],
)
def test_the_guess_to_beat_is_the_best_constant_answer(metric, name, score):
    labels = np.array([[1, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 1]] * 50, np.int8)
    labels[3::8] = 0
    labels[2::8, 2] = 1
    facts, all_tested = {"class_sizes": labels.sum(axis=0).tolist()}, np.full((1, 200), 2)
    guess = best_guess(Dataset("", "", facts, labels, all_tested, None, None), metric)
    assert (guess.name, guess.runs.mean) == (name, pytest.approx(score, abs=0.015))
    assert guess.is_beaten_by(labels)
    assert not guess.is_beaten_by(np.random.default_rng(0).permutation(labels))


def test_compare_takes_rows_by_labels():
    truth = np.random.default_rng(0).integers(0, 2, (500, 3))
    worse = np.where(np.arange(500)[:, None] < 100, 1 - truth, truth)
    [row] = stembench.compare(truth.tolist(), {"a": [truth] * 3, "b": worse}).itertuples()
    assert (row.difference, row.verdict) == (pytest.approx(0.2), "better")
    for other, message in ((truth.T, "500 rows by 3 labels"), (truth / 2, "not probabilities")):
        with pytest.raises(stembench.BadInput, match=message):
            stembench.compare(truth, {"a": truth, "b": other})


def test_the_whole_report(here):
    opposites = {"positive": "universal", "negative": "university"}  # one word to Porter
    rows = [
        (f"{text} {opposites[one]}", one == "positive", "hat" in text, row % 5 == 0, row == 0)
        for row, (text, one) in enumerate(reviews(600))
    ]
    write_csv("reviews.csv", [(text, *map(int, has)) for text, *has in rows], ["t", *NAMES, "awe"])
    dataset = {"path": "reviews.csv", "text": "t", "label": [*NAMES, "awe"]}
    plan = stage(lambda cell: None, methods=["porter", "lancaster"], datasets={"reviews": dataset})
    prepared = output(plan.datasets["reviews"])
    texts, truth = prepared.json("texts.json"), prepared.array("labels.npy")
    assert prepared.facts["classes"] == NAMES
    none = truth.copy()
    none[:100, 1] ^= 1
    fold = {"validation_accuracy": 0.8, "parameters": 9}
    for cell, predictions in zip(plan.cells, (none, truth, np.ones_like(truth)), strict=True):
        publish(cell.key, predictions, [fold | {"class_weights": used} for used in (True, False)])

    results = report(plan, Store("store"))
    assert list(results.runs)[-3:] == ["test_rows", "micro_f1", "jaccard"]
    assert results.runs.accuracy[0] == pytest.approx(1 - 100 / len(truth))
    assert results.runs.micro_f1[0] == pytest.approx(theirs.f1_score(truth, none, average="micro"))
    summary = " ".join(results.summary.split())
    assert summary.startswith("Use `porter` with Linear model. It beats no normalisation")
    assert "`lancaster` did no better than always guessing every label" in summary
    assert "The metric is macro F1, as a row may have several labels" in summary

    porter = results.data["vocabulary"][1]
    assert (porter["fixed"], porter["broken"]) == (100, 0)
    for example in porter["quotes"]["fixed"]:
        names = np.array(NAMES)[truth[texts.index(example["text"])] == 1]
        assert example["label"] == (", ".join(names) or "(no label)")
    clash = porter["quotes"]["clashes"][0]
    assert (clash["toward"], clash["class"], clash["shares"]) == ("universal", NAMES[0], [1, 0])

    page = results.files["report.html"].decode()
    assert all(
        text in page for text in ("Scores by label", "Exact match", "rows are: awe", "1 of 2")
    )
    assert not any(text in page for text in ("Confusion", "<b>"))
    table = results.files["report-paper/1-reviews-classes.csv"].decode("utf-8-sig")
    assert [(row["Label"], row["Recall"]) for row in csv.DictReader(io.StringIO(table))][:2] == [
        (NAMES[0], "100.00"),
        ("'=anger", f"{100 * theirs.recall_score(truth[:, 1], none[:, 1]):.2f}"),
    ]
