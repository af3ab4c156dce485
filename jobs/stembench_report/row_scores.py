"""Each test row's part in a run's score, from which the luck of the rows is measured."""

import numpy as np

from stembench.workspace import Array
from stembench_report.outcomes import Marks, Outcomes, right_rows


def row_scores(truth: Array, predictions: Array, metric: str) -> tuple[float, Array]:
    """Return a run's score, and a score per row: right or wrong, or for an F1 its pseudo-value."""
    if metric == "accuracy":
        right = right_rows(truth, predictions)
        return float(right.mean()), right.astype(float)

    rows, outcomes = len(truth), Outcomes.of(truth, predictions)
    hits, sizes, predicted = outcomes.counts()
    mentions = sizes + predicted
    weights = sizes if metric == "weighted_f1" else (sizes > 0).astype(int)
    own_weight = int(metric == "weighted_f1")  # the weight that leaves with each of a row's labels
    parts = weights * 2 * hits / np.maximum(mentions, 1)

    # Leaving a row out changes the F1 of each class that it has, or is predicted to have.
    less_a_hit = 2 * (hits - 1) / np.maximum(mentions - 2, 1)
    less_a_mistake = 2 * hits / np.maximum(mentions - 1, 1)
    total, weight = np.full(rows, parts.sum()), np.full(rows, weights.sum())
    for marks, f1, leaving in (
        (outcomes.hits, less_a_hit, own_weight),
        (outcomes.misses, less_a_mistake, own_weight),
        (outcomes.extras, less_a_mistake, 0),
    ):
        total += np.bincount(marks.rows, ((weights - leaving) * f1 - parts)[marks.classes], rows)
        weight -= leaving * np.bincount(marks.rows, minlength=rows)

    score = float(parts.sum() / weights.sum())
    return score, rows * score - (rows - 1) * total / np.maximum(weight, 1)


def one_rows_weight(truth: Array, metric: str, groups: Array | None = None) -> float:
    """How far a single row can move the score. In a group, it moves with the rest of its group."""
    groups = np.arange(len(truth)) if groups is None else groups
    # Macro F1 is a mean over classes. The other metrics pool all rows, as if in one class.
    rows, classes = Marks.of(truth if metric == "macro_f1" else np.zeros(len(truth), int))
    _, cell, cell_sizes = np.unique(
        groups[rows] * (int(classes.max()) + 1) + classes, return_inverse=True, return_counts=True
    )
    sizes, together = np.bincount(classes), np.bincount(classes, cell_sizes[cell])
    shares = together[sizes > 0] / sizes[sizes > 0] ** 2
    return float(shares.max() / len(shares))
