"""What a method made of a dataset's words, read from its tokens before and after."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from stembench.workspace import Array
from stembench_report.stored import Json

DROPPED = -1
MOST_DROPPED, MOST_REWRITES = 10, 8
FEWEST_TO_SHOW_A_JOIN = 3


class Tokens(NamedTuple):
    words: list[str]
    ids: Array
    lengths: Array

    def of_texts(self, chosen: Array) -> Array:
        return np.compress(np.repeat(chosen, self.lengths), self.ids)


class Forms(NamedTuple):
    names: list[str]  # one with a space stands for several tokens
    of_word: Array  # what each baseline word most often becomes: an index into `names`, or DROPPED
    dropped: list[Json]
    rewrites: list[Json]


def forms_of(before: Tokens, after: Tokens, from_end: Array | None) -> Forms:
    of_word = np.full(len(before.words), DROPPED)
    if from_end is None:  # each word became one word
        of_word[before.ids] = after.ids
        return Forms(after.words, of_word, [], [])

    names, fates = _fates(before, after, from_end)
    same = {name: number for number, name in enumerate(names)}
    itself = np.array([same.get(word, len(names)) for word in before.words])
    changed = np.flatnonzero((fates != DROPPED) & (fates != itself[before.ids]))
    first, last = _spans(before, fates, changed)
    alone = np.ones(len(fates), bool)
    alone[first[first < last]] = alone[last[first < last]] = alone[changed[first < last]] = False

    for chosen in (~alone, alone):  # what a word becomes by itself overrides the rest
        for word, fate, _ in _tally(before.ids[chosen], fates[chosen])[::-1].tolist():
            of_word[word] = fate  # the commonest comes last
    drops = Counter(dict(enumerate(np.bincount(before.ids[alone & (fates == DROPPED)]).tolist())))
    dropped = [
        {"word": before.words[word], "times": times}
        for word, times in (+drops).most_common(MOST_DROPPED)
    ]
    # A span is known by its first token and its last, which are mostly one and the same.
    ends = before.ids[first].astype(np.int64) * len(before.words) + before.ids[last]
    rewrites = []
    for key, fate, times in _tally(ends, fates[changed])[:MOST_REWRITES].tolist():
        one = np.argmax((ends == key) & (fates[changed] == fate))
        words = " ".join(before.words[word] for word in before.ids[first[one] : last[one] + 1])
        rewrites.append({"words": words, "becomes": names[fate], "times": times})
    return Forms(names, of_word, dropped, rewrites)


def _fates(before: Tokens, after: Tokens, from_end: Array) -> tuple[list[str], Array]:
    """What became of each baseline token."""
    last = np.cumsum(before.lengths, dtype=np.int64) - 1
    traced = np.repeat(before.lengths > 0, after.lengths)
    sources, ids = (np.repeat(last, after.lengths) - from_end)[traced], after.ids[traced]
    fates = np.full(len(before.ids), DROPPED)
    fates[sources] = ids
    several: dict[int, list[str]] = {}
    for place in np.flatnonzero(np.bincount(sources)[sources] > 1):
        several.setdefault(sources[place], []).append(after.words[ids[place]])
    names = {word: number for number, word in enumerate(after.words)}
    for source, words in several.items():
        fates[source] = names.setdefault(" ".join(words), len(names))
    return list(names), fates


def _spans(before: Tokens, fates: Array, changed: Array) -> tuple[Array, Array]:
    """The first and last baseline token of each rewrite.

    The trace gives a token one source, so the other half of "not happy" looks dropped. It is
    taken for part of a rewrite that is never seen without a drop on that side.
    """
    gone = np.pad(fates == DROPPED, 1)
    starts = np.zeros(len(fates) + 1, bool)
    starts[np.cumsum(before.lengths)] = True
    _, kinds, times = np.unique(
        _keys(before.ids[changed], fates[changed]), return_inverse=True, return_counts=True
    )
    left, right = (
        ((np.bincount(kinds, beside) == times) & (times >= FEWEST_TO_SHOW_A_JOIN))[kinds]
        for beside in (gone[changed] & ~starts[changed], gone[changed + 2] & ~starts[changed + 1])
    )
    return changed - left, changed + right


def _keys(sources: Array, fates: Array) -> Array:
    return np.asarray(sources.astype(np.int64) * (fates.max(initial=0) + 2) + fates - DROPPED)


def _tally(sources: Array, fates: Array) -> Array:
    """Rows of a source, a fate and how often they go together, the commonest first."""
    keys, times = np.unique(_keys(sources, fates), return_counts=True)
    source, fate = np.divmod(keys, fates.max(initial=0) + 2)
    return np.column_stack([source, fate + DROPPED, times])[np.argsort(-times, kind="stable")]
