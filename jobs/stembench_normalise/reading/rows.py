"""Reads a file's rows, in the way that planning settled on."""

from collections.abc import Iterable, Iterator
from itertools import islice

from stembench.errors import BadInput
from stembench_normalise.reading import formats, ragged
from stembench_normalise.reading.annotations import answered
from stembench_normalise.reading.arff import arff_records
from stembench_normalise.reading.cells import (
    Key,
    Line,
    Reading,
    Record,
    Row,
    as_text,
    cell,
    keys_in,
)
from stembench_normalise.reading.decoding import LONGEST_FIELD, text_lines
from stembench_normalise.reading.files import File, members
from stembench_normalise.reading.json_records import json_records
from stembench_normalise.reading.label_cells import check_not_joined, label_reader
from stembench_normalise.reading.lines import spaced_records
from stembench_normalise.reading.pairs import Half, half_of_pair, joined

ROLES = ("text", "label", "split", "group")


def all_rows(files: Iterable[tuple[File, Reading]]) -> Iterator[Row]:
    """The rows of several files, of which some may hold the labels of others."""
    waiting: dict[int, Half] = {}
    for file, reading in files:
        if "pair" not in reading:
            yield from rows(file, reading)
        elif reading["pair"] in waiting:
            yield from joined(waiting.pop(reading["pair"]), half_of_pair(file, reading))
        else:
            waiting[reading["pair"]] = half_of_pair(file, reading)


def rows(file: File, reading: Reading) -> Iterator[Row]:
    encoding = reading.get("encoding")
    match reading["format"]:
        case "zip":
            with members(file) as inside:
                yield from all_rows((inside[name], own) for name, own in reading["members"].items())
        case "document":
            text = "".join(_up_to_the_limit(file, text_lines(file, encoding)))
            yield Row(text.strip(), **reading["folders"])
        case "lines":
            plain, named = formats.plain_rows(file, encoding), reading.get("named")
            yield from (Row(row.text, **named) for row in plain) if named else plain
        case "labels":  # of another file's texts
            return
        case "fasttext":
            yield from formats.fasttext_rows(file, encoding)
        case _:
            yield from (row for row, _ in picked(file, reading))


def records(file: File, reading: Reading, keys: list[Key]) -> Iterator[Line]:
    """All of a file that is not delimited. A format's library loads only if it is needed."""
    if reading["format"] == "json":
        lines = json_records(file, reading.get("encoding"))
        return map(answered, lines) if reading.get("label_studio") else lines
    if reading["format"] == "arff":
        return arff_records(file, reading.get("encoding"))
    if reading["format"] == "spaced":
        return spaced_records(file, reading)
    if reading["format"] == "sheet":
        from stembench_normalise.reading.sheets import sheet_rows

        return sheet_rows(file, reading.get("sheet"))
    from stembench_normalise.reading.parquet import parquet_records

    return parquet_records(file, keys)


def picked(file: File, reading: Reading) -> Iterator[tuple[Row, Record]]:
    """Each row of a file that has columns, with the record that it was picked from."""
    keys = {role: keys_in(reading.get(f"{role}_index")) for role in ROLES}
    if reading["format"] == "table":
        lines = ragged.table(text_lines(file, reading.get("encoding")), file.name, reading)
    else:
        used = [key for role in ROLES for key in keys[role]]
        used += keys_in(reading.get("verdict_index"))
        lines = records(file, reading, [] if "columns" in reading else used)
    top = list(islice(lines, reading.get("skip", 1)))
    header = _bare(top[-1].record) if top and reading.get("header", True) else None
    label_of, labels = label_reader(reading), set[str]()

    for number, record in lines:
        if header and _bare(record) == header:  # files that were joined end to end repeat it
            continue
        try:
            text, split, group = (
                "\n".join(filter(None, (as_text(cell(record, key)) for key in keys[role])))
                for role in ("text", "split", "group")
            )
            row = Row(text, label_of(record), split, group)
        except ValueError as error:
            place = "line" if reading["format"] in ("table", "arff", "spaced") else "row"
            raise BadInput(f"{file.name}, {place} {number}: {error}. Mend it.") from None
        if len(text) > LONGEST_FIELD:
            raise _too_long(f"{file.name}, row {number}")
        if isinstance(row.label, str):
            labels.add(row.label.strip())
        yield Row._make(map(_encodable, row)) if reading["format"] == "json" else row, record
    if "label_separator" not in reading:
        check_not_joined(labels, file.name)


def _bare(record: Record) -> list[str]:
    return [as_text(value).strip(' "\ufeff') for value in record]


def _encodable(value: str | tuple[str, ...]) -> str | tuple[str, ...]:
    """JSON can hold half of an emoji, as cut tweets do, and no file that we write can."""
    if isinstance(value, tuple):
        return tuple(str(_encodable(item)) for item in value)
    return value if value.isascii() else value.encode(errors="replace").decode()


def _up_to_the_limit(file: File, lines: Iterator[str]) -> Iterator[str]:
    size = 0
    for line in lines:
        if (size := size + len(line)) > LONGEST_FIELD:
            raise _too_long(file.name)
        yield line


def _too_long(place: str) -> BadInput:
    return BadInput(f"{place}: the text has over {LONGEST_FIELD:,} characters. Split it.")
