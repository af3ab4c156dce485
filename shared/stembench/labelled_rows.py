"""Writes the rows that `predict` has labelled, as CSV or JSON Lines, and loses no value."""

import csv
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple, TextIO

from pydantic_core import to_jsonable_python

Row = list[tuple[str, Any]]  # values by name; a table may use a name twice

# What a spreadsheet would run. A tweet's "@name" and a number's sign are not, so they stay.
_FORMULA = re.compile(r"\s*(=|[-+@](.*?[\w)]\(|[^|]*\|.*!))", re.DOTALL)


class _Column(NamedTuple):
    path: tuple[str, ...]  # of one name, unless the value is nested
    repeat: int  # how many columns before it have the same name


def unused(names: list[str], rows: list[Row]) -> list[str]:
    """Names for new columns, which a file that was labelled before has already."""
    taken = {name for row in rows for name, _ in row}
    while not taken.isdisjoint(names):
        names = [f"new_{name}" for name in names]
    return names


def write_json(rows: list[Row], out: TextIO) -> None:
    for row in rows:
        keys = _distinct([name for name, _ in row])
        out.write(_json({key: value for key, (_, value) in zip(keys, row, strict=True)}) + "\n")


def write_csv(rows: list[Row], last: list[str], out: TextIO) -> None:
    """The columns in `last` come after all the others, though a later row may bring new ones."""
    cells = [dict(_cells(row)) for row in rows]
    ends = [_Column((name,), 0) for name in last]
    found = dict.fromkeys(column for row in cells for column in row)
    columns = [column for column in found if column not in ends] + ends
    paths = sorted(dict.fromkeys(column.path for column in columns), key=len)
    names = dict(zip(paths, _distinct([".".join(path) for path in paths]), strict=True))
    writer = csv.writer(out)
    writer.writerow(_guarded(names[column.path]) for column in columns)
    writer.writerows([_guarded(row.get(column)) for column in columns] for row in cells)


def _cells(row: Row, above: tuple[str, ...] = ()) -> Iterator[tuple[_Column, Any]]:
    seen: Counter[str] = Counter()
    for name, value in row:
        if isinstance(value, dict) and value:
            yield from _cells(list(value.items()), (*above, name))
        else:
            yield _Column((*above, name), seen[name]), value
            seen[name] += 1


def _guarded(value: Any) -> Any:
    if isinstance(value, list | dict):
        return _json(value)
    if isinstance(value, bytes):
        value = _plain(value)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _distinct(names: list[str]) -> list[str]:
    """A name's first use keeps it, and the others are numbered: `a`, `a.1`."""
    given, found = set(names), dict[str, None]()
    for name in names:
        numbered = (f"{name}.{number}" for number in count(1))
        free = (one for one in numbered if one not in given and one not in found)
        found[next(free) if name in found else name] = None
    return list(found)


def _json(value: Any) -> str:
    return json.dumps(_plain(value), ensure_ascii=False, separators=(",", ":"))


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    match value:
        case dict():
            return {name: _plain(part) for name, part in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
        case float() if not math.isfinite(value):
            return None if math.isnan(value) else str(value)
        case bytes():
            return value.decode(errors="backslashreplace")
        case str() | int() | float() | None:
            return value
    return to_jsonable_python(value, fallback=str)
