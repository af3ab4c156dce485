"""Decides which spellings of a label are one class."""

import re
import unicodedata
from collections import Counter


def class_of(label: str) -> str:
    """`Positive` and `positive ` are one class, as are `1` and `1.0`. No label gives ""."""
    folded = unicodedata.normalize("NFKC", label.strip().casefold())
    whole_number = re.fullmatch(r"(-?\d+)\.0+", folded)
    return whole_number[1] if whole_number else folded


def class_names(spellings: Counter[str]) -> dict[str, str]:
    """Name each class by its commonest spelling."""
    names: dict[str, str] = {}
    for spelling, _ in spellings.most_common():
        names.setdefault(class_of(spelling), spelling.strip())
    return names
