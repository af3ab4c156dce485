"""The stored form of a split. folds.npy has a line per fold, holding the role of each row."""

from enum import IntEnum

import numpy as np

from stembench.workspace import Array


class Role(IntEnum):
    TRAIN = 0
    VALIDATION = 1
    TEST = 2


def tested_rows(folds: Array) -> Array:
    """The rows that some fold tests, in order. Predictions are stored in this order."""
    return np.flatnonzero((folds == Role.TEST).any(axis=0))
