"""The lemmatisers."""

from collections.abc import Callable

from simplemma import Lemmatizer
from simplemma.strategies import DefaultStrategy

from stembench.languages import CODES
from stembench_normalise.characters import lower
from stembench_normalise.steps.english import wordnet
from stembench_normalise.steps.english_lemmas import lemma_of

_OWN_CODES = {"norwegian": "nb", "serbian": "hbs"}


def lemma(language: str) -> Callable[[str], str]:
    if language == "english":
        return lemma_of
    code = (CODES | _OWN_CODES)[language]
    # Each distinct word is looked up once, so a small dictionary matters more than a fast one.
    lemmatiser = Lemmatizer(0, lemmatization_strategy=DefaultStrategy(low_memory=True))
    return lambda word: lower(lemmatiser.lemmatize(word, code), language)


def lemma_noun(language: str) -> Callable[[str], str]:
    return lambda word: wordnet().lemmatise(word, "n")
