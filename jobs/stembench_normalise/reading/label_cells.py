"""Reads a row's labels: one value, a list in one column, or a 0/1 column for each."""

import ast
import json
import re
from collections.abc import Callable
from typing import Any

from stembench.errors import BadInput
from stembench.labels import class_of
from stembench_normalise.reading.cells import Reading, Record, as_text, cell
from stembench_normalise.reading.columns import Column

_YES, _NO = {"1", "true", "yes", "y", "x"}, {"0", "false", "no", "n", ""}

Label = str | tuple[str, ...]


def settle_labels(columns: list[Column], separator: str | None, origin: str) -> Reading:
    """What a reading needs, beyond the columns, for `label_reader`."""
    if len(columns) > 1:
        return {"flags": [column.name for column in columns]}
    if separator is not None:
        return {"label_separator": separator}
    [column] = columns
    filled = [one for one, value in zip(column.cells, column.values, strict=True) if value]
    if filled and all(isinstance(one, list) or re.match(r"\s*[\[({]", str(one)) for one in filled):
        lists = list(map(_listed, filled))
        if any(one is not None for one in lists):
            marks = {class_of(as_text(item)) for one in lists for item in one or ()}
            sizes = {len(one or ()) for one in lists}
            is_vector = marks <= _YES | _NO and len(sizes) == 1 and min(sizes) > 1
            return {"lists": "flags" if is_vector else "names"}
    check_not_joined(set(column.values), origin)
    return {}


def check_not_joined(labels: set[str], origin: str) -> None:
    for mark in ",;|":
        for label in sorted(labels):
            parts = {part.strip() for part in label.split(mark)}
            if len(parts) > 1 and parts <= labels - {""} and not re.fullmatch(r"\d+,0+", label):
                raise BadInput(
                    f"{origin}: is {label!r} one label or several? Add --label-separator {mark!r} "
                    "for several, or --label-separator '' for one."
                )


def _listed(value: Any) -> list[Any] | None:
    """A list, or one that JSON, Python or NumPy wrote as text."""
    if isinstance(value, list):
        return value
    text = re.sub(r"(?<=['\d.])\s+(?=['\d])", ",", value) if "," not in str(value) else value
    for parse in (json.loads, ast.literal_eval):
        try:
            parsed = parse(text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(parsed, list | tuple | set):
            return sorted(parsed, key=str) if isinstance(parsed, set) else list(parsed)
    return None


def label_reader(reading: Reading) -> Callable[[Record], Label]:
    """The function raises ValueError, saying what is wrong with a row."""
    index, separator = reading.get("label_index"), reading.get("label_separator")
    if index is None:
        return lambda record: ""
    if "flags" in reading:
        return lambda record: _flagged(reading["flags"], [cell(record, key) for key in index])

    def read(record: Record) -> Label:
        value = cell(record, index)
        if not isinstance(value, list):
            value = as_text(value)
            if not value.strip() or not (separator or "lists" in reading):
                return value
            value = value.split(separator) if separator else _listed(value)
            if value is None:
                raise ValueError("its labels are not a list, as other rows' are")
        if reading.get("lists") == "flags":
            return _flagged([str(number + 1) for number in range(len(value))], value)
        return tuple(label for item in value if (label := as_text(item).strip()))

    return read


def _flagged(names: list[str], values: list[Any]) -> Label:
    marks = [class_of(as_text(value)) for value in values]
    for name, mark in zip(names, marks, strict=True):
        if mark not in _YES and mark not in _NO:
            raise ValueError(
                f"{name!r} is {mark[:40]!r}, but each of several labels must be 0 or 1"
            )
    chosen = tuple(name for name, mark in zip(names, marks, strict=True) if mark in _YES)
    return chosen if any(marks) else ""
