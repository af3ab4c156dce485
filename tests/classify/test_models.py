"""Every classifier, through the stage and back from its saved files."""

import os
import subprocess
import sys
from pkgutil import resolve_name
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier, SGDClassifier

from stembench import specs
from stembench.folds import Role
from stembench.workspace import Output, in_fold, save_json
from stembench_classify import linear, neural
from stembench_classify.caps import capped_texts, stretch
from stembench_classify.classify import classify
from stembench_classify.predictions import predict
from stembench_classify.problem import Vectors
from stembench_classify.sequences import UNKNOWN, encoder_and_matrix
from stembench_classify.spec import CnnSettings, LstmSettings, NbsvmSettings

WORDS = ["good", "bad", "plain", "the", "film", "goodish", "badly", "zzz"]
ROLES = np.tile([Role.TRAIN] * 3 + [Role.VALIDATION, Role.TEST], 24)
TESTED = ROLES == Role.TEST
QUICK = {"epochs": 4, "batch_size": 12, "learning_rate": 0.05}
MODELS = {
    "lstm": QUICK | {"units": 8},
    "cnn": QUICK | {"filters": 8, "widths": [1, 2], "dropout": 0.2},
}
LINEAR = ["linear", "nbsvm", "naive-bayes", "logistic", "svm"]
NGRAMS = {
    "ngrams-0.json": ["<go", "ood", "<bad"],
    "ngram-vectors-0.npy": np.eye(5, dtype=np.float16)[[0, 0, 1]],
}


def rows_of(kind):
    """Word k marks class or label k. Some texts of many labels are empty."""
    if kind == "multi-label":
        labels = (np.random.default_rng(0).random((len(ROLES), 3)) < 0.4).astype(np.int8)
        return [np.flatnonzero(row) for row in labels], labels
    labels = np.arange(len(ROLES), dtype=np.int32) % 4 % {"binary": 2, "multi-class": 3}[kind]
    return [np.array([3, label, 4][: 2 + row % 3]) for row, label in enumerate(labels)], labels


def token_files(texts, fold=0):
    files = {
        "words.json": WORDS,
        "ids.npy": np.concatenate(texts).astype(np.int32),
        "lengths.npy": np.array(list(map(len, texts))),
    }
    return {in_fold(name, fold): value for name, value in files.items()}


def stored(folder, files, **facts):
    for name, value in files.items():
        (save_json if name.endswith(".json") else np.save)(folder / name, value)
    store = SimpleNamespace(fetch=lambda manifest, name, scratch: folder / name)
    return Output(store, SimpleNamespace(files=files, facts=facts), folder)


@pytest.fixture
def run(tmp_path_factory):
    def run(name, texts, labels, model=None, files=None, sets=1, **settings):
        files = {
            **token_files(texts),
            "labels.npy": labels,
            "folds.npy": ROLES[None],
            "words-0.json": WORDS[:5],
            "vectors-0.npy": np.eye(5, dtype=np.float32),
            **(files or {}),
        }
        folder, out = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
        classes = labels.shape[1] if labels.ndim == 2 else labels.max() + 1
        inputs = {
            "dataset": stored(folder, files, classes=range(classes)),
            "tokens": stored(folder, files, sets=sets),
            "vectors": stored(folder, files, sets=[{}]),
        }
        model, spec = MODELS.get(name, {}) | (model or {}), specs.find(specs.Classifier, name)
        workspace = SimpleNamespace(
            settings={"classifier": name, "model": model, **settings},
            input=inputs.get,
            out=out,
            needs_gpu=False,
            progress=lambda share: None,
        )
        return SimpleNamespace(
            facts=classify(workspace)["folds"][0],
            out=out,
            array=lambda name: np.load(out / f"{name}.npy"),
            restore=lambda: resolve_name(spec.restore)(out / "model", spec.settings(**model)),
        )

    return run


def spelt(texts, chosen=TESTED):
    return [[WORDS[index] for index in texts[row]] for row in np.flatnonzero(chosen)]


@pytest.mark.parametrize("kind", ["binary", "multi-class", "multi-label"])
@pytest.mark.parametrize("name", [*LINEAR, "cnn"])
def test_it_learns_and_its_files_give_the_same_scores(run, name, kind):
    texts, labels = rows_of(kind)
    done = run(name, texts, labels, class_weights=kind != "binary")
    assert (done.array("predictions") == labels[TESTED]).mean() > 0.9

    score = done.restore()
    assert np.allclose(score(spelt(texts)), done.array("scores"), atol=1e-5)
    odd = score([[], ["never", "seen"], ["good"] * 9])
    assert np.allclose(odd[0], score([[]])[0], atol=1e-5)
    assert np.isfinite(odd).all()
    assert score([]).shape == (0, odd.shape[1])


def test_the_thesis_lstm_is_restored_with_its_caps(run):
    texts, labels = rows_of("multi-class")
    texts = [np.append(text, 7) if TESTED[row] else text for row, text in enumerate(texts)]
    done = run("lstm", texts, labels, {"max_words": 4, "max_tokens": 2, "pooling": "last"})
    assert np.allclose(done.restore()(spelt(texts)), done.array("scores"), atol=1e-6)


@pytest.mark.parametrize("name", LINEAR)
def test_a_method_may_leave_no_token_at_all(run, name):
    texts, labels = rows_of("binary")
    assert np.isfinite(run(name, [text[:0] for text in texts], labels).array("scores")).all()


@pytest.mark.parametrize(
    ("name", "settings", "absent"),
    [("svm", "MarginSettings", {"sklearn", "tensorflow"}), ("cnn", "CnnSettings", set())],
)
def test_restoring_in_a_new_process_is_quiet_and_light(run, name, settings, absent):
    done = run(name, *rows_of("binary"))
    code = f"""
import pathlib, pkgutil, sys
from stembench_classify.spec import {settings}
restore = pkgutil.resolve_name({specs.find(specs.Classifier, name).restore!r})
print(restore(pathlib.Path("model"), {settings}())([["the", "bad"]]).argmax(), *sys.modules)
"""
    env = {key: value for key, value in os.environ.items() if not key.startswith("TF_")}
    ran = subprocess.run(
        [sys.executable, "-c", code], cwd=done.out, env=env, capture_output=True, text=True
    )
    assert ran.stderr == ""
    answer, *modules = ran.stdout.split()
    assert answer == "1"
    assert not absent & set(modules)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (LstmSettings(), 400),
        (CnnSettings(max_tokens=7), 7),
        (LstmSettings(max_words=5000), None),
        (NbsvmSettings(), None),
    ],
)
def test_which_classifiers_are_capped(settings, expected):
    assert stretch(settings) == expected


def test_the_cap_counts_baseline_tokens(tmp_path):
    files = token_files([[0, 1, 2], [], [3, 4, 5, 6], [7]])
    from_end = {"from_end.npy": np.array([5, 2, 0, 2, 1, 1, 0, 4])}

    def kept(files, most):
        return [text.tolist() for text in capped_texts(stored(tmp_path, files), most)]

    assert kept(files, 2) == [[1, 2], [], [5, 6], [7]]
    assert kept(files | from_end, 2) == [[2], [], [4, 5, 6], []]
    assert kept(files | from_end, None) == [[0, 1, 2], [], [3, 4, 5, 6], [7]]


def test_each_fold_reads_its_own_tokens(run):
    texts, labels = rows_of("binary")
    folds = np.array([ROLES, np.roll(ROLES, 1)])
    blank = [np.array([7])] * len(texts)
    files = {"folds.npy": folds, **token_files(texts, fold=1)}
    guesses = run("svm", blank, labels, files=files, sets=2).array("predictions")
    assert len(set(guesses[1::2])) == 1
    assert np.array_equal(guesses[::2], labels[folds[1] == Role.TEST])


class Counting(RidgeClassifier):
    fits = []  # noqa: RUF012

    def fit(self, rows, members):
        self.fits.append((self.alpha, rows.shape[0]))
        return super().fit(rows, members)


@pytest.mark.parametrize(
    ("alphas", "refit", "fits"),
    [
        ([1e6, 1], False, [(1e6, 72), (1, 72), (1, 96)]),
        ([1e6, 1], True, [(1e6, 96), (1, 96), (1, 120)]),
        ([1], True, [(1, 120)]),
    ],
)
def test_a_plug_in_is_tuned_and_then_trained_on_all_it_may_see(
    run, monkeypatch, alphas, refit, fits
):
    def train(problem, settings):
        return linear.tune(problem, [Counting(alpha=alpha) for alpha in alphas])

    monkeypatch.setattr(specs.Classifier, "load", lambda spec: train)
    monkeypatch.setattr(Counting, "fits", [])
    texts, labels = rows_of("multi-class")
    done = run("svm", texts, labels // 2, refit=refit)
    assert Counting.fits == fits
    assert done.facts["chosen"] == {}


def test_an_estimator_with_randomness_repeats_itself(run, monkeypatch):
    def train(problem, settings):
        return linear.tune(problem, [SGDClassifier()])

    monkeypatch.setattr(specs.Classifier, "load", lambda spec: train)
    assert np.array_equal(*(run("svm", *rows_of("binary")).array("scores") for _ in range(2)))


@pytest.mark.parametrize("name", [*LINEAR, "cnn"])
def test_a_refit_repeats_the_choice_and_predicts_nothing(run, monkeypatch, name):
    texts, labels = rows_of("binary")
    chosen = run(name, texts, labels).facts["chosen"]
    assert bool(chosen) == (name not in ("linear", "nbsvm"))

    epochs, batches = [], neural.batches
    monkeypatch.setattr(
        neural, "batches", lambda *given: epochs.append(given[0]) or batches(*given)
    )
    done = run(name, texts, labels, chosen, refit=True)
    assert list(map(len, epochs)) == [len(texts)] * chosen.get("epochs", 0)
    assert (done.facts["chosen"], done.facts["threshold"]) == (chosen, None)
    assert all(path.name.startswith("model") for path in done.out.iterdir())
    assert np.array_equal(predict(done.restore()(spelt(texts)), None), labels[TESTED])


def test_a_word_with_no_vector_gets_the_mean_of_its_ngrams_standardised():
    ngrams = Vectors(["<a", "ab>", "zz"], np.array([[2], [6], [50]], np.float16))
    vectors = Vectors(["x", "<a"], np.array([[-1.0], [3.0]]), ngrams)
    problem = SimpleNamespace(words=["a"], train=SimpleNamespace(texts=[np.array([0])]))
    encoder, matrix = encoder_and_matrix(problem, vectors, CnnSettings())
    [rows], guessed = encoder.encode([np.arange(4)], ["x", "a", "ab", "q"])
    assert np.vstack([matrix, guessed])[rows, 0].tolist() == [-1, 0.5, 1.5, 0]
    assert (len(guessed), rows[-1]) == (1, UNKNOWN)


def test_new_words_are_read_by_their_ngrams_and_teach_nothing(run):
    texts, labels = rows_of("binary")
    new = [np.array([3, 5 + labels[row]]) if TESTED[row] else t for row, t in enumerate(texts)]
    usual, done = (
        run("lstm", these, labels, {"train_vectors": True}, NGRAMS) for these in (texts, new)
    )
    assert np.array_equal(done.array("predictions"), labels[TESTED])
    assert usual.facts == done.facts

    score = done.restore()
    assert np.allclose(score(spelt(new)), done.array("scores"), atol=1e-6)
    assert np.allclose(*score([["goodness"], ["goodish"]]))
