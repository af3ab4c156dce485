"""NLTK's Lancaster stems, from its rules parsed once. NLTK parses them again for every word."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, cast

from nltk.stem import LancasterStemmer

VOWELS = frozenset("aeiouy")
ORDINARY_WORD = re.compile("[a-z]{1,40}")  # NLTK has ways of its own with any other


class Rule(NamedTuple):
    ending: str
    only_first: bool
    drops: int
    adds: str
    is_last: bool


def lancaster(language: str) -> Callable[[str], str]:
    nltks = cast(Callable[[str], str], LancasterStemmer().stem)
    return lambda word: _stem(word) if ORDINARY_WORD.fullmatch(word) else nltks(word)


def _stem(word: str) -> str:
    stem = word
    while rule := _rule_for(stem, uncut=stem == word):
        stem = stem[: len(stem) - rule.drops] + rule.adds
        if rule.is_last:
            break
    return stem


def _rule_for(stem: str, uncut: bool) -> Rule | None:
    if VOWELS.isdisjoint(stem[:3]):
        return None
    spare = len(stem) - (2 if stem[0] in VOWELS else 3)
    for rule in _rules_by_last_letter()[stem[-1]]:
        if stem.endswith(rule.ending) and rule.drops <= spare and (uncut or not rule.only_first):
            return rule
    return None


@cache
def _rules_by_last_letter() -> dict[str, list[Rule]]:
    """A rule such as `sei3y>` reads: after "ies", drop three letters, add "y" and go on."""
    rules = defaultdict(list)
    for text in LancasterStemmer.default_rule_tuple:
        head, drops, tail = re.split(r"(\d)", text)
        ending = head.rstrip("*")[::-1]
        rules[ending[-1]].append(Rule(ending, "*" in head, int(drops), tail[:-1], tail[-1] == "."))
    return rules
