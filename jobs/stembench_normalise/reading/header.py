"""Finds where a table's rows start: below a header, below a title, or on the first line."""

import re
from statistics import median_low
from typing import NamedTuple

from stembench.errors import BadInput
from stembench.labels import class_of
from stembench_normalise.reading.columns import ANY_USUAL_NAME, looks_like_labels, words_in

TOP = 30  # rows in which a header may stand
LONGEST_NAME = 5  # words


class Top(NamedTuple):
    skip: int  # the rows above the data
    headers: list[list[str]]  # the last of those, if they name the columns


def find_top(rows: list[list[str]], wanted: set[str], origin: str) -> Top:
    """`wanted` holds the names of columns that the user gave, in lower case."""
    rows = [[value.strip() for value in row] for row in rows]
    full = min(2, median_low(map(_filled, rows)))

    def names_columns(place: int) -> bool:
        own = {value.casefold() for value in rows[place]}
        if wanted and wanted <= own and _filled(rows[place]) >= min(full, len(rows[place])):
            return True
        named = own & (ANY_USUAL_NAME | wanted)
        return bool(named) and _filled(rows[place]) >= full and not _is_data(rows, place, named)

    places = range(min(TOP, len(rows)))
    first = next(filter(names_columns, places), None)
    # A line of a title, such as "Exported,2024", may look like data.
    if first is not None and sum(_is_data(rows, place) for place in range(first)) <= (
        0 if _is_wordy(rows[first]) else 2
    ):
        last = first
        while last + 1 in places and names_columns(last + 1) and not _is_data(rows, last + 1):
            last += 1
        above = [
            row
            for row in rows[:first][-1:]
            if _filled(row) > 1 or not wanted.isdisjoint(map(str.casefold, row))
        ]
        return Top(last + 1, above + rows[first : last + 1])

    first = next((place for place in places if not _is_title(rows, place, full)), 0)
    if not _is_data(rows, first):
        return Top(first + 1, [rows[first]])
    _check_is_data(rows, first, origin)
    return Top(first, [])


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_number(value: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d.,]*(e[-+]?\d+)?", value))


def _with_columns(rows: list[list[str]], place: int) -> list[tuple[str, list[str]]]:
    others = [row for row in rows if row != rows[place]]  # a header may be repeated
    return [
        (value, [row[column] for row in others if column < len(row)])
        for column, value in enumerate(rows[place])
        if value
    ]


def _is_data(rows: list[list[str]], place: int, names: set[str] | None = None) -> bool:
    """Whether a row is like the others. `names` are its cells that may name columns."""
    if [value for value in rows[place] if value] == list(map(str, range(_filled(rows[place])))):
        return _filled(rows[place]) < 2  # pandas numbers columns that have no names
    like = unlike = 0
    for value, column in _with_columns(rows, place):
        numbers = 2 * sum(map(_is_number, column)) > _filled(column)
        if class_of(value) in map(class_of, column) or (numbers and _is_number(value)):
            like += 1
        elif numbers or looks_like_labels(column) or value.casefold() in (names or ()):
            unlike += 1
    if like or unlike:
        return like > unlike if names else like >= unlike
    return _is_wordy(rows[place])


def _is_wordy(row: list[str]) -> bool:
    return any(len(value.split()) > LONGEST_NAME for value in row)


def _is_title(rows: list[list[str]], place: int, full: int) -> bool:
    if _filled(rows[place]) < full:
        return not any(value in column for value, column in _with_columns(rows, place))
    if place + 2 >= len(rows) or _filled(rows[place]) >= _filled(rows[place + 1]):
        return False
    return not (_is_data(rows, place) or _is_data(rows, place + 1) or _is_wordy(rows[place + 1]))


def _check_is_data(rows: list[list[str]], place: int, origin: str) -> None:
    """A column of `spam` and `ham` may well be named `spam`."""
    columns = _with_columns(rows, place)
    if all(re.fullmatch(r"[^\W\d]\w*", value) for value, _ in columns) and any(
        words_in(column) > LONGEST_NAME for _, column in columns
    ):
        raise BadInput(
            f"{origin}: is {', '.join(rows[place])[:60]!r} a header or a row? Give the header's "
            "line with --header, or --header 0 if there is none."
        )
