"""Decides which columns hold the texts and the labels. It guesses only when the choice is plain."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from stembench.errors import BadInput, unknown
from stembench.labels import class_of
from stembench_normalise.reading.cells import Key, as_text
from stembench_normalise.reading.sides import SPLIT_COLUMN

USUAL_NAMES = {
    "text": {"text", "review", "content", "body", "tweet", "sentence", "message", "comment"},
    "label": {"label", "labels", "sentiment", "class", "category", "target", "polarity"},
}
ANY_USUAL_NAME = set.union(*USUAL_NAMES.values())
YES, NO = {"1", "true", "yes", "y", "x"}, {"0", "false", "no", "n", ""}


def is_flagged(name: str, mark: str) -> bool | None:
    """Whether a mark in one label's column gives that label; None if it is no such mark."""
    if mark in YES or mark in NO:
        return mark in YES
    if mark == class_of(name):
        return True
    return (
        False if re.fullmatch(rf"[-–—]+|no[nt]?[ _-]?{re.escape(class_of(name))}", mark) else None
    )


def words_in(values: list[str]) -> float:
    return fmean(len(value.split()) for value in values) if values else 0


def looks_like_labels(values: list[str]) -> bool:
    filled = [value for value in values if value]
    return len(filled) > len(values) / 2 and len(set(filled)) <= len(filled) / 2


@dataclass
class Column:
    key: Key
    number: int  # from 1
    names: list[str]  # a header of several rows gives several
    cells: list[Any]  # of the first rows

    def __post_init__(self) -> None:
        self.values = [
            (cell.decode(errors="replace") if isinstance(cell, bytes) else as_text(cell)).strip()
            for cell in self.cells
        ]

    @property
    def name(self) -> str:
        """A long one is more likely a note."""
        short = [name for name in self.names if len(name.split()) <= 5]
        return (short or self.names or [str(self.number)])[-1]

    def has_name(self, names: set[str]) -> bool:
        return any(name.casefold() in names for name in self.names)

    def is_labels(self) -> bool:
        lists = all(isinstance(cell, list) for cell in self.cells) and words_in(self.values) < 10
        return (lists or looks_like_labels(self.values)) and not self.has_name(
            {"split", SPLIT_COLUMN}
        )

    def is_flags(self) -> bool:
        return all(is_flagged(self.name, class_of(one)) is not None for one in set(self.values))

    def is_text(self) -> bool:
        # Chinese, Japanese and Thai put no space between words.
        unspaced = fmean(len(re.findall("[\u0e00-\u0eff\u3040-\u9fff]", v)) for v in self.values)
        words = fmean(len(re.findall(r"(?<!\S)\S*?[^\W\d]", value)) for value in self.values)
        return (words >= 3 or unspaced >= 8) and not self.is_labels()


class Columns:
    def __init__(self, origin: str, columns: list[Column], lettered: bool = False) -> None:
        self.origin, self.all, self.lettered = origin, columns, lettered

    def text(self, given: list[str], taken: list[Column]) -> list[Column]:
        if given:
            return self.named(given)
        filled = [column for column in self.all if any(column.values)]
        return filled if len(filled) == 1 else [self._plain_choice("text", Column.is_text, taken)]

    def label(self, given: list[str], taken: list[Column], answers: list[Column]) -> list[Column]:
        """`answers` are the columns that an annotation tool is known to put its labels in."""
        if given:
            return self.named(given)
        if len(answers) > 1:
            raise self._question("label", answers)
        return answers or [self._plain_choice("label", Column.is_labels, taken)]

    def named(self, given: list[str]) -> list[Column]:
        found = {column.key: column for name in given for column in self._find(name)}
        return list(found.values())

    def _find(self, name: str) -> list[Column]:
        name = name.strip()
        for fold in (str, str.casefold):
            found = [column for column in self.all if fold(name) in map(fold, column.names)]
            if len(found) > 1:
                numbers = " or ".join(str(column.number) for column in found)
                raise BadInput(
                    f"{self.origin}: several columns are named {name!r}. Give {numbers}."
                )
            if found:
                return found
        if "," in name:
            return self.named(name.split(","))
        if self.lettered and re.fullmatch("[A-Za-z]", name):
            name = str(ord(name.upper()) - ord("A") + 1)
        if numbers_given := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", name):
            first, last = int(numbers_given[1]), int(numbers_given[2] or numbers_given[1])
            if 1 <= first <= last <= len(self.all):
                return self.all[first - 1 : last]
        if not any(column.names for column in self.all):
            raise BadInput(
                f"{self.origin}: it has no column {name!r}, and seems to have no header. "
                f"Give a number from 1 to {len(self.all)}."
            )
        raise BadInput(f"{self.origin}: {unknown('column', name, (one.name for one in self.all))}")

    def _plain_choice(
        self, role: str, fits: Callable[[Column], bool], taken: list[Column]
    ) -> Column:
        free = [column for column in self.all if column not in taken]
        named = [column for column in free if column.has_name(USUAL_NAMES[role])]
        fitting = list(filter(fits, free))
        candidates = [column for column in named if column in fitting] or named or fitting
        if len(candidates) == 1:
            candidates += _rivals(candidates[0], role, free, fitting)
        if len(candidates) == 1:
            return candidates[0]
        raise self._question(role, candidates)

    def _question(self, role: str, candidates: list[Column]) -> BadInput:
        listed = ", ".join(repr(column.name) for column in (candidates or self.all)[:50])
        return BadInput(
            f"{self.origin}: which column holds the {role}s? Name it with --{role}, or `{role}:` "
            f"in a study file. Columns: {listed}.{_all_at_once(candidates) * (role == 'label')}"
        )


def _rivals(chosen: Column, role: str, free: list[Column], fitting: list[Column]) -> list[Column]:
    """The columns that make a choice less than plain."""
    if role == "text":
        is_odd = chosen.is_labels() or all(value.isdecimal() for value in chosen.values)
        return fitting if is_odd else []
    # One value may be a sorted file's first class, or a constant beside a column of many classes.
    if len(set(chosen.values)) > 1 or chosen.has_name(USUAL_NAMES[role]):
        return []
    repeating = [one for one in free if all(one.values) and len(set(one.values)) < len(one.values)]
    return [column for column in repeating if column != chosen]


def _all_at_once(columns: list[Column]) -> str:
    flags = [column.number for column in columns if column.is_flags()]
    if len(flags) < 2:
        return ""
    in_a_run = flags[-1] - flags[0] + 1 == len(flags)
    numbers = f"{flags[0]}-{flags[-1]}" if in_a_run else ",".join(map(str, flags))
    return f" To use each yes-or-no column as one of several labels, give --label {numbers}."
