"""Drops stop words. The lists are Snowball's short ones: longer lists hold "good" and "best"."""

from collections.abc import Callable

from whoosh.lang.stopwords import stoplists

from stembench_normalise.steps.contractions import NEGATED
from stembench_normalise.steps.spec import LANGUAGE_CODES

# Those in each language's list.
_NEGATORS = {
    "danish": "ikke",
    "dutch": "geen niet niets zonder",
    "english": " ".join(["no", "nor", "not", "don", "t", *NEGATED]),  # it has "don't" in halves
    "finnish": "ei eivät emme en et ette",
    "french": "n ne pas",
    "german": "kein keine keinem keinen keiner keines nicht nichts ohne",
    "hungarian": "ne nem nincs nélkül sem semmi",
    "italian": "non",
    "norwegian": "ikke ikkje ingen ingi uten",
    "portuguese": "nem não sem",
    "russian": "без не нельзя нет ни никогда ничего",
    "spanish": "nada ni no sin",
    "swedish": "ej icke ingen inte utan",
    "turkish": "hiç ne",
}
# "Good", "well" and "better", which two lists hold.
_OPINIONS = {"jó", "jól", "jobban", "хорошо", "лучше"}
_ENGLISH_ENDINGS = {"d", "ll", "m", "re", "ve"}


def stopwords(language: str) -> Callable[[str], str]:
    return _dropping(_listed(language) - set(_NEGATORS[language].split()))


def stopwords_all(language: str) -> Callable[[str], str]:
    return _dropping(_listed(language))


def _listed(language: str) -> set[str]:
    words = set(stoplists[LANGUAGE_CODES[language]]) - _OPINIONS
    return words | _ENGLISH_ENDINGS | NEGATED.keys() if language == "english" else words


def _dropping(words: set[str]) -> Callable[[str], str]:
    # "It's" and "c'est" are two stop words each.
    return lambda word: "" if word in words or words.issuperset(word.split("'")) else word
