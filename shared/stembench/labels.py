"""Decides which spellings of a label are one class."""

import re
import unicodedata
from collections import Counter

# Other signs tell classes apart, as in C++, A-, -1, yes? and good!
_STOPS = ".,;。।"
_QUOTES = ('""', "''", "“”", "‘’")


def class_of(label: str) -> str:
    """`Positive` and `positive.` are one class, as are `1` and `1.0`. No label gives ""."""
    folded = " ".join(unicodedata.normalize("NFKC", label.casefold()).split())
    if folded.isalnum():
        return folded
    bare = folded.rstrip(_STOPS)
    if bare[:1] + bare[-1:] in _QUOTES:
        bare = bare[1:-1].rstrip(_STOPS)
    if any(map(str.isalnum, bare)):
        folded = bare.strip()
    whole_number = re.fullmatch(r"(?:\+(?=\d))?(-?\d+)(\.0+)?", folded)
    return whole_number[1] if whole_number else folded


def class_names(spellings: Counter[str]) -> dict[str, str]:
    """Name each class by its commonest spelling."""
    names: dict[str, str] = {}
    for spelling, _ in spellings.most_common():
        names.setdefault(class_of(spelling), spelling.strip())
    return names


def merged_spellings(spellings: Counter[str]) -> dict[str, dict[str, int]]:
    """For each class's name, how often it is spelt in each other way."""
    names = class_names(spellings)
    merged: dict[str, Counter[str]] = {}
    for spelling, count in spellings.most_common():
        if spelling.strip() != (name := names[class_of(spelling)]):
            merged.setdefault(name, Counter())[spelling.strip()] += count
    return {name: dict(others) for name, others in merged.items()}
