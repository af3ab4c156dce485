"""Finds where a table's rows start: below a header, below a title, or on the first line."""

import re
from itertools import zip_longest
from statistics import median_low
from typing import NamedTuple

from stembench.errors import BadInput
from stembench.labels import class_of
from stembench_normalise.reading.columns import ANY_USUAL_NAME, looks_like_labels, words_in

TOP = 30  # rows in which a header may stand
LONGEST_NAME = 5  # words
PROSE = 3  # words
CODE_NAME = r"[^\W\d_]+(_\w+|\d+)"  # as `review_text` and `v2` are, and texts are not
NO_NUMBER = {"na", "n/a", "nan", "null", "none", "unknown"}

Cells = list[str]


class Top(NamedTuple):
    skip: int  # the rows above the data
    headers: list[Cells]  # the last of those, if they name the columns


def find_top(rows: list[Cells], wanted: set[str], origin: str) -> Top:
    """`wanted` holds the names of columns that the user gave, in lower case."""
    rows = [[value.strip() for value in row] for row in rows]
    return _by_names(rows, wanted, origin) or _by_looks(rows, origin)


def check_top(rows: list[Cells], top: Top, wanted: set[str], origin: str) -> None:
    """Ask, unless the rows above the data are plainly none of it. It needs no labels to tell."""
    if not top.skip:
        return
    rows = [[value.strip() for value in row] for row in rows]
    *above, last = rows[: top.skip]
    names = wanted | ANY_USUAL_NAME

    def is_title(row: Cells) -> bool:
        is_unlike = _filled(row) < _filled(last) or not _is_data(rows, row)
        return is_unlike and names.isdisjoint(map(str.casefold, row))

    if not (top.headers and all(map(is_title, above)) and _is_plain_header(rows, last, names)):
        raise _question(origin, last)


def _is_plain_header(rows: list[Cells], row: Cells, names: set[str]) -> bool:
    columns = _with_columns(rows, row)
    like, unlike = _likeness(rows, row)
    if like > unlike:
        return False
    if any(_names_numbers(value, column) for value, column in columns):
        return True
    named = [column for value, column in columns if value.casefold() in names]
    if len(named) > 1 and not _has_prose(row):
        return True
    # A value may well be "text", but seldom in the column of texts.
    if any(map(_has_prose, (other for other in rows if other != row))):
        named += [column for value, column in columns if re.fullmatch(CODE_NAME, value)]
        named = [column for column in named if _has_prose(column)]
    return bool(named) and not like


def _names_numbers(value: str, column: Cells) -> bool:
    is_word = re.fullmatch(r"[^\W\d]\D*", value) and value.casefold() not in NO_NUMBER
    return bool(is_word) and _are_numbers(column) and value not in column


def _question(origin: str, row: Cells) -> BadInput:
    return BadInput(
        f"{origin}: is {', '.join(row)[:60]!r} a header or a row? Give the header's line with "
        "--header, or --header 0 if there is none."
    )


def _by_names(rows: list[Cells], wanted: set[str], origin: str) -> Top | None:
    def names(row: Cells) -> set[str]:
        # A class may be called "comment", but then other rows have it too.
        once = {
            value.casefold() for value, column in _with_columns(rows, row) if value not in column
        }
        return (once & ANY_USUAL_NAME) | (wanted & set(map(str.casefold, row)))

    def is_header(place: int) -> bool:
        row, found = rows[place], names(rows[place])
        if found and any(_is_row(rows, above) for above in rows[:place]):
            if _is_data(rows, row) or not (found & wanted or len(found) > 1):
                return False  # a value that happens to be a name
            raise _question(origin, row)
        if found & wanted or len(found) > 1 or (found and place == 0):
            return _filled(row) > 1 or len(row) == 1 or wanted == found
        below_titles = all(_filled(above) < _filled(row) for above in rows[:place])
        second = place == 1 and not _is_wordy(rows[0]) and not _is_data(rows, rows[0])
        return bool(found) and (below_titles or second) and not _is_data(rows, row)

    place = next(filter(is_header, range(min(TOP, len(rows)))), None)
    if place is None:
        return None
    # A header's second line names columns that its first left blank.
    pairs = zip_longest(rows[place], *rows[place + 1 : place + 2], fillvalue="")
    if place + 1 < len(rows) and any(
        not upper and lower.casefold() in names(rows[place + 1]) for upper, lower in pairs
    ):
        return Top(place + 2, rows[place : place + 2])
    above = [row for row in rows[:place][-1:] if _filled(row) > 1 or names(row)]
    return Top(place + 1, [*above, rows[place]])


def _by_looks(rows: list[Cells], origin: str) -> Top:
    full = min(2, median_low(map(_filled, rows)))
    place = next((n for n in range(min(TOP, len(rows))) if not _is_title(rows, n, full)), 0)
    row, is_data = rows[place], _is_data(rows, rows[place])
    columns = _with_columns(rows, row)
    if is_data:  # a column of `spam` and `ham` may well be named `spam`
        all_names = all(re.fullmatch(r"[^\W\d]\w*", value) for value, _ in columns)
        doubtful = all_names and any(words_in(column) > LONGEST_NAME for _, column in columns)
    else:  # a survey's question, or a text of a rare class
        doubtful = _is_wordy(row) and not any(_are_numbers(column) for _, column in columns)
    if doubtful:
        raise _question(origin, row)
    if not is_data:
        return Top(place + 1, [row])
    # With no header, a long text above is more likely a row with no label than a title.
    unlabelled = (n for n in range(place) if _is_wordy(rows[n]) and len(rows[n]) == len(row))
    return Top(next(unlabelled, place), [])


def _is_title(rows: list[Cells], place: int, full: int) -> bool:
    row = rows[place]
    if _filled(row) < full:
        return not any(value in column for value, column in _with_columns(rows, row))
    if place + 2 >= len(rows) or _filled(row) >= _filled(below := rows[place + 1]):
        return False
    return not (_is_data(rows, row) or _is_data(rows, below) or _is_wordy(below))


def _is_data(rows: list[Cells], row: Cells) -> bool:
    """Whether a row's labels and numbers are like the others'."""
    if list(filter(None, row)) == list(map(str, range(_filled(row)))):
        return _filled(row) < 2  # pandas numbers columns that have no names
    like, unlike = _likeness(rows, row)
    return like >= unlike if like or unlike else _has_prose(row)


def _is_row(rows: list[Cells], row: Cells) -> bool:
    """Whether it is too like the data to be a title."""
    like, unlike = _likeness(rows, row)
    return _filled(row) > 1 and like >= max(1, unlike) and (like > 1 or _has_prose(row))


def _likeness(rows: list[Cells], row: Cells) -> tuple[int, int]:
    """How many of a row's values are like the labels or numbers in their column, and unlike."""
    like = unlike = 0
    for value, column in _with_columns(rows, row):
        numbers = _are_numbers(column)
        if class_of(value) in map(class_of, column) or (numbers and _are_numbers([value])):
            like += 1
        elif numbers or looks_like_labels(column):
            unlike += 1
    return like, unlike


def _with_columns(rows: list[Cells], row: Cells) -> list[tuple[str, Cells]]:
    """Each of a row's values, with the other rows' values in its column."""
    others = [other for other in rows if other != row]  # a header may be repeated
    return [
        (value, [other[column] for other in others if column < len(other)])
        for column, value in enumerate(row)
        if value
    ]


def _filled(row: Cells) -> int:
    return sum(map(bool, row))


def _are_numbers(values: Cells) -> bool:
    numbers = [re.fullmatch(r"[-+]?\d[\d.,]*(e[-+]?\d+)?", value) for value in values]
    return 2 * sum(map(bool, numbers)) > _filled(values)


def _has_prose(row: Cells) -> bool:
    return any(len(value.split()) >= PROSE for value in row)


def _is_wordy(row: Cells) -> bool:
    return any(len(value.split()) > LONGEST_NAME for value in row)
