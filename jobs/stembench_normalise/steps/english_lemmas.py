"""An English word's dictionary form: the likeliest of those that WordNet offers."""

import re

from stembench_normalise.steps.english import (
    INFLECTED,
    PARTS,
    listed_lemma,
    tag_of,
    tagged_words,
    wordnet,
)

_PARTS_OF_ENDING = {"s": "nv", "ed": "v", "ing": "v"}
# One syllable with a short vowel doubles its last letter, so "hoped" is not from "hop".
_DOUBLES = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")
_FORMS_OF_A_VERB = 4  # which share its uses
_FEW = 2  # uses, which do not show that an inflected word has a life of its own


def lemma_of(word: str) -> str:
    tag = tag_of(word)
    if tag[:2] not in PARTS or not word.isalpha():
        return word
    by_ending = "".join(parts for end, parts in _PARTS_OF_ENDING.items() if word.endswith(end))
    if tag not in INFLECTED and wordnet().has(word, PARTS[tag[:2]]):
        return _verb_or_own(word, PARTS[tag[:2]]) if by_ending == "v" else word
    if tag not in INFLECTED and _is_name(word):
        return word
    for part in INFLECTED.get(tag, "") + by_ending:
        if lemma := _likeliest(wordnet().lemmas_of(word, part), word, part):
            return lemma
    return _unlisted(word, by_ending[0]) if by_ending and tag in INFLECTED else word


def _verb_or_own(word: str, part: str) -> str:
    """Is it a word in its own right, as "evening" and "interesting" are?"""
    verb = _likeliest(wordnet().lemmas_of(word, "v"), word, "v") or word
    is_own = wordnet().uses(word, part) - _FEW > wordnet().uses(verb, "v") / _FORMS_OF_A_VERB
    return word if is_own else verb


def _unlisted(word: str, part: str) -> str:
    """A word that is newer than WordNet, or is made from another part of speech: "texted"."""
    if len(word) < 4 or _is_name(word):
        return word
    if lemma := listed_lemma(word):
        return lemma.lower()
    endings = wordnet().MORPHOLOGICAL_SUBSTITUTIONS[part]
    stems = (word.removesuffix(old) + new for old, new in endings if word.endswith(old))
    known = [stem for stem in stems if len(stem) > 3 and wordnet().morphy(stem)]
    return _likeliest(known, word, part) or word


def _is_name(word: str) -> bool:
    return word not in tagged_words() and tagged_words().get(word.title()) == "NNP"


def _likeliest(lemmas: list[str], word: str, part: str) -> str | None:
    return max(lemmas, key=lambda lemma: _likelihood(lemma, word, part), default=None)


def _likelihood(lemma: str, word: str, part: str) -> tuple[bool, bool, int, bool]:
    ending, uses = word.removeprefix(lemma), wordnet().uses(lemma, part)
    is_misspelt = (ending == "es" and not lemma.endswith(_TAKES_ES)) or (
        ending in ("ed", "ing", "er", "est") and _DOUBLES.fullmatch(lemma)
    )
    # WordNet lists some plurals too. "Troops" is from "troop", but "physics" not from "physic".
    is_singular = ending == "s" and uses > 0
    return not is_misspelt, is_singular, uses - _FEW * (lemma == word), lemma in tagged_words()
