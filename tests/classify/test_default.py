"""The classifier `linear`: what it is good at, what it stores, and how it takes class weights."""

import json
from dataclasses import replace

import numpy as np
import pytest

from stembench_classify import linear, nb_tfidf, nbsvm, ngrams, tfidf
from stembench_classify.predictions import measure, predict
from stembench_classify.problem import Problem, Rows
from stembench_classify.spec import LinearSettings, MarginSettings, NbsvmSettings
from tests.helpers import output, reviews, run_here, write_csv

RIVALS = [
    (nbsvm.train, NbsvmSettings()),
    (tfidf.logistic, MarginSettings()),
    (tfidf.svm, MarginSettings()),
]
COMMON = 300


def topics(classes, each, seed):
    """Each text has two of its class's twelve words, among many that any class may have."""
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(classes), each)
    own = (COMMON + 12 * label + random.choice(12, 2, replace=False) for label in labels)
    return Rows([np.append(words, random.integers(COMMON, size=18)) for words in own], labels)


def problem_of(classes):
    words = [f"w{number}" for number in range(COMMON + 12 * classes)]
    train, validation = topics(classes, 14, seed=0), topics(classes, 2, seed=1)
    return Problem(train, validation, words, classes, None, 0, 1, False, lambda share: None)


def test_on_many_classes_it_is_as_good_as_any_linear_model():
    problem, test = problem_of(30), topics(30, 20, seed=2)

    def accuracy(train, settings):
        scores = train(problem, settings).score(test.texts)
        return measure("accuracy", test.labels, predict(scores, None))

    best = max(accuracy(*rival) for rival in RIVALS)
    assert accuracy(nb_tfidf.train, LinearSettings()) > max(best - 0.01, 0.9)


def test_a_weight_takes_two_bytes_and_nothing_else_grows_with_the_classes(tmp_path):
    trained = nb_tfidf.train(problem_of(60), LinearSettings())
    trained.save(tmp_path / "model")
    stored = sum(path.stat().st_size for path in tmp_path.iterdir())
    assert stored < 2.5 * trained.facts["parameters"]


def test_every_word_counts_but_only_a_pair_that_recurs():
    texts = [ngrams.ngram_codes(np.array(text), 2) for text in ([0, 1, 2], [0, 1])]
    features = ngrams.features_of(texts, rare_words=True, rare_pairs=False)
    assert ngrams.is_pair(features).tolist() == [False, False, False, True]


def test_the_validation_rows_choose_nothing():
    """So the model is the same, whichever of the known rows they are."""
    problem = problem_of(3)
    texts, labels = problem.known
    other = replace(
        problem, train=Rows(texts[:30], labels[:30]), validation=Rows(texts[30:], labels[30:])
    )
    first, second = (nb_tfidf.train(one, LinearSettings()).score(texts) for one in (problem, other))
    assert np.array_equal(first, second)


@pytest.mark.usefixtures("here")
@pytest.mark.parametrize(
    ("rare", "keys", "weighted"),
    [
        (30, {}, True),
        (30, {"metric": "macro_f1"}, True),
        (30, {"metric": "accuracy"}, False),  # both are tried, and they tie
        (30, {"class_weights": False}, False),
        (100, {}, False),
    ],
)
def test_uneven_classes_get_weights_with_no_trial(rare, keys, weighted):
    marks = ["superb"] * 100 + ["awful"] * rare
    texts = (text for text, _ in reviews(len(marks)))
    rows = [(f"{mark}ly {mark}ness {text}", mark) for mark, text in zip(marks, texts, strict=True)]
    write_csv("reviews.csv", rows)
    plan = run_here(methods=[], classifiers=["linear"], folds=1, **keys)
    [fold] = output(plan.cells[0].key).facts["folds"]
    assert fold["class_weights"] is weighted


def test_files_with_a_line_of_ratios_for_each_class_are_read_line_by_line(tmp_path):
    """As `nbsvm` saves them, and as earlier releases saved every linear model."""
    np.save(tmp_path / "model-ngrams.npy", np.array([1, 2]))
    np.save(tmp_path / "model-ratios.npy", np.array([[3, 4], [4, 3]], np.float32))
    np.save(tmp_path / "model-weights.npy", np.array([[1, 0], [1, 0]], np.float32))
    (tmp_path / "model-words.json").write_text(json.dumps(["a", "b"]))
    (tmp_path / "model-linear.json").write_text(json.dumps({"biases": [0, 1], "binary": False}))
    score = linear.restore(tmp_path / "model", MarginSettings())
    assert np.allclose(score([["a", "b"]]), [[0.6, 1.8]])
