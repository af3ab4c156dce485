"""Streams the rows of a CSV or plain-text file, gzipped or not."""

import csv
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePath
from typing import Any, BinaryIO, NamedTuple

import regex

from stembench.errors import BadInput

LONGEST_FIELD = 1 << 26
SEPARATORS = ",;\t|"

# Bytes that are not UTF-8 arrive as lone surrogates. A NUL is what UTF-16 or a binary file has.
_NOT_TEXT = regex.compile("[\0\udc80-\udcff]")
_LINE_END = regex.compile("[\r\n]")
_HOW_TO_QUOTE = 'Put quotes around the text, and write each quote inside it as "".'


class Line(NamedTuple):
    number: int
    fields: list[str]


class Row(NamedTuple):
    text: str
    label: str


def format_of(location: str) -> str:
    suffix = PurePath(location.lower().removesuffix(".gz")).suffix
    if suffix in (".csv", ".tsv"):
        return "table"
    if suffix in (".txt", ".text", ""):
        return "lines"
    raise BadInput(f"{location}: {suffix} files cannot be read. Use .csv or .txt, gzipped or not.")


def text_lines(stream: BinaryIO, location: str) -> Iterator[str]:
    source: Any = gzip.open(stream) if location.lower().endswith(".gz") else stream  # noqa: SIM115
    # Lines end at \n, \r\n or \r alone; str.splitlines would also cut at U+0085 inside a text.
    text = io.TextIOWrapper(source, encoding="utf-8-sig", errors="surrogateescape", newline="")
    try:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_FIELD + 1), ""), 1):
            if ("\0" in line or not line.isascii()) and _NOT_TEXT.search(line):
                raise BadInput(f"{location}, line {number}: this is not UTF-8. Save it as UTF-8.")
            if len(line) > LONGEST_FIELD:
                raise BadInput(
                    f"{location}, line {number}: it has over {LONGEST_FIELD:,} characters. "
                    "Put one text on each line."
                )
            yield line
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadInput(f"{location}: the gzip data is damaged ({error}). Copy it again.") from None


def table(stream: BinaryIO, location: str) -> Iterator[Line]:
    """Yield a table's header and then its rows, each as wide as the header."""
    lines = text_lines(stream, location)
    top = []
    for line in lines:
        top.append(line)
        if line.strip():
            break
    outside_quotes = regex.sub('"[^"]*"', "", "".join(top[-1:]))
    separator = max(SEPARATORS, key=outside_quotes.count)

    width = 0
    for number, fields in _records(chain(top, lines), separator, location):
        width = width or len(fields)
        if len(fields) < width or any(fields[width:]):
            raise BadInput(
                f"{location}, line {number}: it has {len(fields)} fields and the header has "
                f"{width}. Keep the header on the first line, and quote texts that hold "
                f"{separator!r} or a line break."
            )
        # Many TSV files never quote, so there a text's own quotes could swallow the rows between.
        if separator == "\t" and any("\t" in field and _LINE_END.search(field) for field in fields):
            raise BadInput(
                f"{location}, line {number}: a quote opens here and takes in the next rows. "
                f"{_HOW_TO_QUOTE}"
            )
        yield Line(number, fields[:width])


def _records(lines: Iterable[str], separator: str, location: str) -> Iterator[Line]:
    csv.field_size_limit(LONGEST_FIELD)
    records = csv.reader(lines, delimiter=separator, strict=True)
    number = 1
    try:
        for fields in records:
            if any(map(str.strip, fields)):
                yield Line(number, fields)
            number = records.line_num + 1
    except csv.Error as error:
        raise BadInput(
            f"{location}, line {number}: the quotes do not match ({error}). {_HOW_TO_QUOTE}"
        ) from None


def rows(stream: BinaryIO, location: str, reading: dict[str, Any]) -> Iterator[Row]:
    """Yield a file's rows. `reading` is what inspection.check_input settled on."""
    if reading["format"] == "lines":
        for line in text_lines(stream, location):
            if line.strip():
                yield Row(line.rstrip("\r\n"), "")
        return
    lines = table(stream, location)
    next(lines, None)
    text, label = reading["text_index"], reading["label_index"]
    for _, fields in lines:
        yield Row(fields[text], "" if label is None else fields[label])
