"""Turns a negator and the word after it into that word's antonym."""

import re
from functools import cache, partial

from stembench_normalise.steps.english import INFLECTED, PARTS, tag_of, tagged_words, wordnet
from stembench_normalise.steps.english_lemmas import lemma_of
from stembench_normalise.steps.negators import NEGATED
from stembench_normalise.steps.rewriting import Rewrite, on_prose

# "Not very good" is "bad", not "very bad", so the adverb goes with the negator.
_NEGATION = re.compile(
    r"""(?<![\w@\#'-])
        (?: (?P<verb>do|does|did|will|would|should|can|could|has|have|had)\s++(?:not|never)
          | (?P<negator>not|never|no|cannot|[a-z]{2,6}n't|(?:is|are|was|were|do|does|did)nt) )
        \s++ (?P<article>an?\s++)?
        (?:(?:very|really|so|too|that|particularly|especially|exactly|terribly|at\ all)\s++)?
        (?P<word>[a-z]++) (?![\w'-])""",
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_A_VERB = {"do", "does", "did", "will", "would", "should", "must", "might", "shall"}

# Idioms, and words whose antonym is not their negation: "not even" is not "odd".
_KEPT = {
    "all", "black", "cool", "even", "ever", "far", "first", "hard", "here", "just", "last", "least",
    "known", "left", "less", "long", "longer", "made", "more", "most", "much", "necessarily", "now",
    "only", "other", "single", "there", "top", "understood", "used", "well", "white", "whole",
}  # fmt: skip
# Not to do a thing is seldom to do its opposite: "did not laugh" is not "cried". For these it is.
_OPPOSITE_VERBS = {
    "accept": "reject", "agree": "disagree", "allow": "forbid", "approve": "disapprove",
    "believe": "disbelieve", "fail": "succeed", "forget": "remember", "include": "exclude",
    "like": "dislike", "obey": "disobey", "please": "displease", "remember": "forget",
    "succeed": "fail", "trust": "mistrust",
}  # fmt: skip
_NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis", "a")
# Before any other word, "no" belongs to a noun: "no real plot" is not "unreal plot".
_AFTER_NO = {"good", "better", "worse", "different"}
_SENSES = 2  # the antonym of a rarer sense is seldom what was meant
_SHARE = 0.5


def negation(language: str) -> Rewrite:
    return on_prose(partial(_NEGATION.sub, _resolved))


def _resolved(found: re.Match[str]) -> str:
    negator = (found["negator"] or "not").lower()
    verb = (found["verb"] or NEGATED.get(negator, "")).lower()
    article, word = found["article"] or "", found["word"]
    if negator == "no":
        negates = word.lower() in _AFTER_NO
    else:  # "can't stop" is not "can start"
        negates = verb not in ("can", "could") if verb else negator in ("not", "never")
    if not negates or word.istitle():  # a name or a title
        return found[0]
    if verb in _BEFORE_A_VERB and not article:
        antonym = _OPPOSITE_VERBS.get(word.lower())
    else:
        is_action = not article and (negator == "never" or verb in ("has", "have", "had"))
        antonym = _antonym(word.lower(), is_action)
    if not antonym:
        return found[0]
    new = " ".join(filter(None, (verb, article and _article(antonym), antonym)))
    return new.upper() if word.isupper() else new.capitalize() if found[0][0].isupper() else new


def _article(word: str) -> str:
    return "an" if word[0] in "aeiou" else "a"


@cache
def _antonym(word: str, is_action: bool) -> str | None:
    tag, lemma = tag_of(word), lemma_of(word)
    part = PARTS.get(tag[:2], "n")
    if word in _KEPT or part == "n":  # "not a child" is not "a parent"
        return None
    if part != "v" and (antonym := _listed(word, part)):
        return antonym
    # A participle is often an adjective in its own right: "not interested".
    if tag in ("VBD", "VBG", "VBN") and not is_action and _listed(word, "a") == f"un{word}":
        return f"un{word}"
    antonym = _OPPOSITE_VERBS.get(lemma) if part == "v" else _listed(lemma, part)
    if antonym is None or word == lemma:
        return antonym
    return _inflections().get((antonym, tag.replace("VBN", "VBD")))


def _listed(word: str, part: str) -> str | None:
    """An antonym that holds whichever sense is meant, or for most of the word's uses."""
    senses = wordnet().lemmas(word, part)
    uses = sum(wordnet().uses(word, one) for one in "nvar")
    for name in (antonym.name() for sense in senses[:_SENSES] for antonym in sense.antonyms()):
        if any(name == prefix + word or word == prefix + name for prefix in _NEGATIVE_PREFIXES):
            return str(name)
        opposed = (one for one in senses if name in (other.name() for other in one.antonyms()))
        if name.isalpha() and sum(one.count() for one in opposed) >= _SHARE * max(uses, 1):
            return str(name)
    return None


@cache
def _inflections() -> dict[tuple[str, str], str]:
    """Each lemma's form for a tag. The two past forms count as one, as most are alike."""
    return {
        (lemma_of(word), tag.replace("VBN", "VBD")): word
        for word, tag in tagged_words().items()
        if tag in INFLECTED and word.islower()
    }
