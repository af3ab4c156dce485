"""NB-SVM (Wang and Manning, 2012): a linear SVM on n-grams weighted by naive Bayes."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from stembench.workspace import Array, save_json
from stembench_classify.problem import Problem, Trained
from stembench_classify.spec import NbsvmSettings


def ngram_codes(text: Array, ngrams: int) -> Array:
    """A text's distinct n-grams: a word is its id + 1, and a pair has its first word above that."""
    words = text.astype(np.int64) + 1
    pairs = words[:-1] << 32 | words[1:]
    return np.unique(np.concatenate([words, pairs]) if ngrams == 2 else words)


def presence(texts: list[Array], features: Array) -> csr_matrix:
    """Which features each text has. N-grams that training never saw are left out."""
    codes = np.concatenate(texts)
    distinct, inverse = np.unique(codes, return_inverse=True)
    columns = np.searchsorted(features, distinct).clip(max=len(features) - 1)[inverse]
    known = (features[columns] == codes).astype(np.float64)
    starts = np.cumsum([0, *map(len, texts)])
    matrix = csr_matrix((known, columns, starts), shape=(len(texts), len(features)))
    matrix.eliminate_zeros()
    return matrix


class OneClass:
    """Tells one class from the rest."""

    def __init__(
        self, rows: csr_matrix, members: Array, weights: Array, settings: NbsvmSettings
    ) -> None:
        inside, outside = (
            settings.smoothing + side @ rows for side in (members * 1.0, ~members * 1.0)
        )
        self.ratios = np.log(inside / inside.sum()) - np.log(outside / outside.sum())
        svm = LinearSVC(C=settings.c, random_state=0).fit(self._weigh(rows), members, weights)
        self.weights, self.bias = svm.coef_[0], svm.intercept_[0]

    def _weigh(self, rows: csr_matrix) -> csr_matrix:
        weighed = csr_matrix((self.ratios[rows.indices], rows.indices, rows.indptr), rows.shape)
        return normalize(weighed, copy=False)

    def score(self, rows: csr_matrix) -> Array:
        return np.asarray(self._weigh(rows) @ self.weights + self.bias)


def train(problem: Problem, settings: NbsvmSettings) -> Trained:
    def coded(texts: list[Array]) -> list[Array]:
        return [ngram_codes(text, settings.ngrams) for text in texts]

    def fit(rows: csr_matrix, labels: Array) -> list[OneClass]:
        classes = [1] if problem.binary else range(problem.classes)
        sides = (
            labels[:, name] == 1 if problem.multi_label else labels == name for name in classes
        )
        return [OneClass(rows, members, problem.weights(members), settings) for members in sides]

    def score(models: list[OneClass], rows: csr_matrix) -> Array:
        scores = [model.score(rows) for model in models]
        return np.column_stack([-scores[0], scores[0]] if problem.binary else scores)

    texts = coded(problem.train.texts + problem.validation.texts)
    labels = np.concatenate([problem.train.labels, problem.validation.labels])
    features = np.unique(np.concatenate(texts))
    rows, cut = presence(texts, features), len(problem.train.labels)

    trial = fit(rows[:cut], labels[:cut])

    @cache
    def final() -> list[OneClass]:
        """Once the validation rows have given a score they train too, if this model is kept."""
        return fit(rows, labels)

    def save(stem: Path) -> None:
        models = final()
        np.save(f"{stem}-ngrams.npy", features)
        np.save(f"{stem}-ratios.npy", np.array([model.ratios for model in models], np.float32))
        np.save(f"{stem}-weights.npy", np.array([model.weights for model in models], np.float32))
        save_json(Path(f"{stem}-biases.json"), [model.bias for model in models])

    return Trained(
        score=lambda texts: score(final(), presence(coded(texts), features)),
        threshold=0.0 if problem.multi_label else None,
        validation_scores=score(trial, rows[cut:]),
        save=save,
        facts={"parameters": len(trial) * (len(features) + 1)},
    )
