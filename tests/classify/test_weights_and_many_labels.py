from types import SimpleNamespace

import keras
import numpy as np
import pytest
from sklearn import metrics
from sklearn.utils.class_weight import compute_sample_weight

from stembench.folds import Role
from stembench_classify import classify as stage
from stembench_classify import nbsvm
from stembench_classify.predictions import measure, predict
from stembench_classify.problem import Problem, Rows, Trained
from stembench_classify.spec import NbsvmSettings
from stembench_classify.weighting import even, train_and_choose

WORDS = list("abcdefgh")
ROLES = np.tile([Role.TRAIN] * 3 + [Role.VALIDATION, Role.TEST], 60)
LSTM = {"units": 8, "epochs": 4, "batch_size": 16, "learning_rate": 0.05}


def problem_of(train, validation, classes=2, progress=lambda share: None, **rest):
    return Problem(train, validation, WORDS, classes, None, 0, 1, False, progress, **rest)


def untexted(labels):
    return Rows([], np.array(labels))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the stage on texts of word ids, with one-hot vectors."""

    def run(classifier, texts, labels, classes, **settings):
        files = {
            "labels.npy": labels,
            "folds.npy": ROLES[None],
            "words.json": WORDS,
            "words-0.json": WORDS,
            "vectors-0.npy": np.eye(len(WORDS), dtype=np.float32),
        }
        facts = {"classes": range(classes), "sets": [{}]}
        stored = SimpleNamespace(array=files.get, json=files.get, has=files.get, facts=facts)
        tokens = SimpleNamespace(of_fold=lambda fold: stored, facts={})
        monkeypatch.setattr(stage, "capped_texts", lambda output, most: texts)
        model, shares = LSTM if classifier == "lstm" else {}, []
        workspace = SimpleNamespace(
            settings={"classifier": classifier, "model": model, **settings},
            input=lambda role: tokens if role == "tokens" else stored,
            out=tmp_path,
            needs_gpu=False,
            progress=shares.append,
        )
        [fold] = stage.classify(workspace)["folds"]
        saved = {name: np.load(tmp_path / f"{name}.npy") for name in ("scores", "predictions")}
        return SimpleNamespace(facts=fold, shares=shares, **saved)

    return run


@pytest.mark.parametrize(
    ("classifier", "classes"), [("nbsvm", 1), ("nbsvm", 2), ("nbsvm", 3), ("lstm", 2)]
)
def test_a_text_gets_all_its_labels_or_none(run, classifier, classes):
    labels = (np.random.default_rng(0).random((len(ROLES), classes)) < 0.25).astype(np.int8)
    texts = [np.append(np.flatnonzero(row), 7) for row in labels]  # word k marks label k
    done = run(classifier, texts, labels, classes, class_weights="auto")

    truth = labels[ROLES == Role.TEST]
    assert {0, min(2, classes)} <= set(truth.sum(axis=1))
    assert done.predictions.dtype == np.int8
    assert np.array_equal(done.predictions, truth)
    assert np.array_equal(predict(done.scores, done.facts["threshold"]), truth)
    assert (done.facts["validation_accuracy"], done.facts["class_weights"]) == (1, False)
    if classifier == "lstm":
        assert (np.diff(done.shares) > 0).all()
        assert done.shares[-1] == 1


def test_the_lstm_saved_is_the_one_chosen(run, tmp_path):
    labels = (np.arange(len(ROLES)) % 7 == 0).astype(np.int32)
    done = run("lstm", list(labels[:, None]), labels, 2, class_weights="auto")
    assert done.facts["class_weights"] is False  # so another model was trained after it
    odds = keras.saving.load_model(tmp_path / "model.keras")(labels[ROLES == Role.TEST, None] + 2)
    assert np.allclose(odds[:, 0], done.scores[:, 1], atol=1e-6)


@pytest.mark.parametrize("classifier", ["nbsvm", "lstm"])
def test_weights_find_a_rare_class_that_is_outvoted(run, classifier):
    """Word 0 marks every row of the rare class, and twice as many of a common one."""
    kinds = np.arange(len(ROLES)) // 5 % 12
    labels = np.select([kinds == 0, kinds < 8], [0, 1], 2).astype(np.int32)
    texts = list(np.select([kinds < 3, kinds < 8], [0, 1], 2)[:, None])
    marked = kinds[ROLES == Role.TEST] < 3
    for settings, answer in [({}, 1), ({"class_weights": "auto"}, 0)]:
        done = run(classifier, texts, labels, 3, **settings)
        assert set(done.predictions[marked]) == {answer}
        assert done.facts["class_weights"] is bool(settings)


def test_nbsvm_is_judged_on_validation_rows_before_it_learns_them():
    train = Rows([np.array([0]), np.array([1])], np.array([0, 1]))
    contrary = Rows([np.array([0])] * 9, np.ones(9, int))
    trained = nbsvm.train(problem_of(train, contrary), NbsvmSettings())
    assert set(predict(trained.validation_scores, None)) == {0}
    assert set(predict(trained.score(contrary.texts), None)) == {1}


TRUTH = [0, 0, 0, 0, 0, 0, 0, 1]
TIMID, EAGER = [0] * 8, [0, 0, 0, 0, 0, 1, 1, 1]  # the first by accuracy, the second by macro F1


@pytest.mark.parametrize(
    ("labels", "setting", "metric", "weighted_guess", "tried", "kept"),
    [
        ([0, 0, 1], False, None, EAGER, [(False, "accuracy")], False),
        ([0, 0, 1], True, None, TIMID, [(True, "macro_f1")], True),
        ([0, 0, 0, 1, 1], "auto", "macro_f1", EAGER, [(False, "accuracy")], False),
        ([0, 0, 1], "auto", None, EAGER, [(False, "macro_f1"), (True, "macro_f1")], True),
        ([0, 0, 1], "auto", None, TIMID, [(False, "macro_f1"), (True, "macro_f1")], False),
        ([0, 0, 1], "auto", "accuracy", EAGER, [(False, "accuracy"), (True, "accuracy")], False),
    ],
)
def test_what_is_tried_and_kept(labels, setting, metric, weighted_guess, tried, kept):
    seen, shares = [], []

    def train(problem):
        seen.append((problem.class_weights, problem.metric))
        problem.progress(1)
        guess = weighted_guess if problem.class_weights else TIMID
        return Trained(None, None, np.eye(2)[guess], None, {"own": problem.class_weights})

    problem = problem_of(untexted(labels), untexted(TRUTH), progress=shares.append)
    trained, facts = train_and_choose(train, problem, setting, metric)
    assert seen == tried
    assert shares == [0.5, 1][-len(tried) :]
    assert facts["class_weights"] is facts["own"] is trained.facts["own"] is kept
    assert facts["validation_accuracy"] == (6 if kept and weighted_guess == EAGER else 7) / 8


def test_many_labels_are_even_when_each_ones_yes_and_no_are():
    assert even(np.array([[1, 0], [1, 1], [0, 1], [0, 0]]))
    assert not even(np.array([[1, 0], [0, 1], [0, 0], [0, 0]]))


def test_weights_balance_the_classes_and_each_label():
    labels = np.array([0, 0, 0, 1, 3, 3])
    problem = problem_of(untexted(labels), None, class_weights=True)
    assert np.allclose(problem.weights(labels), compute_sample_weight("balanced", labels))
    many = np.array([[1, 1], [0, 1], [0, 0], [0, 0]], np.int8)
    assert np.allclose(problem.weights(many), [[2, 1], [2 / 3, 1], [2 / 3, 1], [2 / 3, 1]])


@pytest.mark.parametrize("many", [False, True])
def test_measures_match_scikit_learn_when_a_class_is_absent(many):
    random = np.random.default_rng(0)
    if many:
        truth, guess = random.integers(0, 2, (2, 50, 4), np.int8)
        truth[:, 3] = 0
    else:
        truth, guess = random.integers(0, 3, 50), random.integers(0, 4, 50)
    assert measure("accuracy", truth, guess) == metrics.accuracy_score(truth, guess)
    for average in ("macro", "weighted"):
        expected = metrics.f1_score(truth, guess, labels=[0, 1, 2], average=average)
        assert measure(f"{average}_f1", truth, guess) == pytest.approx(expected)
