"""From scores to predictions, and how good those are."""

import numpy as np

from stembench.workspace import Array


def predict(scores: Array, threshold: float | None) -> Array:
    """Each row's labels above the threshold, as 0 or 1; with no threshold, its best class."""
    if threshold is None:
        return np.asarray(scores.argmax(axis=1), np.int32)
    return (scores > threshold).astype(np.int8)


def measure(metric: str, truth: Array, predictions: Array) -> float:
    """As in the report: accuracy is exact match, and F1 averages over the classes in `truth`."""
    if truth.ndim == 1:
        classes = np.unique(np.concatenate([truth, predictions]))
        truth, predictions = truth[:, None] == classes, predictions[:, None] == classes
    if metric == "accuracy":
        return float((truth == predictions).all(axis=1).mean())
    sizes = truth.sum(axis=0)
    f1 = 2 * (truth & predictions).sum(axis=0) / np.maximum(sizes + predictions.sum(axis=0), 1)
    weights = {"macro_f1": sizes > 0, "weighted_f1": sizes}[metric]
    return float(weights @ f1 / max(weights.sum(), 1))
