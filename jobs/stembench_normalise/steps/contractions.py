"""Spells out English contractions."""

from collections.abc import Callable
from functools import cache, partial
from itertools import dropwhile

from stembench_normalise.characters import keeping_case
from stembench_normalise.steps.english import tag_of
from stembench_normalise.steps.english_lemmas import lemma_of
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
# Those whose verb depends on the words around them.
_OPEN = {"ain't", "aint", "thats", "whats", "theres"} | {
    f"{pronoun}'{ending}" for pronoun in _PRONOUNS for ending in "sd"
}
_REACH = 4  # tokens after the contraction, in which its main verb is sought
_SUBJECTS = {"i", "you", "he", "she", "it", "we", "they"}
_OBJECTS = {"a", "an", "the", "me", "him", "us", "them", "it", "my", "his", "their", "some"}
# After "'s", most participles are passive. These seldom are, and those seldom are not.
_ACTIVE = {
    "been", "got", "gotten", "had", "become", "come", "decided", "died", "failed", "happened",
    "lived", "managed", "seen", "starred", "tried", "worked",
}  # fmt: skip
_PASSIVE = {"called", "named", "considered", "given", "supposed", "meant", "used"}


def expand(word: str) -> str:
    """Its commonest reading."""
    if word in _WHOLE:
        return _WHOLE[word]
    head, _, ending = word.rpartition("'")
    endings = _ENDINGS_OF_PRONOUNS if head in _PRONOUNS else _ENDINGS
    if head and ending in endings and word.count("'") <= 2:  # as in "I'd've"
        return f"{expand(head)} {endings[ending]}"
    return word


def contractions(language: str) -> Callable[[list[str]], list[str]]:
    return _spelt_out


def _spelt_out(tokens: list[str]) -> list[str]:
    new: list[str] = []
    for place, token in enumerate(tokens):
        if (words := _words(token)) is None:
            before = tokens[place - 1].lower() if place else ""
            after = [word.lower() for word in tokens[place + 1 : place + 1 + _REACH]]
            reading = partial(_reading, before=before, after=after)
            words = keeping_case(reading, token, "english").split()
        new += words
    return new


@cache
def _words(token: str) -> list[str] | None:
    return None if token.lower() in _OPEN else keeping_case(expand, token, "english").split()


def _reading(word: str, before: str, after: list[str]) -> str:
    head, verb = expand(word).split()
    main, following, *_ = *dropwhile(lambda one: tag_of(one) == "RB", after), "", ""
    if verb == "not":  # "ain't"
        is_plural = before in ("you", "we", "they")
        if main in _ACTIVE:
            return "have not" if is_plural or before == "i" else "has not"
        return "are not" if is_plural else "am not" if before == "i" else "is not"
    if verb == "is":
        has_object = following in _OBJECTS and _is_past(main) and main not in _PASSIVE
        return f"{head} {'has' if main in _ACTIVE or has_object else 'is'}"
    if head in ("how", "what", "when", "where", "why") and main in _SUBJECTS:
        return f"{head} did"
    is_perfect = _is_past(main) or "better" in after[:1]
    return f"{head} {'had' if is_perfect else 'would'}"


def _is_past(word: str) -> bool:
    """And not also a plain verb, as "put" and "read" are."""
    return bool(word) and tag_of(word) in ("VBD", "VBN") and lemma_of(word) != word
