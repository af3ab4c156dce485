"""Stratified splits. Neither a seed nor the order of the rows changes one."""

import numpy as np
from scipy.sparse import csr_matrix

from stembench.folds import Role
from stembench.workspace import Array

SMALL_DATASET = 10_000
HOLD_OUT = 5  # one row in five is a test row
VALIDATION = 10  # one training row in ten validates


def default_folds(rows: int) -> int:
    return 5 if rows < SMALL_DATASET else 1


def memberships(labels: Array) -> Array:
    """Rows by classes, whether the rows have one label each or several."""
    return labels.astype(bool) if labels.ndim == 2 else np.eye(labels.max() + 1, dtype=bool)[labels]


def split(
    labels: Array,
    ranks: Array,
    folds: int,
    fixed: Array | None = None,
    groups: Array | None = None,
) -> Array:
    """Return each row's role in each fold.

    `ranks` is the order in which to deal the rows, and `fixed` holds the roles that the user gave.
    """
    plain = labels.ndim == 1 and groups is None
    units = np.arange(len(labels)) if groups is None else groups

    def deal(rows: Array, hands: int) -> Array:
        if plain:
            return _deal_rows(labels[rows], ranks[rows], hands)
        return _deal_groups(memberships(labels)[rows], ranks[rows], units[rows], hands)

    if fixed is None:
        hand = deal(np.arange(len(labels)), folds if folds > 1 else HOLD_OUT)
        roles = np.array([(hand == fold) * Role.TEST for fold in range(folds)], np.int8)
    else:
        roles = fixed.astype(np.int8)[None]

    for fold in (fold for fold in roles if Role.VALIDATION not in fold):
        training = np.flatnonzero(fold == Role.TRAIN)
        fold[training[deal(training, VALIDATION) == 0]] = Role.VALIDATION
        if not plain:  # a class may have only one group left, which must train
            members = memberships(labels)
            untrained = members[:, ~members[fold == Role.TRAIN].any(axis=0)].any(axis=1)
            needed = np.isin(units, units[untrained])
            fold[needed & (fold == Role.VALIDATION)] = Role.TRAIN
    return roles


def _deal_rows(labels: Array, ranks: Array, hands: int) -> Array:
    """Like cards: class by class, in order of rank."""
    hand = np.empty(len(labels), int)
    hand[np.lexsort((ranks, labels))] = np.arange(len(labels)) % hands
    return hand


def _deal_groups(members: Array, ranks: Array, groups: Array, hands: int) -> Array:
    """Give each group, the weightiest first, to the hand that is shortest of what it holds."""
    names, group_of = np.unique(groups, return_inverse=True)
    if not len(names):
        return group_of
    rows, columns = np.column_stack([members, np.ones(len(members), bool)]).nonzero()
    shares = csr_matrix((np.ones(len(rows)), (group_of[rows], columns)))
    shares.data /= np.bincount(columns)[shares.indices]
    first = np.full(len(names), ranks.max())
    np.minimum.at(first, group_of, ranks)

    held = np.zeros((shares.shape[1], min(hands, len(names))))
    hand = np.empty(len(names), int)
    weights, starts = np.maximum.reduceat(shares.data, shares.indptr[:-1]), shares.indptr.tolist()
    for group in np.lexsort((first, -weights)).tolist():
        own = slice(starts[group], starts[group + 1])
        classes, share = shares.indices[own], shares.data[own]
        hand[group] = shortest = share.dot(held.take(classes, axis=0)).argmin()
        held[classes, shortest] += share
    # The first hand is held out, so it should not be the one with the largest group.
    return np.asarray(held.shape[1] - 1 - hand[group_of])
