"""Finds words that give the label away, such as a tag or a finer label left in each text.

An honest cue can be as sure as a leak, so being sure is not enough: the words must also spell the
class's name, or stand in its texts as a field does. See docs/verdict.md.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_matrix

from stembench.workspace import Array
from stembench_report.outcomes import Marks

FEWEST_TEXTS = 5
STRAYS = 0.05  # a sure word's texts outside its class, as a share of what chance would put there
LUCK = 1e-4  # how likely it may be that all the texts of the words are in one class by chance
COVERS, NAME_IN_A_FIELD_COVERS = 0.9, 0.5  # of a class's texts
SHORTEST_NAME_IN_A_WORD = 3
PLACES = (0, 1, 2, -1, -2, -3)  # where in a text a field may be
FEWEST_WORDS, WORDS_FOR_EACH_GIVEAWAY = 200, 20
MOST_USES_IN_A_TEXT = 1.5  # on average; "the" marks English, but is no field

Found = dict[int, Array]  # by class, its words, the commonest first


def find_giveaways(
    labels: Array, classes: list[str], rows: Array, words: list[str], ids: Array, lengths: Array
) -> dict[str, list[str]]:
    """The words that give each class away in `rows`, for the classes that have any."""
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    uses = csr_matrix((np.ones(len(ids), np.int32), ids, starts), (len(lengths), len(words)))[rows]
    marks = Marks.of(labels[rows])
    in_class = csr_matrix(
        (np.ones(len(marks.rows)), (marks.classes, marks.rows)), (len(classes), len(rows))
    )
    fields = [_Cues(_word_at(place, uses), in_class) for place in PLACES]
    anywhere = _Cues(uses, in_class)

    named = [
        cues.covering(dict(_named(cues.sure, classes, words)), share)
        for cues, share in [
            (anywhere, COVERS),
            *((field, NAME_IN_A_FIELD_COVERS) for field in fields),
        ]
    ]
    unnamed = [
        anywhere.covering(dict(_single(anywhere)), COVERS),
        *(field.covering(field.sure, COVERS) for field in fields),
    ]
    vocabulary = int(np.count_nonzero(anywhere.texts))
    found = max(named + [one for one in unnamed if _stands_out(one, vocabulary)], key=len)
    if 2 * len(found) < len(classes):  # among many topics, a few will have a word of their own
        return {}
    return {classes[label]: [words[word] for word in found[label]] for label in sorted(found)}


class _Cues:
    """The words that are all but sure signs of a class."""

    def __init__(self, uses: csr_matrix, in_class: csr_matrix) -> None:
        self.uses = np.bincount(uses.indices, minlength=uses.shape[1])
        uses.sum_duplicates()
        self._has_word, self._in_class = uses.astype(bool), in_class
        self.texts = uses.getnnz(axis=0)
        self._usual = in_class.getnnz(axis=1) / uses.shape[0]
        self.sure: Found = {}
        for label, line in enumerate(in_class @ self._has_word):
            texts = self.texts[line.indices]
            few_strays = texts - line.data <= STRAYS * (1 - self._usual[label]) * texts
            sure = line.indices[few_strays & (texts >= FEWEST_TEXTS)]
            if len(sure):
                self.sure[label] = sure[np.lexsort((sure, -self.texts[sure]))]

    def covering(self, found: Found, share: float) -> Found:
        """The classes in which at least `share` of the texts hold one of the words."""
        kept = {}
        for label, words in found.items():
            own = self._in_class[label].indices
            if self.texts[words].sum() >= share * len(own):  # spares most classes the count
                covered = np.count_nonzero(self._has_word[own][:, words].getnnz(axis=1))
                if covered >= share * len(own) and self._usual[label] ** covered < LUCK:
                    kept[label] = words
        return kept


def _word_at(place: int, uses: csr_matrix) -> csr_matrix:
    """Texts by words, with only the word at that place. `uses` must be in the texts' order."""
    starts, ends = uses.indptr[:-1], uses.indptr[1:]
    at = (starts if place >= 0 else ends) + place
    rows = np.flatnonzero((starts <= at) & (at < ends))
    return csr_matrix((np.ones(len(rows)), (rows, uses.indices[at[rows]])), uses.shape)


def _named(sure: Found, classes: list[str], words: list[str]) -> Iterator[tuple[int, Array]]:
    for label, own in sure.items():
        name = "".join(filter(str.isalnum, classes[label].casefold()))
        spellings = [words[word].casefold() for word in own]
        is_long = len(name) >= SHORTEST_NAME_IN_A_WORD
        yield label, own[[word.startswith(name) if is_long else word == name for word in spellings]]


def _single(cues: _Cues) -> Iterator[tuple[int, Array]]:
    for label, own in cues.sure.items():
        yield label, own[cues.uses[own] <= MOST_USES_IN_A_TEXT * cues.texts[own]][:1]


def _stands_out(found: Found, vocabulary: int) -> bool:
    """In a toy or a template, every word is a field."""
    words = sum(map(len, found.values()))
    return vocabulary >= max(FEWEST_WORDS, WORDS_FOR_EACH_GIVEAWAY * words)
