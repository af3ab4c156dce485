"""What every format is read into."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

FIRST_ROWS = 200  # what planning looks at

Key = int | str  # a column's place, or its name in a format that names every value
Record = Sequence[Any] | Mapping[str, Any]

# How to read one file. It is part of a task's key, so a usual value is left out.
Reading = dict[str, Any]


class Line(NamedTuple):
    number: int
    record: Record


class Row(NamedTuple):
    text: str
    label: str | tuple[str, ...] = ""  # "" is a missing label, and () is "none of them"
    split: str = ""
    group: str = ""

    @property
    def labels(self) -> tuple[str, ...] | None:
        if isinstance(self.label, tuple):
            return self.label
        return (self.label,) if self.label.strip() else None


def keys_in(index: Key | list[Key] | None) -> list[Key]:
    return index if isinstance(index, list) else [] if index is None else [index]


def cell(record: Any, key: Key) -> Any:
    try:
        return record[key]
    except (LookupError, TypeError):
        return None


def as_text(value: Any) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value != value:
            return ""
        case float() if value.is_integer():  # spreadsheets have no other kind of number
            return str(int(value))
        case bytes():
            return value.decode()
        case list():
            return "\n".join(map(as_text, value))
    return str(value)


class Flattened(dict[str, Any]):
    original: Mapping[str, Any]  # which `predict` gives back


def flattened(record: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Name a nested value by its path, as in `review.text`."""
    flat = Flattened()
    flat.original = record
    for name, value in record.items():
        if isinstance(value, Mapping):
            flat |= flattened(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat
