"""Keeps nouns, verbs, adjectives and adverbs, and negators."""

from collections.abc import Callable
from functools import cache

from stembench_normalise.steps.contractions import expand
from stembench_normalise.steps.english import PARTS, tag_of
from stembench_normalise.steps.negators import NEGATED

# "Like" is most often a preposition, but after these it is the verb that opinions rest on.
_BEFORE_THE_VERB_LIKE = {
    "i", "you", "we", "they", "who", "to", "do", "does", "did", "will", "would", "might", "may",
    "should", "don't", "doesn't", "didn't", "won't", "wouldn't", "dont", "doesnt",
    "didnt", "i'd", "you'd", "we'd", "they'd", "you'll", "i'll", "they'll",
}  # fmt: skip


def pos(language: str) -> Callable[[list[str]], list[str]]:
    return lambda tokens: [
        token
        for place, token in enumerate(tokens)
        if _is_kept(token) or (token.lower() == "like" and _is_verb_after(tokens, place))
    ]


@cache
def _is_kept(token: str) -> bool:
    word = token.lower()
    if word == "no" or word in NEGATED or not word[0].isalpha():
        return True
    # A contraction counts as its first word. The tagger knows "I" only as a capital.
    first = expand(word).split()[0]
    return tag_of("I" if first == "i" else first)[:2] in PARTS


def _is_verb_after(tokens: list[str], place: int) -> bool:
    before = (token.lower() for token in reversed(tokens[max(0, place - 3) : place]))
    return next((word for word in before if tag_of(word) != "RB"), "") in _BEFORE_THE_VERB_LIKE
