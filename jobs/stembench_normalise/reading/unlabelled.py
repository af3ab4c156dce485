"""Reads a file that is to be labelled: every row, with its text and its own values to give back."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

from stembench.errors import BadInput
from stembench.pipeline import Description
from stembench.sources import Unlabelled
from stembench_normalise.reading import ragged
from stembench_normalise.reading.cells import (
    FIRST_ROWS,
    Flattened,
    Reading,
    Record,
    Row,
    as_text,
    cell,
    keys_in,
)
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.files import File, members
from stembench_normalise.reading.formats import by_name, format_of
from stembench_normalise.reading.header import Top, check_top
from stembench_normalise.reading.rows import picked, records, rows
from stembench_normalise.reading.settle import at, settle

Values = list[tuple[str, Any]]  # by the names of their columns, which need not differ
Entry = tuple[str, Values]  # a text, and its row


def read_unlabelled(
    locations: list[str], source: Unlabelled, study: Description, tell: Callable[[str], None]
) -> Iterator[Entry]:
    readings = _settle(locations, source, study.text_columns)
    if columns := next(iter(readings.values()))["text"]:
        tell(f"Texts from {columns!r}.")
    several = len(readings) > 1 or "members" in readings.get(locations[0], {})
    for file, reading in _unzipped(readings):
        if reading["format"] in ("lines", "fasttext"):
            yield from _lines(file, reading, whole=study.text_per_file and several)
        elif reading["format"] in ("table", "sheet") or _has_places(reading):
            yield from _table(file, reading, source, study.text_columns)
        else:
            for row, record in picked(file, reading):
                yield row.text, _named(record, [])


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
        described = source.text or source.separator or source.header is not None
        if described or not all(_may_be_lines(at(one), source) for one in locations):
            raise
    lines = {"format": "lines", "text": None, "encoding": source.encoding}
    return dict.fromkeys(locations, lines)


def _may_be_lines(file: File, source: Unlabelled) -> bool:
    return by_name(file) == "lines" and format_of(file, source.encoding) != "json"


def _unzipped(readings: dict[str, Reading]) -> Iterator[tuple[File, Reading]]:
    for location, reading in readings.items():
        if reading["format"] != "zip":
            yield at(location), reading
            continue
        with members(at(location)) as inside:
            yield from ((inside[name], own) for name, own in reading["members"].items())


def _has_places(reading: Reading) -> bool:
    return any(isinstance(key, int) for key in keys_in(reading.get("text_index")))


def _lines(file: File, reading: Reading, whole: bool) -> Iterator[Entry]:
    """Blank lines too, so that the output's rows match the input's."""
    lines = (line.rstrip("\r\n") for line in text_lines(file, reading.get("encoding")))
    if reading["format"] == "fasttext":
        filled = rows(file, reading)
        for row in (next(filled) if line.strip() else Row(line) for line in lines):
            yield row.text, [("label", "|".join(row.labels or ())), ("text", row.text)]
    elif whole:
        [row] = rows(file, reading | {"format": "document", "folders": {}})
        yield row.text, [("file", file.name), ("text", row.text)]
    else:
        yield from ((line, [("text", line)]) for line in lines)


def _table(file: File, reading: Reading, source: Unlabelled, usual: list[str]) -> Iterator[Entry]:
    """All that is below the header, even a blank row or one that repeats it."""
    every = list(_records(file, reading))
    texts = ((place, list(map(as_text, record))) for place, record in enumerate(every))
    sample = dict(islice(((n, row) for n, row in texts if any(map(str.strip, row))), FIRST_ROWS))
    skip, first_rows = reading.get("skip", 1), list(sample.values())
    top = Top(skip, first_rows[skip - 1 : skip] if reading.get("header", True) else [])

    given = _names(source.columns("text"))
    if source.header is None:
        wanted = given | _names(usual)
        if skip > 1 and wanted & _names(first_rows[skip - 2]):  # a second line may be a row
            yield from _table(file, reading | {"skip": skip - 1}, source, usual)
            return
        if not (given and top.headers and skip == 1):
            check_top(first_rows, top, wanted, file.name)

    names = reading["columns"]
    if top.headers and len(top.headers[0]) == len(names) and (skip == 1 or source.header):
        [names] = top.headers  # to the letter
    for record in every[list(sample)[skip - 1] + 1 if skip else 0 :]:
        parts = (as_text(cell(record, key)) for key in keys_in(reading["text_index"]))
        yield "\n".join(filter(None, parts)), _named(record, names)


def _names(columns: list[str]) -> set[str]:
    names = {name.strip() for name in ",".join(columns).casefold().split(",")}
    return {name for name in names if name and not name.isdecimal()}


def _records(file: File, reading: Reading) -> Iterator[Record]:
    if reading["format"] == "table":
        lines = ragged.table(text_lines(file, reading.get("encoding")), file.name, reading)
    elif reading["format"] == "sheet":
        from stembench_normalise.reading.sheets import sheet_rows

        lines = sheet_rows(file, reading.get("sheet"), verbatim=True)
    else:
        lines = records(file, reading, [])
    return (line.record for line in lines)


def _named(record: Record, names: list[str]) -> Values:
    if isinstance(record, Mapping):
        return list((record.original if isinstance(record, Flattened) else record).items())
    pairs = enumerate(zip_longest(names, record), 1)
    return [(str(number) if name is None else name, value) for number, (name, value) in pairs]
