"""Spells out English contractions."""

from collections.abc import Callable

from stembench_normalise.steps.negators import NEGATED

_WHOLE = {word: f"{verb} not" for word, verb in NEGATED.items()} | {
    "let's": "let us",
    "y'all": "you all",
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "got to",
    "im": "i am",
    "ive": "i have",
    "youre": "you are",
    "youve": "you have",
    "theyre": "they are",
    "theyve": "they have",
    "thats": "that is",
    "whats": "what is",
    "theres": "there is",
}
_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will"}
# After other words these may be a possessive or a past tense: "the film's", "OK'd".
_ENDINGS_OF_PRONOUNS = _ENDINGS | {"s": "is", "d": "would"}
_PRONOUNS = {
    "i", "you", "he", "she", "it", "we", "they", "that", "there", "here", "who", "what", "where",
    "when", "why", "how",
}  # fmt: skip


def expand(word: str) -> str:
    if word in _WHOLE:
        return _WHOLE[word]
    head, _, ending = word.rpartition("'")
    endings = _ENDINGS_OF_PRONOUNS if head in _PRONOUNS else _ENDINGS
    if head and ending in endings and word.count("'") <= 2:  # as in "I'd've"
        return f"{expand(head)} {endings[ending]}"
    return word


def contractions(language: str) -> Callable[[str], str]:
    return expand
