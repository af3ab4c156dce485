"""Finds the texts that share half their pairs of words, in time that is linear in the texts.

MinHash proposes which to compare, and the comparison itself is exact.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, vstack

from stembench.workspace import Array

NEAR = 0.5  # Jaccard similarity
FEWEST_SHARED = 2  # or "thank you" would join every short text that holds it

BOILERPLATE = 0.1  # a shingle in a larger share of the texts says nothing about any one
FEWEST_TEXTS_FOR_BOILERPLATE = 20
FEWEST_OWN = 6  # a text with boilerplate and fewer other shingles is only a form, filled in
SAMPLE = 2_000

# Texts meet if a whole band agrees: 98.6% of those at 0.5 do, and 99.96% at 0.6.
BANDS, HASHES_IN_A_BAND = 32, 3
NEIGHBOURS = 4
PROMISING = 0.35  # of all the hashes: three standard errors below NEAR

SHINGLES = 2**31 - 1
BLOCK = 1 << 17  # shingles to work on at once, so that they stay in the CPU's cache
MIX = np.uint64(0x9E3779B97F4A7C15)


class NearPairs(NamedTuple):
    """Each has a line for each pair, with the places of its two texts."""

    by_own_words: Array
    of_forms: Array  # near only if their boilerplate counts


def near_pairs(texts: list[bytes]) -> NearPairs:
    """Each text is a 32-bit hash for each of its words."""
    lengths = np.array([len(text) // 4 for text in texts], int)
    places = np.flatnonzero(lengths > FEWEST_SHARED)
    if len(places) < 2:
        return NearPairs(*np.empty((2, 0, 2), int))
    long_enough = [texts[place] for place in places]
    shingles = vstack([_shingles(long_enough[block]) for block in _blocks(lengths[places])], "csr")
    own = _without_boilerplate(shingles)
    # Two forms that share a field may differ in all else, so they are compared whole.
    is_form = own.getnnz(axis=1) < np.minimum(shingles.getnnz(axis=1), FEWEST_OWN)
    by_own = _similar(own)
    of_forms = np.flatnonzero(is_form)[_similar(shingles[is_form])]
    return NearPairs(places[by_own[~is_form[by_own].all(axis=1)]], places[of_forms])


def _similar(shingles: csr_matrix) -> Array:
    sizes = shingles.getnnz(axis=1)
    rows = np.flatnonzero(sizes >= FEWEST_SHARED)
    signatures = [_signatures(shingles[rows[block]]) for block in _blocks(sizes[rows])]
    pairs = rows[_candidates(np.vstack(signatures))]
    near = [_are_near(shingles, pairs[block]) for block in _blocks(sizes[pairs].sum(axis=1))]
    return np.asarray(pairs[np.concatenate(near)])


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


def _without_boilerplate(shingles: csr_matrix) -> csr_matrix:
    sample = shingles[:: 1 + shingles.shape[0] // SAMPLE]
    hashes, texts = np.unique_counts(sample.indices)
    common = hashes[texts > max(BOILERPLATE * sample.shape[0], FEWEST_TEXTS_FOR_BOILERPLATE)]
    own = shingles.copy()
    for start in range(0, own.nnz, BLOCK):
        block = slice(start, start + BLOCK)
        own.data[block] = ~np.isin(own.indices[block], common)
    own.eliminate_zeros()
    return own


def _signatures(shingles: csr_matrix) -> Array:
    """Each text's least shingle, in each of many fixed orders."""
    hashes, starts = shingles.indices.astype(np.uint32), shingles.indptr[:-1].astype(np.intp)
    odd = np.random.PCG64(0).random_raw(BANDS * HASHES_IN_A_BAND).astype(np.uint32) | 1
    return np.column_stack([np.minimum.reduceat(hashes * factor, starts) for factor in odd])


def _candidates(signatures: Array) -> Array:
    """Each text with the next few that share a band with it, as all of them could be too many."""
    count, found = len(signatures), []
    rough = (signatures % 251).astype(np.uint8)  # quicker to compare
    for band in np.split(signatures, BANDS, axis=1):
        keys = np.zeros(count, np.uint64)
        for hashes in band.T:
            keys = keys * MIX + hashes
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        for step in range(1, NEIGHBOURS + 1):
            meet = np.flatnonzero(keys[step:] == keys[:-step])
            first, second = order[meet], order[meet + step]
            agree = (rough.take(first, axis=0) == rough.take(second, axis=0)).sum(
                axis=1, dtype=np.uint8
            )
            found.append((first * count + second)[agree >= PROMISING * rough.shape[1]])
    pairs = np.sort(np.concatenate(found))
    return np.column_stack(np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count))


def _are_near(shingles: csr_matrix, pairs: Array) -> Array:
    first, second = shingles[pairs[:, 0]], shingles[pairs[:, 1]]
    shared = first.multiply(second).getnnz(axis=1)
    either = first.getnnz(axis=1) + second.getnnz(axis=1) - shared
    return np.asarray((shared >= FEWEST_SHARED) & (shared >= NEAR * either))
