"""What a run got right and wrong, in one form whether a row has one label or any number.

Labels come as a class for each row, or as rows by classes of 0 and 1.
"""

from typing import NamedTuple, Self

import numpy as np

from stembench.workspace import Array


class Marks(NamedTuple):
    """Pairs of a row and a class."""

    rows: Array
    classes: Array

    @classmethod
    def of(cls, labels: Array) -> Self:
        return cls(np.arange(len(labels)), labels) if labels.ndim == 1 else cls(*labels.nonzero())

    def among(self, labels: Array) -> Array:
        """Whether `labels` has each pair too."""
        found = labels[self.rows] == self.classes if labels.ndim == 1 else labels[self] != 0
        return np.asarray(found)

    def where(self, kept: Array) -> "Marks":
        return Marks(self.rows[kept], self.classes[kept])


class Counts(NamedTuple):
    """Rows, by class."""

    hits: Array
    true: Array
    predicted: Array


class Outcomes(NamedTuple):
    hits: Marks
    misses: Marks  # true, but not predicted
    extras: Marks  # predicted, but not true

    @classmethod
    def of(cls, truth: Array, predictions: Array) -> Self:
        true, predicted = Marks.of(truth), Marks.of(predictions)
        found = true.among(predictions)
        return cls(true.where(found), true.where(~found), predicted.where(~predicted.among(truth)))

    def counts(self, classes: int = 0) -> Counts:
        """Count for `classes` classes, or for as many as are met."""
        classes = classes or 1 + max(marks.classes.max(initial=0) for marks in self)
        hits, misses, extras = (np.bincount(marks.classes, minlength=classes) for marks in self)
        return Counts(hits, hits + misses, hits + extras)


def right_rows(truth: Array, predictions: Array) -> Array:
    """Whether each row's labels are exactly the true ones."""
    return np.asarray((predictions == truth).reshape(len(truth), -1).all(axis=1))
