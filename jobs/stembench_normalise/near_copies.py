"""Gathers near copies into sets, and sets into the groups that no split may part."""

import zlib
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from stembench.folds import Role
from stembench.workspace import Array
from stembench_normalise.baseline import Coder
from stembench_normalise.examples import Example
from stembench_normalise.similarity import near_pairs

# A set is a template if it has more than this share of the rows, and more than this many.
LARGEST_SHARE, ALWAYS_SMALL = 0.1, 20
FEWEST_SETS_IN_A_CLASS = 5

_NO_LETTER = regex.compile(r"[\p{N}\p{P}\p{S}]")
_NUMBER_OR_SYMBOL = regex.compile(r"\p{N}+|\p{S}")


class NearCopies(NamedTuple):
    sets: dict[int, int]  # by `Example.row`; a row with no near copy has a set to itself
    templated: set[int]  # the rows with too many near copies to keep on one side


def find_near_copies(examples: list[Example], coder: Coder) -> NearCopies:
    words = _words(examples, coder)
    distinct = sorted(set(words))  # sorted, so that the order of the rows changes nothing
    places = {text: place for place, text in enumerate(distinct)}
    wording = np.array([places[text] for text in words], int)
    pairs = near_pairs(distinct)
    sets = _components(np.vstack(pairs), len(distinct))[wording]

    # A template is cut up, by ever stricter ties, until its parts are small enough.
    too_large = templated = _too_large(sets, examples)
    by_own_words = _components(pairs.by_own_words, len(distinct))[wording]
    for stricter in (by_own_words, wording, np.arange(len(words))):
        if too_large.any():
            sets = np.where(too_large, sets.max() + 1 + stricter, sets)
            too_large = _too_large(sets, examples)
    rows = np.array([one.row for one in examples], int)
    return NearCopies(
        dict(zip(rows.tolist(), sets.tolist(), strict=True)), set(rows[templated].tolist())
    )


def groups_of(examples: list[Example], copies: NearCopies) -> Array:
    """Number the groups from 0. Near copies join the user's groups that they are in."""
    sets = _numbered(copies.sets[one.row] for one in examples)
    given = _numbered(one.group or one.row for one in examples)  # a blank one stands alone
    links = np.column_stack([sets, len(examples) + given])
    return _numbered(_components(links, 2 * len(examples))[sets].tolist())


def without_bridges(examples: list[Example], copies: NearCopies) -> list[Example]:
    """Where near copies would join too many of the user's groups, each set keeps to one group."""
    if not any(one.group for one in examples):
        return examples
    crowded = _too_large(groups_of(examples, copies), examples)
    sizes = Counter((copies.sets[one.row], one.group) for one in examples if one.group)
    homes = dict(sorted(sizes, key=lambda pair: (sizes[pair], pair[1])))
    return [
        one
        for one, is_crowded in zip(examples, crowded, strict=True)
        # The user's own split has decided where a held-out row goes.
        if not (is_crowded and one.group) or one.role or one.group == homes[copies.sets[one.row]]
    ]


def _words(examples: list[Example], coder: Coder) -> list[bytes]:
    """Each text as hashes of its words, less any case, digits and marks that cleaning keeps."""
    ids = [coder.code(one.text).ids for one in examples]
    hashes = _hashes(_NO_LETTER.sub("", word).casefold() for word in coder.words)
    texts = (hashes[np.frombuffer(own, np.uint32)] for own in ids)
    return [
        text[text != 0].tobytes() or _stand_ins(one.text).tobytes()
        for text, one in zip(texts, examples, strict=True)
    ]


def _stand_ins(text: str) -> Array:
    """For a text without words, which is not for that a copy of every other."""
    return _hashes(_NUMBER_OR_SYMBOL.findall(text) or text.split())


def _hashes(words: Iterable[str]) -> Array:
    """An empty word's is 0."""
    return np.fromiter((zlib.crc32(word.encode(errors="replace")) for word in words), np.uint32)


def _numbered(names: Iterable[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], int)


def _components(links: Array, count: int) -> Array:
    graph = coo_matrix((np.ones(len(links), bool), tuple(links.T)), (count, count))
    return np.asarray(connected_components(graph, directed=False)[1], int)


def _too_large(sets: Array, examples: list[Example]) -> Array:
    """For each row, whether its set is much of the dataset, or leaves a class too little else."""
    large = np.bincount(sets) > max(LARGEST_SHARE * len(sets), ALWAYS_SMALL)
    members = list(zip(sets.tolist(), examples, strict=True))
    held_out = {number for number, one in members if one.role != Role.TRAIN}
    sizes = Counter((number, name) for number, one in members for name in one.classes or ())
    free = Counter(name for number, name in sizes if number not in held_out)
    for (number, name), size in sizes.items():
        if free[name] < FEWEST_SETS_IN_A_CLASS <= size:
            large[number] = True
    return np.asarray(large[sets])
