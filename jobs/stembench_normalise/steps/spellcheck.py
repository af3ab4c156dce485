"""Corrects a word only where one slip explains it, as a wrong correction is worse than none."""

import re
from functools import cache
from importlib.resources import files

from symspellpy import SymSpell, Verbosity

from stembench_normalise.steps.contractions import NEGATED, expand
from stembench_normalise.steps.english import tagged_words, wordnet
from stembench_normalise.steps.rewriting import URL, Rewrite, on_prose

# A lower-case word that is no part of an address, mention, hashtag, contraction or compound.
_WORD = re.compile(rf"{URL}|(?<![\w@#'’./*-])([a-z]{{3,20}}+)(?![\w@'’*-]|\.\w)")
_SHORT = 5  # so short a word is one letter away from too many others
_COMMON = 300_000  # uses in the dictionary's corpus, for a word to be offered
_EVERYDAY = 300_000_000  # the same, for a word under _SHORT letters
_LEAD = 5  # how many times as common as the next the best correction must be
# British and American spellings. The word lists hold only some of each.
_VARIANTS = [("our", "or"), ("is", "iz"), ("ys", "yz"), ("tre", "ter"), ("ae", "e")]
_PREFIXES = {"as", "de", "in", "mis", "non", "on", "out", "pre", "re", "sub", "un", "up"}


def spellcheck(language: str) -> Rewrite:
    def corrected(text: str) -> str:
        def word(found: re.Match[str]) -> str:
            new = found[1] and _correction(found[1])
            is_name = new and found[1].title() in text
            return new if new and not is_name else found[0]

        return _WORD.sub(word, text)

    return on_prose(corrected)


@cache
def _correction(word: str) -> str | None:
    if _is_right(word):
        return None
    found = _speller().lookup(word, Verbosity.CLOSEST)
    near = [one for one in found if _is_slip(word, one.term)]
    if _may_be_right(word):
        near = [one for one in near if _is_swap(word, one.term)]
    # Swapped and doubled letters are the likeliest slips.
    near = [one for one in near if set(one.term) == set(word)] or near
    if not near or (len(near) > 1 and near[0].count < _LEAD * near[1].count):
        return None
    return str(near[0].term)


def _is_right(word: str) -> bool:
    return (
        word in _counts()
        or expand(word) != word
        or f"{word}t" in NEGATED  # with something else for an apostrophe
        or any(word.replace(one, other) in _known() for one, other in _VARIANTS if one in word)
        or wordnet().morphy(word) is not None
    )


def _may_be_right(word: str) -> bool:
    """The tagger's list holds common misspellings too, and a short word may be an abbreviation."""
    return (
        len(word) < _SHORT
        or word in _known()
        or any(_is_compound(word[:cut], word[cut:]) for cut in range(2, len(word) - 3))
    )


def _is_swap(word: str, right: str) -> bool:
    """As in "teh" and "freind"."""
    return sorted(word) == sorted(right) and (len(word) >= _SHORT or _counts()[right] >= _EVERYDAY)


def _is_compound(start: str, end: str) -> bool:
    """As "rebooked" and "seatback" are, which no list holds."""
    common = _speller().words
    return end in common and (start in _PREFIXES or (len(start) > 3 and start in common))


def _is_slip(word: str, right: str) -> bool:
    same_letters = set(word) == set(right)
    # A new last letter makes a new word more often than a slip: "fatale", "shouty".
    is_derived = word[:-1] == right and not same_letters
    return word[0] == right[0] and not is_derived and (same_letters or len(word) > _SHORT)


@cache
def _counts() -> dict[str, int]:
    lines = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig")
    return {word: int(count) for word, count in map(str.split, lines.splitlines())}


@cache
def _known() -> set[str]:
    return {*_counts(), *map(str.lower, tagged_words())}


@cache
def _speller() -> SymSpell:
    """Offers common words, and no names: the tagger has those only with a capital."""
    speller, tagged = SymSpell(max_dictionary_edit_distance=1), tagged_words()
    for word, count in _counts().items():
        if count >= _COMMON and word.isalpha() and word in tagged:
            speller.create_dictionary_entry(word, count)
    return speller
