"""Finds the texts that share half their pairs of words, in time that is linear in the texts.

MinHash proposes which to compare, and the comparison itself is exact.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix, vstack

from stembench.workspace import Array

NEAR = 0.5  # Jaccard similarity
FEWEST_SHARED = 2  # or "thank you" would join every short text that holds it

BOILERPLATE = 0.1  # a shingle in a larger share of the texts says nothing about any one
FEWEST_TEXTS_FOR_BOILERPLATE = 20
FEWEST_OWN = 6  # a text with fewer other shingles is only a form, filled in
SAMPLE = 2_000

# Texts meet if a whole band agrees: 98.6% of those at 0.5 do, and 99.96% at 0.6.
BANDS, HASHES_IN_A_BAND = 32, 3
PROMISING = 0.35  # of all the hashes: three standard errors below NEAR

SHINGLES = 2**31 - 1
BLOCK = 1 << 17  # shingles to work on at once, so that they stay in the CPU's cache
MIX = np.uint64(0x9E3779B97F4A7C15)


def near_pairs(texts: list[bytes]) -> Array:
    """Pairs of places in `texts`, each of which is a 32-bit hash for each of its words."""
    lengths = np.array([len(text) // 4 for text in texts], int)
    places = np.flatnonzero(lengths > FEWEST_SHARED)
    if len(places) < 2:
        return np.empty((0, 2), int)
    texts, lengths = [texts[place] for place in places], lengths[places]
    common = _boilerplate(_shingles(texts[:: 1 + len(texts) // SAMPLE]))
    blocks = [_without(common, _shingles(texts[block])) for block in _blocks(lengths)]
    pairs = _candidates(np.vstack([_signatures(block) for block in blocks]))
    shingles = vstack(blocks, "csr")
    near = [_are_near(shingles, pairs[block]) for block in _blocks(lengths[pairs].sum(axis=1))]
    return places[pairs[np.concatenate(near)]]


def _blocks(sizes: Array) -> Iterator[slice]:
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // BLOCK)) + 1
    return (slice(*ends) for ends in pairwise([0, *cuts, len(sizes)]))


def _shingles(texts: list[bytes]) -> csr_matrix:
    """Texts by the hashes of their pairs of neighbouring words."""
    words = np.frombuffer(b"".join(texts), np.uint32).astype(np.uint64)
    ends = np.cumsum([len(text) // 4 for text in texts])
    hashes = np.delete((words[:-1] * MIX + words[1:]) * MIX >> 32, ends[:-1] - 1) % SHINGLES
    starts = np.append(0, ends) - np.arange(len(texts) + 1)
    shingles = csr_matrix(
        (np.ones(len(hashes), bool), hashes.astype(np.int32), starts), (len(texts), SHINGLES)
    )
    shingles.sum_duplicates()
    return shingles


def _boilerplate(shingles: csr_matrix) -> Array:
    hashes, texts = np.unique_counts(shingles.indices)
    most = max(BOILERPLATE * shingles.shape[0], FEWEST_TEXTS_FOR_BOILERPLATE)
    return np.asarray(hashes[texts > most])


def _without(common: Array, shingles: csr_matrix) -> csr_matrix:
    own = ~np.isin(shingles.indices, common, kind="sort")
    is_form = np.add.reduceat(own, shingles.indptr[:-1]) < FEWEST_OWN
    shingles.data = own | is_form.repeat(np.diff(shingles.indptr))
    shingles.eliminate_zeros()
    return shingles


def _signatures(shingles: csr_matrix) -> Array:
    """Each text's least shingle, in each of many fixed orders."""
    hashes, starts = shingles.indices.astype(np.uint32), shingles.indptr[:-1].astype(np.intp)
    odd = np.random.PCG64(0).random_raw(BANDS * HASHES_IN_A_BAND).astype(np.uint32) | 1
    return np.column_stack([np.minimum.reduceat(hashes * factor, starts) for factor in odd])


def _candidates(signatures: Array) -> Array:
    """Each text and just the next that shares a band with it, as all pairs could be too many."""
    count, found = len(signatures), []
    for band in np.split(signatures, BANDS, axis=1):
        keys = np.zeros(count, np.uint64)
        for hashes in band.T:
            keys = keys * MIX + hashes
        order = np.argsort(keys, kind="stable")
        meet = np.flatnonzero(np.diff(keys[order]) == 0)
        first, second = order[meet], order[meet + 1]
        promising = (signatures[first] == signatures[second]).mean(axis=1) >= PROMISING
        found.append((first * count + second)[promising])
    return np.column_stack(np.divmod(np.unique(np.concatenate(found)), count))


def _are_near(shingles: csr_matrix, pairs: Array) -> Array:
    first, second = shingles[pairs[:, 0]], shingles[pairs[:, 1]]
    shared = first.multiply(second).getnnz(axis=1)
    either = first.getnnz(axis=1) + second.getnnz(axis=1) - shared
    return np.asarray((shared >= FEWEST_SHARED) & (shared >= NEAR * either))
