"""JSON Lines, and JSON in the shapes that people and pandas write."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from stembench.errors import BadInput
from stembench_normalise.reading.cells import Line, Record, flattened
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.files import File
from stembench_normalise.reading.sides import SPLIT_COLUMN, side_of

LARGEST_DOCUMENT = 1 << 30  # characters; a document is read whole, and JSON Lines are not
DEEPEST = 100  # lists and objects, one within another


def json_records(file: File, encoding: str | None) -> Iterator[Line]:
    lines = enumerate(text_lines(file, encoding, LARGEST_DOCUMENT), 1)
    filled = ((number, line) for number, line in lines if line.strip())
    top = list(islice(filled, 2))
    if not top:
        return
    first = top[0][1]
    if (len(top) > 1 or (file.suffix != ".json" and first.startswith("{"))) and is_json(first):
        for number, line in chain(top, filled):
            yield Line(number, _record(_parse(line, file, number)))
        return
    values = _rows_of(
        _parse(_whole(text_lines(file, encoding, LARGEST_DOCUMENT), file), file), file
    )
    yield from (Line(number, _record(value)) for number, value in enumerate(values, 1))


def is_json(line: str) -> bool:
    try:
        json.loads(line, strict=False)
    except RecursionError:  # reading it will name the limit
        return True
    except ValueError:
        return False
    return True


def _whole(lines: Iterable[str], file: File) -> str:
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line)) > LARGEST_DOCUMENT:
            raise BadInput(
                f"{file.name}: it has over {LARGEST_DOCUMENT:,} characters. Use JSON Lines."
            )
    return "".join(kept)


def _parse(text: str, file: File, line: int | None = None) -> Any:
    try:
        value = json.loads(text, strict=False)  # which lets a text hold a real tab
        if text.count("[") + text.count("{") <= DEEPEST or not _is_too_deep(value):
            return value
    except RecursionError:
        pass
    except ValueError as error:
        line, cause = line or getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise BadInput(f"{file.name}, line {line}: this is not valid JSON: {cause}.") from None
    place = f"{file.name}, line {line}" if line else file.name
    raise BadInput(f"{place}: its lists and objects nest over {DEEPEST} deep. Flatten them.")


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, list | dict) else []
    for _ in range(DEEPEST):
        inside = chain.from_iterable(one.values() if type(one) is dict else one for one in level)
        level = [one for one in inside if type(one) in (list, dict)]
    return bool(level)


def _record(value: Any) -> Record:
    if isinstance(value, dict):
        return flattened(value)
    return value if isinstance(value, list) else {"text": value}


def _rows_of(document: Any, file: File) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    parts = list(document.values())
    match document:
        case {"columns": [*names], "data": [*data]} if all(isinstance(row, list) for row in data):
            if len(set(map(str, names))) < len(names):  # an object would keep only the last
                return [names, *data]
            return [dict(zip(map(str, names), row, strict=False)) for row in data]

    if sides := _sides(document):
        return [
            _named(row) | {SPLIT_COLUMN: side_of(key)}
            for key in sides
            for row in _rows_of(document[key], file)
        ]
    tables = [name for name, part in document.items() if _is_list_of_objects(part)]
    if len(tables) == 1:
        return list(document[tables[0]])
    if all(map(_is_object_of_lists, parts)):
        tables = list(document)
    if tables:
        raise BadInput(
            f"{file.name}: it holds several tables ({', '.join(map(repr, tables))}). "
            "Save each in a file of its own."
        )
    if _is_object_of_lists(document):
        if len(set(map(len, parts))) > 1:
            raise BadInput(f"{file.name}: its lists differ in length, so they are not columns.")
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        if len(parts) >= len(parts[0]) and not next(iter(parts[0]), "").isdecimal():
            return parts  # rows, by their ids
        ids = dict.fromkeys(chain(*parts))
        return [{name: column.get(row) for name, column in document.items()} for row in ids]
    return [document]


def _sides(document: dict[str, Any]) -> list[str]:
    """The keys of an object that holds a table for each side of a split."""
    tables = [key for key, part in document.items() if _is_table(part)]
    sides = [key for key in tables if side_of(key)]
    return sides if len(set(map(side_of, sides))) > 1 and sides == tables else []


def _is_table(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and all(isinstance(row, list | dict) for row in value)
    return _is_object_of_lists(value)


def _named(row: Any) -> dict[str, Any]:
    return row if isinstance(row, dict) else {str(n): value for n, value in enumerate(row, 1)}


def _is_object_of_lists(value: Any) -> bool:
    parts = list(value.values()) if isinstance(value, dict) else []
    return bool(parts) and all(isinstance(part, list) for part in parts)


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(one, dict) for one in value)
