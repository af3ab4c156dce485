"""Turns a negator and the word after it into that word's antonym."""

import re
from functools import cache, partial

from stembench_normalise.steps.contractions import NEGATED
from stembench_normalise.steps.english import (
    INFLECTED,
    PARTS,
    lemma_of,
    tag_of,
    tagged_words,
    wordnet,
)
from stembench_normalise.steps.rewriting import Rewrite, on_prose

# "Not very good" is "bad", not "very bad", so the adverb goes with the negator.
_NEGATION = re.compile(
    r"""(?<![\w@\#'’-])
        (?: (?P<verb>do|does|did|will|would|should|can|could)\s++(?:not|never)
          | (?P<negator>not|never|no|cannot|[a-z]{2,6}n['’]t|(?:is|are|was|were|do|does|did)nt) )
        \s++ (?P<article>an?\s++)?
        (?:(?:very|really|so|too|that|particularly|especially|exactly|terribly|at\ all)\s++)?
        (?P<word>[a-z]++) (?![\w'’-])""",
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_A_VERB = {"do", "does", "did", "will", "would", "should", "must", "might", "shall"}

# Idioms, light verbs, and words whose antonym is not their negation: "not even" is not "odd".
_KEPT = {
    "all", "be", "buy", "change", "come", "cool", "do", "even", "ever", "far", "follow", "get",
    "give", "go", "have", "here", "just", "keep", "know", "least", "leave", "left", "less", "let",
    "long", "longer", "make", "more", "most", "much", "necessarily", "now", "only", "other", "sell",
    "single", "sit", "stand", "take", "there", "waste", "well", "work",
}  # fmt: skip
# Before any other word, "no" belongs to a noun: "no real plot" is not "unreal plot".
_AFTER_NO = {"good", "better", "worse", "different"}
_SENSES = 2  # the antonym of a rarer sense is seldom what was meant


def negation(language: str) -> Rewrite:
    return on_prose(partial(_NEGATION.sub, _resolved))


def _resolved(found: re.Match[str]) -> str:
    negator = (found["negator"] or "not").lower().replace("’", "'")
    verb = (found["verb"] or NEGATED.get(negator, "")).lower()
    article, word = found["article"] or "", found["word"]
    if negator == "no":
        negates = word.lower() in _AFTER_NO
    else:  # "can't stop" is not "can start"
        negates = verb not in ("can", "could") if verb else negator in ("not", "never")
    if not negates or word.istitle():  # a name or a title
        return found[0]
    antonym = _antonym(word.lower(), verb in _BEFORE_A_VERB and not article)
    if not antonym:
        return found[0]
    new = " ".join(filter(None, (verb, article and _article(antonym), antonym)))
    return new.upper() if word.isupper() else new.capitalize() if found[0][0].isupper() else new


def _article(word: str) -> str:
    return "an" if word[0] in "aeiou" else "a"


@cache
def _antonym(word: str, is_verb: bool) -> str | None:
    tag, lemma = tag_of(word), lemma_of(word)
    if word in _KEPT or lemma in _KEPT:
        return None
    if is_verb:
        return _listed(word, "v")
    part = PARTS.get(tag[:2])
    if part is None or part == "n":  # "not a child" is not "a parent"
        return None
    # A participle is often an adjective in its own right: "not interested".
    if direct := _listed(word, "a" if tag in ("VBD", "VBG", "VBN") else part):
        return direct
    antonym = _listed(lemma, part)
    return antonym and _inflections().get((antonym, tag.replace("VBN", "VBD")), antonym)


def _listed(word: str, part: str) -> str | None:
    senses = wordnet().lemmas(word, part)[:_SENSES]
    names = (antonym.name() for sense in senses for antonym in sense.antonyms())
    return next((name for name in names if name.isalpha()), None)


@cache
def _inflections() -> dict[tuple[str, str], str]:
    """Each lemma's form for a tag. The two past forms count as one, as most are alike."""
    return {
        (lemma_of(word), tag.replace("VBN", "VBD")): word
        for word, tag in tagged_words().items()
        if tag in INFLECTED and word.islower()
    }
