"""Each test row's part in a run's score, from which the luck of the rows is measured."""

import numpy as np

from stembench.workspace import Array


def row_scores(truth: Array, predictions: Array, metric: str) -> tuple[float, Array]:
    """Return a run's score, and a score per row: right or wrong, or for an F1 its pseudo-value."""
    right = predictions == truth
    if metric == "accuracy":
        return float(right.mean()), right.astype(float)

    classes = max(truth.max(), predictions.max()) + 1
    sizes = np.bincount(truth, minlength=classes)
    hits = np.bincount(truth[right], minlength=classes)
    mentions = sizes + np.bincount(predictions, minlength=classes)
    f1 = 2 * hits / np.maximum(mentions, 1)

    # Leaving a row out changes the F1 of its true class and, if it is wrong, of its predicted one.
    less_a_hit = 2 * (hits - 1) / np.maximum(mentions - 2, 1)
    less_a_miss = 2 * hits / np.maximum(mentions - 1, 1)
    own = np.where(right, less_a_hit[truth], less_a_miss[truth])
    weights = sizes if metric == "weighted_f1" else (sizes > 0).astype(int)
    own_weight = int(metric == "weighted_f1")  # the weight that leaves with the row
    total = weights @ f1
    without = total - (weights * f1)[truth] + (weights[truth] - own_weight) * own
    without += ~right * (weights * (less_a_miss - f1))[predictions]
    without /= weights.sum() - own_weight

    score, rows = float(total / weights.sum()), len(truth)
    return score, rows * score - (rows - 1) * without


def one_rows_weight(truth: Array, metric: str) -> float:
    """How far a single row can move the score."""
    if metric != "macro_f1":
        return 1 / len(truth)
    sizes = np.unique_counts(truth).counts
    return float(1 / (len(sizes) * sizes.min()))
