import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stembench.errors import BadInput
from stembench.folds import Role
from stembench.store import Store
from stembench.task_runner import run_task
from stembench_normalise.splits import default_folds, split
from tests.helpers import output, plan_of, reviews, write_csv


def prepared(rows, header=("review", "sentiment"), keys=None, **changes):
    write_csv("reviews.csv", rows, header)
    plan = plan_of(**{"datasets": {"d": {"path": "reviews.csv", **(keys or {})}}, **changes})
    run_task(plan.tasks[plan.datasets["d"]], Store("store"), print)
    return output(plan.datasets["d"])


def texts_with(dataset, role, fold=0):
    return set(np.array(dataset.json("texts.json"))[dataset.array("folds.npy")[fold] == role])


@given(st.lists(st.integers(5, 60), min_size=2, max_size=6), st.integers(1, 5))
def test_every_fold_has_its_share_of_each_class(sizes, count):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    folds = split(labels, np.random.default_rng(0).permutation(len(labels)), count, None)
    assert len(folds) == count
    for fold in folds:
        tested = np.bincount(labels[fold == Role.TEST], minlength=len(sizes))
        assert np.abs(tested - np.array(sizes) / (count if count > 1 else 5)).max() < 1
        assert set(labels[fold == Role.TRAIN]) == set(labels)
        assert abs((fold == Role.VALIDATION).sum() - (fold != Role.TEST).sum() / 10) < 1
    if count > 1:
        assert ((folds == Role.TEST).sum(axis=0) == 1).all()


def test_small_datasets_are_cross_validated(here):
    assert (default_folds(9_999), default_folds(10_000)) == (5, 1)
    assert len(prepared(reviews(), folds=None).facts["folds"]) == 5


def test_the_order_of_rows_does_not_change_the_split(here):
    rows = list(reviews())
    assert texts_with(prepared(rows), Role.TEST) == texts_with(prepared(rows[::-1]), Role.TEST)


def test_every_row_is_used_or_counted(here):
    rows = list(reviews(40))
    copies = [(text.replace(" ", " \n"), label) for text, label in rows[:3]]
    others = [("", "positive"), (" \t", "positive"), ("unlabelled", " "), ("odd", "mixed")]
    facts = prepared(rows + copies + others).facts
    assert (facts["rows_read"], facts["texts"]) == (47, 40)
    assert facts["dropped"] == {"empty text": 2, "no label": 1, "copy": 3, "rare class": 1}
    assert (facts["classes"], facts["class_sizes"]) == (["negative", "positive"], [20, 20])


def test_copies_that_disagree_take_their_commonest_label(here):
    rows = [("same", "negative"), ("same", "positive"), ("same", "positive"), *reviews(40)]
    dataset = prepared(rows)
    assert (dataset.array("rows.npy")[0], dataset.array("labels.npy")[0]) == (2, 1)


def test_a_test_file_fixes_the_split_and_its_texts_leave_training(here):
    rows = list(reviews(60))
    write_csv("test.csv", [(label, text) for text, label in rows[40:]], ["sentiment", "review"])
    dataset = prepared(rows[:45], datasets={"d": {"path": "reviews.csv", "test": "test.csv"}})
    assert texts_with(dataset, Role.TEST) == {text for text, _ in rows[40:]}
    assert (dataset.facts["texts"], dataset.facts["dropped"]["copy"]) == (60, 5)


def test_a_test_file_with_other_labels_is_refused(here):
    write_csv(
        "test.csv", [(text, label.removesuffix("itive")) for text, label in reviews(20, seed=1)]
    )
    with pytest.raises(BadInput, match="Spell the labels alike"):
        prepared(reviews(), datasets={"d": {"path": "reviews.csv", "test": "test.csv"}})


THREE = ("positive", "negative", "neutral")


@pytest.mark.parametrize(
    ("labels", "sizes", "dropped"),
    [
        ({"NEUTRAL": None}, {"negative": 20, "positive": 20}, {"dropped class": 20}),
        (["positive", "neutral"], {"neutral": 20, "positive": 20}, {"dropped class": 20}),
        ({"negative": "Other", "neutral": "Other"}, {"Other": 40, "positive": 20}, {}),
    ],
)
def test_labels_renames_merges_and_drops(here, labels, sizes, dropped):
    facts = prepared(reviews(60, classes=THREE), keys={"labels": labels}).facts
    assert dict(zip(facts["classes"], facts["class_sizes"], strict=True)) == sizes
    assert facts["dropped"] == dropped


def test_a_misspelt_label_is_refused(here):
    with pytest.raises(BadInput, match="Did you mean 'negative'"):
        prepared(reviews(), keys={"labels": {"negativ": None}})


def test_too_many_classes_are_refused(here, monkeypatch):
    monkeypatch.setattr("stembench_normalise.selection.MOST_CLASSES", 2)
    with pytest.raises(BadInput, match="there are 3 classes, and the limit is 2"):
        prepared(reviews(classes=THREE))


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["Train"] * 40 + ["dev"] * 10 + ["test"] * 9 + [""], (40, 10, 9)),
        (["train"] * 40 + ["test"] * 20, (36, 4, 20)),
        (["train"] * 40 + ["valid"] * 20, (36, 4, 20)),
    ],
)
def test_a_column_fixes_the_split(here, parts, expected):
    rows = [(*row, part) for row, part in zip(reviews(60), parts, strict=True)]
    dataset = prepared(rows, ["review", "mood", "part"], {"split": "part"}, folds=5)
    assert [tuple(fold.values()) for fold in dataset.facts["folds"]] == [expected]
    assert dataset.facts["dropped"].get("no split", 0) == parts.count("")


def test_a_group_in_the_test_file_leaves_training(here):
    rows = [(*row, f"author {number // 10}") for number, row in enumerate(reviews(100))]
    header = ["review", "sentiment", "by"]
    write_csv("test.csv", rows[85:], header)
    dataset = prepared(rows[:85], header, {"test": "test.csv", "group": "by"})
    assert dataset.facts["dropped"] == {"group held out": 5}


def test_a_class_within_one_group_is_refused(here):
    rows = [(*row, row[1] == "neutral" or n) for n, row in enumerate(reviews(90, classes=THREE))]
    with pytest.raises(BadInput, match="'neutral' is in too few groups"):
        prepared(rows, ["review", "sentiment", "by"], {"group": "by"}, folds=3)


def test_several_labels_are_each_shared_evenly(here):
    marks = np.random.default_rng(0).random((200, 4)) < [0.5, 0.2, 0.1, 0.01]
    rows = [(text, *row.astype(int)) for (text, _), row in zip(reviews(), marks, strict=True)]
    dataset = prepared(rows, ["text", "a", "b", "c", "d"], {"label": "2-5"}, folds=5)
    labels = dataset.array("labels.npy")
    assert (labels == marks[:, :3]).all()
    assert (dataset.facts["rare_labels"], dataset.facts["dropped"]) == (["d"], {})
    for fold in dataset.array("folds.npy"):
        assert np.abs(labels[fold == Role.TEST].sum(axis=0) - labels.sum(axis=0) / 5).max() <= 2


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.randoms(use_true_random=False), st.sampled_from(["", "group", "split"]), st.integers(1, 4)
)
def test_no_text_or_group_is_on_both_sides_of_a_split(here, draw, by, folds):
    parts, originals = ["train", "train", "train", "dev", "test"], list(reviews(120))
    again = [(f"<i>{text.upper()}!", label) for text, label in draw.sample(originals, 30)]
    rows = [
        (text, label, n * 7 % 23, parts[n % 5]) for n, (text, label) in enumerate(originals + again)
    ]
    dataset = prepared(
        rows, ["text", "label", "group", "split"], {by: by} if by else {}, folds=folds
    )
    used = [rows[row - 1] for row in dataset.array("rows.npy")]
    for fold in dataset.array("folds.npy"):
        sides = [[row for row, r in zip(used, fold, strict=True) if r == role] for role in Role]
        words = [{row[0].lower().removeprefix("<i>").strip(".!") for row in side} for side in sides]
        assert all(words)
        assert sum(map(len, words)) == len(set.union(*words)) == 120
        if by == "group":
            groups = [{row[2] for row in side} for side in sides]
            assert sum(map(len, groups)) == len(set.union(*groups))
