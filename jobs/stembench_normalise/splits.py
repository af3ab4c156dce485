"""Stratified splits. Rows are dealt out like cards, class by class, in order of their hash."""

import numpy as np

from stembench.folds import Role
from stembench.workspace import Array

SMALL_DATASET = 10_000
HOLD_OUT = 5  # one row in five is a test row
VALIDATION = 10  # one training row in ten validates


def default_folds(rows: int) -> int:
    return 5 if rows < SMALL_DATASET else 1


def split(labels: Array, fingerprints: Array, folds: int, fixed_test: Array | None) -> Array:
    """Return each row's role in each fold. Neither a seed nor the order of rows changes it."""
    order = np.lexsort((fingerprints, labels))
    if fixed_test is not None:
        tests = [fixed_test[order]]
    else:
        hand = np.arange(len(order)) % (folds if folds > 1 else HOLD_OUT)
        tests = [hand == fold for fold in range(folds)]

    roles = np.full((len(tests), len(order)), Role.TRAIN, np.int8)
    for fold, test in zip(roles, tests, strict=True):
        fold[order[test]] = Role.TEST
        fold[order[~test][::VALIDATION]] = Role.VALIDATION
    return roles
