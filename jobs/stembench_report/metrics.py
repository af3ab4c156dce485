"""A run's scores, defined as scikit-learn defines them."""

import numpy as np

from stembench.workspace import Array
from stembench_report.outcomes import Counts, Outcomes, right_rows

AVERAGES = ("weighted", "macro", "positive")
MEASURES = ("f1", "precision", "recall")
METRICS = ("accuracy", *(f"{average}_{measure}" for measure in MEASURES for average in AVERAGES))
MULTI_LABEL_METRICS = ("micro_f1", "jaccard")

Scores = dict[str, float | None]


def confusion(truth: Array, predictions: Array, classes: int) -> Array:
    """Rows are true classes, and columns predicted ones."""
    cells = truth.astype(np.int64) * classes + predictions
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def by_class(counts: Counts) -> dict[str, Array]:
    hits, true, predicted = counts
    return {
        "f1": 2 * hits / np.maximum(true + predicted, 1),
        "precision": hits / np.maximum(predicted, 1),
        "recall": hits / np.maximum(true, 1),
    }


def scores(matrix: Array, positive: int | None) -> Scores:
    """Every metric, from the confusion matrix of rows that have one label each."""
    counts = Counts(matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0))
    return {
        "accuracy": float(matrix.trace() / matrix.sum()),
        **_averages(counts, positive),
        **dict.fromkeys(MULTI_LABEL_METRICS),
    }


def multi_label_scores(truth: Array, predictions: Array, positive: int | None) -> Scores:
    counts = Outcomes.of(truth, predictions).counts(truth.shape[1])
    both, either = (truth & predictions).sum(axis=1), (truth | predictions).sum(axis=1)
    return {
        "accuracy": float(right_rows(truth, predictions).mean()),
        **_averages(counts, positive),
        "micro_f1": float(2 * counts.hits.sum() / (counts.true + counts.predicted).sum()),
        "jaccard": float((both / np.maximum(either, 1)).mean()),
    }


def _averages(counts: Counts, positive: int | None) -> Scores:
    """Averages run over the classes that the test rows have."""
    found: Scores = {}
    for measure, values in by_class(counts).items():
        found[f"weighted_{measure}"] = float(np.average(values, weights=counts.true))
        found[f"macro_{measure}"] = float(values[counts.true > 0].mean())
        found[f"positive_{measure}"] = None if positive is None else float(values[positive])
    return found
