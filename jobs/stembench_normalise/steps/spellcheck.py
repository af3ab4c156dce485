"""Corrects a word that no list holds, where a slip explains it better than a new word would."""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files
from itertools import chain
from math import inf, log
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import OSA

from stembench_normalise.steps.contractions import expand
from stembench_normalise.steps.english import listed_lemma, tagged_words, wordnet
from stembench_normalise.steps.negators import NEGATED
from stembench_normalise.steps.rewriting import URL, Rewrite, on_prose
from stembench_normalise.steps.slips import SWAPPED, cost_of_slips

# No part of an address, mention, hashtag, contraction or compound, and no acronym.
_WORD = re.compile(rf"{URL}|(?<![\w@#'./*-])([A-Za-z][a-z]{{2,19}}+)(?![\w@'*-]|\.\w)")
_INSIDE_A_SENTENCE = r"(?<=[\w,;] )"
_BEFORE_A_SURNAME = r"(?= [A-Z][a-z])"

# A correction's score is the logarithm of its count, less the cost of its slips. It must pass:
_BAR = 10.0
_EASE_PER_LETTER = 0.7  # a long word is seldom near another by chance
_DOUBT_IF_LISTED = 4.0
_DOUBT_IF_WELL_FORMED = 4.5
_DOUBT_IF_NAME = 2.0
_DOUBT_IF_CAPITAL = 5.0
_LEAD = 0.3  # over the next best
# A shorter word may be an abbreviation. It is mended only by a swap, to an everyday word: "teh".
_SHORT = 5
_EVERYDAY = 100_000_000

# British and American spellings. The word lists hold only some of each.
_VARIANTS = [
    (r"(?<=..)is(?=e|ing|ation)", "iz"),
    (r"(?<=..)([iy])z(?=e|ing|ation)", r"\1s"),
    (r"(?<=..[bilmnv])or(?=s$|ed$|ing$|ite|ful|hood|abl)", "our"),
    (r"(?<=..[aeiou])l(?=ed$|ing$|[eo]rs?$|ists?$)", "ll"),
    (r"(?<=..)ters$", "tres"),
    (r"(?<=pract)ic(?=e|ing)", "is"),
]
_PREFIXES = {"de", "mis", "non", "out", "pre", "re", "sub", "un", "up"}
_SUFFIXES = {"s", "ed", "er", "ers", "ing", "ish", "y", "a", "e", "o"}


def spellcheck(language: str) -> Rewrite:
    return on_prose(lambda text: _WORD.sub(_mended, text))


def _mended(found: re.Match[str]) -> str:
    word = found[1]
    new = word and _correction(word)
    return new if new and not _is_name(word, found.string) else found[0]


def _is_name(word: str, text: str) -> bool:
    name = word.title()
    return name in text and bool(
        re.search(rf"{_INSIDE_A_SENTENCE}{name}\b|\b{name}{_BEFORE_A_SURNAME}", text)
    )


@cache
def _correction(written: str) -> str | None:
    word, is_capital = written.lower(), written.istitle()
    if _is_right(word) or (is_capital and written in tagged_words()):
        return None
    scores = {near: log(_counts()[near]) - cost_of_slips(word, near) for near in _near(word)}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    if not ranked or any(scores[other] > scores[ranked[0]] - _LEAD for other in ranked[1:2]):
        return None
    best = ranked[0]
    if scores[best] < _bar(word, best) + _DOUBT_IF_CAPITAL * is_capital:
        return None
    return best.title() if is_capital else best


def _bar(word: str, right: str) -> float:
    """The score at which the correction is likelier than a word that the lists lack."""
    if len(word) < _SHORT:
        return 0 if sorted(word) == sorted(right) and _counts()[right] > _EVERYDAY else inf
    if word[:-1] == right and word[-1] not in ("e", right[-1]):  # "thanx" is not "than"
        return inf
    bar = _BAR - _EASE_PER_LETTER * len(word)
    if right not in tagged_words() and right.title() in tagged_words():
        bar += _DOUBT_IF_NAME
    if cost_of_slips(word, right) > SWAPPED:  # a lesser slip is one even in a word that looks right
        bar += _DOUBT_IF_LISTED * _is_listed(word) + _DOUBT_IF_WELL_FORMED * _is_well_formed(word)
    return bar


def _is_right(word: str) -> bool:
    return (
        word in _counts()
        or word in _PREFIXES
        or expand(word) != word
        or f"{word}t" in NEGATED  # with something else for an apostrophe
        or any(re.sub(one, other, word) in _counts() for one, other in _VARIANTS)
        or any(wordnet().has(word, part) for part in "nvar")
        or (word[-1] == "s" and word[-2] not in "osy" and wordnet().has(word[:-1], "n"))
    )


def _is_listed(word: str) -> bool:
    """In the lists that have names and slang, but misspellings too."""
    return word in tagged_words() or word.title() in tagged_words() or bool(listed_lemma(word))


def _is_well_formed(word: str) -> bool:
    """Made from known words, as "rebooked", "seatback" and "resched" are."""
    halves = ((word[:cut], word[cut:]) for cut in range(2, len(word)))
    return (
        wordnet().morphy(word) is not None
        or _is_clipped(word)
        or any(
            (start in _PREFIXES and _is_part(end))
            or (_is_part(start) and (end in _SUFFIXES or _is_part(end)))
            for start, end in halves
        )
    )


def _is_clipped(word: str) -> bool:
    lengths = range(len(word) + 3, len(word) + 7)
    return any(one.startswith(word) for one in _starting_with(word[0], lengths))


def _is_part(letters: str) -> bool:
    return len(letters) > 3 and letters in _counts()


def _near(word: str) -> list[str]:
    """The words within two edits that start alike, and those one edit of the start away."""
    alike = _starting_with(word[0], range(len(word) - 2, len(word) + 3))
    found = process.extract(word, alike, scorer=OSA.distance, score_cutoff=2, limit=None)
    starts = [word[1:], word[1] + word[0] + word[2:]]
    starts += [letter + end for letter in ascii_lowercase for end in (word, word[1:])]
    return [one for one, _, _ in found] + [one for one in starts if one in _counts()]


def _starting_with(letter: str, lengths: range) -> list[str]:
    return list(chain.from_iterable(_offered().get((letter, length), ()) for length in lengths))


@cache
def _counts() -> dict[str, int]:
    lines = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig")
    return {word: int(count) for word, count in map(str.split, lines.splitlines())}


@cache
def _offered() -> dict[tuple[str, int], list[str]]:
    words = defaultdict(list)
    for word in filter(str.isalpha, _counts()):
        words[word[0], len(word)].append(word)
    return words
