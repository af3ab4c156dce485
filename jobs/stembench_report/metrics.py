"""Scores from a confusion matrix, defined as scikit-learn defines them."""

import numpy as np

from stembench.workspace import Array

AVERAGES = ("weighted", "macro", "positive")
MEASURES = ("f1", "precision", "recall")
METRICS = ("accuracy", *(f"{average}_{measure}" for measure in MEASURES for average in AVERAGES))


def confusion(truth: Array, predictions: Array, classes: int) -> Array:
    """Rows are true classes, and columns predicted ones."""
    cells = truth.astype(np.int64) * classes + predictions
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def by_class(matrix: Array) -> dict[str, Array]:
    right, true, predicted = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    return {
        "f1": 2 * right / np.maximum(true + predicted, 1),
        "precision": right / np.maximum(predicted, 1),
        "recall": right / np.maximum(true, 1),
    }


def scores(matrix: Array, positive: int | None) -> dict[str, float | None]:
    """Every metric. Averages run over the classes that the test rows have."""
    true = matrix.sum(axis=1)
    found: dict[str, float | None] = {"accuracy": float(matrix.trace() / true.sum())}
    for measure, values in by_class(matrix).items():
        found[f"weighted_{measure}"] = float(np.average(values, weights=true))
        found[f"macro_{measure}"] = float(values[true > 0].mean())
        found[f"positive_{measure}"] = None if positive is None else float(values[positive])
    return found
