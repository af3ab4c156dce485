"""Drops stop words. The lists are Snowball's short ones: longer lists hold "good" and "best"."""

from collections.abc import Callable

from whoosh.lang.stopwords import stoplists

from stembench.languages import CODES
from stembench_normalise.steps.negators import NEGATED

_NEGATORS = {
    "danish": "aldrig ikke",
    "dutch": "geen niet niets nooit zonder",
    "english": " ".join(["never", "no", "nor", "not", "don", "t", *NEGATED]),  # "don't" in halves
    "finnish": "ei eivät emme en et ette koskaan",
    "french": "jamais n ne pas",
    "german": "kein keine keinem keinen keiner keines nicht nichts nie niemals ohne",
    "hungarian": "ne nem nincs nélkül sem semmi soha",
    "italian": "mai non",
    "norwegian": "aldri ikke ikkje ingen ingi inkje uten",
    "portuguese": "nem nunca não sem",
    "russian": "без не нельзя нет ни никогда ничего",
    "spanish": "nada ni no nunca sin",
    "swedish": "aldrig ej icke ingen inte utan",
    "turkish": "asla hiç ne",
}
# "Good", "well" and "better", which two lists hold.
_OPINIONS = {"jó", "jól", "jobban", "хорошо", "лучше"}
# The ends of English contractions, and the words that the other lists misspell.
_MISSING = {
    "english": "d ll m re ve",
    "finnish": "tuota tällä",
    "german": "unsere unserem unseren unserer unseres",
    "hungarian": "első elő először előtt ő ők őket",
    "portuguese": "têm",
    "spanish": "vosotras vosotros",
}
# Letters that are written either way: "daß" and "dass", "ещё" and "еще".
_SPELLINGS = str.maketrans({"ß": "ss", "ё": "е"})


def stopwords(language: str) -> Callable[[str], str]:
    return _dropping(_listed(language) - set(_NEGATORS[language].split()))


def stopwords_all(language: str) -> Callable[[str], str]:
    return _dropping(_listed(language) | set(_NEGATORS[language].split()))


def _listed(language: str) -> set[str]:
    return {*stoplists[CODES[language]], *_MISSING.get(language, "").split()} - _OPINIONS


def _dropping(words: set[str]) -> Callable[[str], str]:
    listed = {word.translate(_SPELLINGS) for word in words}

    def kept(word: str) -> str:
        spelt = word.translate(_SPELLINGS)
        # "It's" and "c'est" are two stop words each.
        return "" if spelt in listed or listed.issuperset(spelt.split("'")) else word

    return kept
