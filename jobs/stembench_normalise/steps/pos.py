"""Keeps nouns, verbs, adjectives and adverbs."""

from collections.abc import Callable

from stembench_normalise.steps.contractions import NEGATED, expand
from stembench_normalise.steps.english import PARTS, tag_of


def pos(language: str) -> Callable[[str], str]:
    return lambda word: word if word in NEGATED or _tag(word)[:2] in PARTS else ""


def _tag(word: str) -> str:
    # A contraction counts as its first word. The tagger knows "I" only as a capital.
    first = expand(word).split()[0]
    return tag_of("I" if first == "i" else first)
