import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stembench.errors import BadInput
from stembench.folds import Role
from stembench_normalise.splits import default_folds, split
from tests.helpers import outputs, reviews, run_here, write_csv


def prepared(rows, **changes):
    write_csv("reviews.csv", rows)
    return outputs(run_here(methods=[], **changes), "prepare")[0]


def texts_with(dataset, role):
    return set(np.array(dataset.json("texts.json"))[dataset.array("folds.npy")[0] == role])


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
    copies = [(f"<b>{text.upper()}</b>!", label) for text, label in rows[:3]]
    others = [("", "positive"), ("10/10", "positive"), ("unlabelled", " "), ("odd", "mixed")]
    facts = prepared(rows + copies + others).facts
    assert (facts["rows_read"], facts["texts"]) == (47, 40)
    assert facts["dropped"] == {"empty text": 2, "no label": 1, "copy": 3, "rare class": 1}
    assert (facts["classes"], facts["class_sizes"]) == (["negative", "positive"], [20, 20])


def test_copies_that_disagree_take_their_commonest_label(here):
    rows = [("same", "negative"), ("Same", "positive"), ("same!", "positive"), *reviews(40)]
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
