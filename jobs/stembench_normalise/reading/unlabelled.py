"""Reads a file that is to be labelled: its texts, and all its columns to give back."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from typing import Any

from stembench.errors import BadInput
from stembench.sources import Unlabelled
from stembench_normalise.reading.cells import Reading, cell
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.files import File, members
from stembench_normalise.reading.rows import picked, rows
from stembench_normalise.reading.settle import at, settle

Entry = tuple[str, dict[str, Any]]  # a text, and its row by column


def read_unlabelled(locations: list[str], source: Unlabelled, usual: list[str]) -> Iterator[Entry]:
    """`usual` are the columns to read if the source names none, and the files have them."""
    readings = None
    if not source.text and any(not name.isdecimal() for name in usual):
        with suppress(BadInput):
            readings = settle({"rows": locations}, source.model_copy(update={"text": usual}))
    for location, reading in (readings or settle({"rows": locations}, source))["rows"].items():
        yield from _entries(at(location), reading)


def _entries(file: File, reading: Reading) -> Iterator[Entry]:
    match reading["format"]:
        case "zip":
            with members(file) as inside:
                for name, own in reading["members"].items():
                    yield from _entries(inside[name], own)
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
