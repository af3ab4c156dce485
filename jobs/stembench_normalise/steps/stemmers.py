"""The stemmers."""

from collections.abc import Callable
from typing import cast

import regex
import Stemmer
from nltk.stem import PorterStemmer, SnowballStemmer

Stem = Callable[[str], str]


def porter(language: str) -> Stem:
    return cast(Stem, PorterStemmer().stem)


def snowball(language: str) -> Stem:
    # English is NLTK's, as in published comparisons. PyStemmer has more and newer languages.
    if language == "english":
        return cast(Stem, SnowballStemmer(language).stem)
    stem = Stemmer.Stemmer(language).stemWord
    return lambda word: stem(word) or word  # some take a short word for an ending


def truncate(language: str, letters: int) -> Stem:
    # An apostrophe or a joiner is no letter, and an accent or a vowel sign stays with its own.
    start = regex.compile(rf"(?:[^\p{{L}}\p{{N}}]*+[\p{{L}}\p{{N}}]\p{{M}}*+){{0,{letters}}}")
    return lambda word: start.match(word)[0]
