"""Weka's ARFF files, dense or sparse."""

import re
from collections.abc import Iterator

from stembench.errors import BadInput
from stembench_normalise.reading.cells import Line
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.files import File

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = re.compile(rf"""{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def arff_records(file: File, encoding: str | None) -> Iterator[Line]:
    defaults: dict[str, str | None] = {}  # what a sparse row means by leaving a value out
    in_data = False
    for number, line in enumerate(text_lines(file, encoding), 1):
        values = [value for value in _VALUE.findall(line) if value[0] != "%"]
        if not values:
            continue
        if in_data:
            try:
                yield Line(number, _record(values, defaults))
            except (ValueError, LookupError):
                raise BadInput(
                    f"{file.name}, line {number}: it does not fit the {len(defaults)} attributes. "
                    "Put ' around a text, and write each ' inside it as \\'."
                ) from None
            continue
        match [values[0].casefold(), *map(_unquoted, values[1:])]:
            case ["@attribute", str(name), "{", first, *_]:
                defaults[name] = first
            case ["@attribute", str(name), str(kind), *_]:
                defaults[name] = None if kind.casefold() == "string" else "0"
            case ["@data"]:
                in_data = True
    if not in_data:
        raise BadInput(f"{file.name}: it has no @data line, so it is not ARFF. Mend its name.")


def _record(values: list[str], defaults: dict[str, str | None]) -> dict[str, str | None]:
    if len(values) > 3 and values[-3] == "{" and values[-1] == "}":  # the row's weight
        values = values[:-3]
    if values[0] != "{":
        return dict(zip(defaults, map(_unquoted, values), strict=True))
    names, pairs = list(defaults), zip(values[1:-1:2], values[2:-1:2], strict=True)
    return defaults | {names[int(place)]: _unquoted(value) for place, value in pairs}


def _unquoted(value: str) -> str | None:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), value[1:-1])
    return None if value == "?" else value
