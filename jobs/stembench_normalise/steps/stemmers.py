"""The stemmers."""

from collections.abc import Callable
from typing import cast

import Stemmer
from nltk.stem import LancasterStemmer, PorterStemmer, SnowballStemmer

Stem = Callable[[str], str]


def porter(language: str) -> Stem:
    return cast(Stem, PorterStemmer().stem)


def lancaster(language: str) -> Stem:
    return cast(Stem, LancasterStemmer().stem)


def snowball(language: str) -> Stem:
    # English is NLTK's, as in published comparisons. PyStemmer has more and newer languages.
    if language == "english":
        return cast(Stem, SnowballStemmer(language).stem)
    return cast(Stem, Stemmer.Stemmer(language).stemWord)
