"""Reads a row's labels: one value, a list in one column, or a 0/1 column for each."""

import ast
import json
import re
from collections.abc import Callable
from typing import Any

from stembench.errors import BadInput
from stembench.labels import class_of
from stembench_normalise.reading.cells import Reading, Record, as_text, cell
from stembench_normalise.reading.columns import NO, YES, Column, is_flagged

_CHOICES = '{"choices":'  # Label Studio's short exports wrap a row's labels so if it has several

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
            if any(_is_nested(one or []) for one in lists):
                return {"lists": "names"}  # reading will refuse it, and give the row
            marks = {class_of(as_text(item)) for one in lists for item in one or ()}
            sizes = {len(one or ()) for one in lists}
            is_vector = marks <= YES | NO and len(sizes) == 1 and min(sizes) > 1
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
    index, verdict = reading.get("label_index"), reading.get("verdict_index")
    if index is None:
        return lambda record: ""

    def read(record: Record) -> Label:
        if (
            verdict is not None
            and class_of(as_text(cell(record, verdict))) not in reading["verdicts"]
        ):
            return ""
        if "flags" in reading:
            return _flagged(reading["flags"], [cell(record, key) for key in index])
        value = cell(record, index)
        if value is None:
            value = cell(record, f"{index}.choices")
        elif value == [] and cell(record, "config.choice_style") == "single":
            return ""  # Prodigy lets a question with one answer be accepted with none
        return _label(value, reading)

    return read


def _label(value: Any, reading: Reading) -> Label:
    separator, names = reading.get("label_separator"), reading.get("class_names")
    if not isinstance(value, list):
        value = as_text(value)
        if value.startswith(_CHOICES):
            value = _listed(value.removeprefix(_CHOICES).removesuffix("}"))
        elif value.strip() and (separator or "lists" in reading):
            value = value.split(separator) if separator else _listed(value)
        else:
            return _class_name(value, names)
        if value is None:
            raise ValueError("its labels are not a list, as other rows' are")
    if _is_nested(value):
        raise ValueError("its labels are lists or objects, and a label must be a name or a number")
    if reading.get("lists") == "flags":
        return _flagged([str(number + 1) for number in range(len(value))], value)
    return tuple(label for item in value if (label := _class_name(as_text(item).strip(), names)))


def _is_nested(labels: list[Any]) -> bool:
    return any(isinstance(one, list | tuple | dict) for one in labels)


def _class_name(label: str, names: list[str] | None) -> str:
    if names is None:
        return label
    if label in ("", "-1"):  # how Hugging Face hides a test row's label
        return ""
    if not label.isdecimal() or int(label) >= len(names):
        raise ValueError(f"its label is {label[:40]!r}, and the file names {len(names)} classes")
    return names[int(label)]


def _flagged(names: list[str], values: list[Any]) -> Label:
    marks, chosen = [class_of(as_text(value)) for value in values], []
    for name, mark in zip(names, marks, strict=True):
        flagged = is_flagged(name, mark)
        if flagged is None:
            raise ValueError(
                f"{name!r} is {mark[:40]!r}, but each of several labels must be 0 or 1, or else "
                "its column's name or a dash"
            )
        chosen += [name] * flagged
    return tuple(chosen) if any(marks) else ""
