from types import SimpleNamespace

import keras
import numpy as np
import pytest

from stembench.folds import Role
from stembench.folds import tested_rows as rows_tested
from stembench_classify import network, ngrams
from stembench_classify.problem import Rows, Vectors
from stembench_classify.sequences import UNKNOWN, batches, encoder_and_matrix
from stembench_classify.spec import LstmSettings
from tests.helpers import TINY_MODELS, output, reviews, run_here, scores, write_csv, write_reviews

pytestmark = pytest.mark.usefixtures("here")
BOTH = {"methods": [], "classifiers": ["nbsvm", "lstm"], "seeds": 1, **TINY_MODELS}


def accuracies(plan):
    dataset = output(plan.datasets["reviews"])
    truth = dataset.array("labels.npy")[rows_tested(dataset.array("folds.npy"))]
    return [(output(cell.key).array("predictions.npy") == truth).mean() for cell in plan.cells]


def test_both_classifiers_learn_three_classes_over_folds():
    write_reviews("reviews.csv", rows=400, classes=("positive", "negative", "neutral"))
    assert min(accuracies(run_here(**BOTH, folds=2))) > 0.75


def test_the_thesis_model_learns():
    write_reviews("reviews.csv", rows=600)
    small = TINY_MODELS["lstm"] | {"max_tokens": 16, "max_words": 30, "epochs": 20}
    vectors = TINY_MODELS["word2vec"]
    plan = run_here(
        preset="thesis", methods=[], embeddings="skipgram", seeds=1, lstm=small, word2vec=vectors
    )
    assert accuracies(plan)[0] > 0.75


def test_test_rows_teach_nothing():
    """A test text's score stays the same when the other test rows and their labels change."""
    probe = ("the story was superb and boring", "positive")
    found = []
    for seed in (1, 2):
        others = [(f"unseen words {text}", label) for text, label in reviews(30, seed=seed)]
        write_csv("test.csv", [probe, *others])
        plan = run_here(**BOTH, datasets={"reviews": {"path": "reviews.csv", "test": "test.csv"}})
        found.append([rows[0] for rows in scores(plan).values()])
    assert np.allclose(*found, atol=1e-5)


def test_the_stored_lstm_is_the_best_epoch_and_gives_the_stored_scores():
    plan = run_here(**BOTH)
    dataset, run = output(plan.datasets["reviews"]), output(plan.cells[1].key)
    [facts] = run.facts["folds"]
    assert facts["validation_accuracy"] == max(e["validation_accuracy"] for e in facts["curve"])

    model = keras.saving.load_model(run.path("model.keras"))
    rows = {word: row for row, word in enumerate(run.json("model-words.json"), 2)}
    texts = np.array(dataset.json("texts.json"))[dataset.array("folds.npy")[0] == Role.TEST]
    encoded = [[rows[word] for word in text.lower().strip(".").split()] for text in texts]
    odds = model(keras.utils.pad_sequences(encoded, maxlen=30, padding="post")).numpy()
    assert np.allclose(odds[:, 0], run.array("scores.npy")[:, 1], atol=1e-5)


def test_vectors_train_only_when_asked_to():
    matrix = np.ones((10, 4), np.float32)
    problem = SimpleNamespace(binary=True)
    frozen, free = (network.build(matrix, problem, keras.layers.LSTM, on) for on in (False, True))
    assert len(free.trainable_weights) == len(frozen.trainable_weights) + 1
    assert np.array_equal(frozen.get_weights()[0], matrix)


@pytest.mark.parametrize(
    ("caps", "expected"),
    [
        ({"max_tokens": 3}, ["a", "b", "?", "c"]),
        ({"max_tokens": 3, "pooling": "last"}, ["b", "?", "c"]),
        ({"max_tokens": 3, "max_words": 2}, ["a", "b"]),
    ],
)
def test_the_encoder_cuts_only_to_a_fixed_width_or_by_the_thesis_caps(caps, expected):
    train = Rows([np.array([0, 0, 1, 1, 3])], np.array([0]))
    problem = SimpleNamespace(words=["a", "b", "x", "c"], train=train, validation=Rows([], []))
    encoder, _ = encoder_and_matrix(
        problem, Vectors(["c", "b", "a"], np.eye(3)), LstmSettings(**caps)
    )
    [rows], _ = encoder.encode([np.array([0, 1, 2, 3])], problem.words)
    assert ["?" if row == UNKNOWN else encoder.words[row - 2] for row in rows] == expected


@pytest.mark.parametrize("width", [None, 40])
def test_batches_hold_each_text_once(width):
    texts = [np.full(length, length) for length in range(40)]
    seen = {
        row: line[line > 0].tolist()
        for rows, padded in batches(texts, 7, width, np.random.default_rng(0))
        for row, line in zip(rows, padded, strict=True)
    }
    assert seen == {row: text.tolist() for row, text in enumerate(texts)}


def test_nbsvm_features_are_the_words_and_ordered_pairs_seen_in_training():
    features = ngrams.ngram_codes(np.array([0, 1, 1]), 2)
    assert len(features) == 4
    unseen = [ngrams.ngram_codes(np.array(text), 2) for text in ([0, 1], [1, 0], [7, 8])]
    assert ngrams.presence(unseen, features).getnnz(axis=1).tolist() == [3, 2, 0]
