"""Tunes, saves and restores any linear model. Restoring one needs no scikit-learn."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from stembench.specs import Settings
from stembench.workspace import Array, Facts, save_json
from stembench_classify.ngrams import (
    features_of,
    inverse_frequency,
    is_pair,
    ngram_codes,
    presence,
    weigh,
)
from stembench_classify.predictions import measure, predict
from stembench_classify.problem import Problem, Restored, Trained, load_json


class OneClass(NamedTuple):
    """Tells one class from the rest."""

    ratios: Array
    weights: Array
    bias: float

    def score(self, rows: csr_matrix) -> Array:
        return np.asarray(weigh(rows, self.ratios) @ self.weights + self.bias)


def tune(
    problem: Problem,
    estimators: Iterable[Any],
    *,
    chosen: Callable[[Any], Facts] = lambda estimator: {},
    ngrams: int = 2,
    rare_words: bool = False,
    rare_pairs: bool = False,
    pair_weight: float = 1,
    ratios: Callable[[csr_matrix, Array], Array] | None = None,
) -> Trained:
    """Train the estimator that does best on the validation rows, or the first of those that tie.

    An estimator is scikit-learn's, or any with `fit`, `coef_` and `intercept_`. `chosen` gives the
    settings that would pick it outright. N-grams are scaled by their IDF, times `pair_weight` for a
    pair, unless `ratios(rows, members)` scales them for each class.
    """
    candidates, known = list(estimators), problem.known
    texts = [ngram_codes(text, ngrams) for text in known.texts]
    features = features_of(texts, rare_words, rare_pairs)
    rows, cut = presence(texts, features), len(problem.train.labels)
    threshold = 0.0 if problem.multi_label else None

    def fit(estimator: Any, rows: csr_matrix, labels: Array) -> Iterator[OneClass]:
        if not ratios:
            scales = inverse_frequency(rows) * np.where(is_pair(features), pair_weight, 1)
            scaled = weigh(rows, scales)
        for members in _sides(problem, labels):
            if ratios:
                scales = ratios(rows, members)
                scaled = weigh(rows, scales)
            yield OneClass(scales, *_fit(estimator, scaled, members, problem))

    def trials() -> Iterator[tuple[Any, Array]]:
        train, validation = rows[:cut], rows[cut:]
        for number, estimator in enumerate(candidates, 1):
            models = fit(estimator, train, problem.train.labels)
            yield estimator, _score(models, validation, problem.binary)
            problem.progress(number / (len(candidates) + 1))

    def merit(trial: tuple[Any, Array]) -> float:
        return measure(problem.metric, problem.validation.labels, predict(trial[1], threshold))

    settled = problem.refit and len(candidates) == 1
    best, validation_scores = (candidates[0], None) if settled else max(trials(), key=merit)

    @cache
    def final() -> list[OneClass]:
        """Once the validation rows have given a score they train too, if this model is kept."""
        return list(fit(best, rows, known.labels))

    def score(unseen: list[Array]) -> Array:
        coded = [ngram_codes(text, ngrams) for text in unseen]
        return _score(final(), presence(coded, features), problem.binary)

    def save(stem: Path) -> None:
        scales, weights, biases = zip(*final(), strict=True)
        np.save(f"{stem}-ngrams.npy", features)
        np.save(f"{stem}-ratios.npy", np.array(scales if ratios else scales[:1], np.float32))
        precision = np.float16 if weights[0].dtype == np.float16 else np.float32
        np.save(f"{stem}-weights.npy", np.array(weights, precision))
        save_json(Path(f"{stem}-words.json"), problem.words)
        save_json(Path(f"{stem}-linear.json"), {"biases": biases, "binary": problem.binary})

    return Trained(
        score=score,
        threshold=threshold,
        validation_scores=validation_scores,
        save=save,
        facts={"parameters": (1 if problem.binary else problem.classes) * (len(features) + 1)},
        chosen=chosen(best),
    )


def restore(stem: Path, settings: Settings) -> Restored:
    features, ratios, weights = (
        np.load(f"{stem}-{name}.npy", allow_pickle=False)
        for name in ("ngrams", "ratios", "weights")
    )
    words, rest = load_json(f"{stem}-words.json"), load_json(f"{stem}-linear.json")
    ratios = np.broadcast_to(ratios, weights.shape)  # classes that share them have one line
    models = [OneClass(*one) for one in zip(ratios, weights, rest["biases"], strict=True)]
    ids = {word: index for index, word in enumerate(words)}

    def score(texts: list[list[str]]) -> Array:
        # A new word keeps its place, so that its neighbours make no pair.
        indexed = (np.array([ids.get(word, len(words)) for word in text]) for text in texts)
        rows = presence([ngram_codes(text, 2) for text in indexed], features)
        return _score(models, rows, rest["binary"]).astype(np.float32)

    return score


def _sides(problem: Problem, labels: Array) -> Iterator[Array]:
    for name in [1] if problem.binary else range(problem.classes):
        yield labels[:, name] == 1 if problem.multi_label else labels == name


def _fit(estimator: Any, rows: csr_matrix, members: Array, problem: Problem) -> tuple[Array, float]:
    own = deepcopy(estimator)
    if getattr(own, "random_state", 0) is None:
        own.random_state = problem.seed
    weights = {"sample_weight": problem.weights(members)} if problem.class_weights else {}
    own.fit(rows, members, **weights)
    return np.ravel(own.coef_), float(np.ravel(own.intercept_)[0])


def _score(models: Iterable[OneClass], rows: csr_matrix, binary: bool) -> Array:
    scores = [model.score(rows) for model in models]
    return np.column_stack([-scores[0], scores[0]] if binary else scores)
