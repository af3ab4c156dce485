"""Reads a file that is to be labelled: its texts, and all its columns to give back."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from typing import Any

from stembench.errors import BadInput
from stembench.pipeline import Description
from stembench.sources import Unlabelled
from stembench_normalise.reading.cells import Reading, cell
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.files import File, members
from stembench_normalise.reading.formats import by_name
from stembench_normalise.reading.rows import picked, rows
from stembench_normalise.reading.settle import at, settle

Entry = tuple[str, dict[str, Any]]  # a text, and its row by column


def read_unlabelled(
    locations: list[str], source: Unlabelled, study: Description, tell: Callable[[str], None]
) -> Iterator[Entry]:
    readings = _settle(locations, source, study.text_columns)
    if columns := next(iter(readings.values()))["text"]:
        tell(f"Texts from {columns!r}.")
    several = len(readings) > 1 or "members" in readings.get(locations[0], {})
    for location, reading in readings.items():
        yield from _entries(at(location), reading, study.text_per_file and several)


def _settle(locations: list[str], source: Unlabelled, usual: list[str]) -> dict[str, Reading]:
    """With no column named, try the study's, then the plain choice, then whole lines."""
    if usual and not source.text:
        with suppress(BadInput):
            readings = settle({"rows": locations}, source.model_copy(update={"text": usual}))[
                "rows"
            ]
            # A number means the same column only in another file with no header.
            by_number = usual[0].split(",")[0].isdecimal()
            if not by_number or not any(one.get("header", True) for one in readings.values()):
                return readings
    try:
        return settle({"rows": locations}, source)["rows"]
    except BadInput:
        if source.text or any(by_name(at(location)) != "lines" for location in locations):
            raise
    lines = {"format": "lines", "text": None, "encoding": source.encoding}
    return dict.fromkeys(locations, lines)


def _entries(file: File, reading: Reading, whole: bool) -> Iterator[Entry]:
    match reading["format"]:
        case "zip":
            with members(file) as inside:
                for name, own in reading["members"].items():
                    yield from _entries(inside[name], own, whole)
        case "lines" if whole:
            [row] = rows(file, reading | {"format": "document", "folders": {}})
            yield row.text, {"file": file.name, "text": row.text}
        case "lines":  # blank ones too, so that the output's rows match the input's
            for line in text_lines(file, reading.get("encoding")):
                yield line.rstrip("\r\n"), {"text": line.rstrip("\r\n")}
        case "fasttext":
            for row in rows(file, reading):
                yield row.text, {"label": "|".join(row.labels or ()), "text": row.text}
        case _:
            names = _distinct(reading["columns"])
            for row, record in picked(file, reading):
                if isinstance(record, Mapping):
                    yield row.text, dict(record)
                else:
                    yield row.text, {name: cell(record, n) for n, name in enumerate(names)}


def _distinct(names: list[str]) -> list[str]:
    found: list[str] = []
    for name in names:
        choices = (f"{name}.{number}" if number else name for number in count())
        found.append(next(choice for choice in choices if choice not in found))
    return found
