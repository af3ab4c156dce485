"""Joins a file of texts to its file of labels, line for line."""

from collections.abc import Iterator
from typing import NamedTuple

from stembench.errors import BadInput
from stembench_normalise.reading.cells import Reading, Row
from stembench_normalise.reading.columns import USUAL_NAMES
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.files import File
from stembench_normalise.reading.label_cells import check_not_joined, label_reader


class Half(NamedTuple):
    name: str
    reading: Reading
    lines: list[str]


def half_of_pair(file: File, reading: Reading) -> Half:
    """It is read at once: a task has only one of its files from S3 at a time."""
    lines = [line.rstrip("\r\n") for line in text_lines(file, reading.get("encoding"))]
    return Half(file.name, reading, lines)


def joined(one: Half, other: Half) -> Iterator[Row]:
    texts, labels = (other, one) if one.reading["format"] == "labels" else (one, other)
    if len(texts.lines) != len(labels.lines):
        for lines in (texts.lines, labels.lines):
            while lines and not lines[-1].strip():
                lines.pop()
    if len(texts.lines) != len(labels.lines):
        raise BadInput(
            f"{texts.name}: it has {len(texts.lines):,} lines, and {labels.name} has "
            f"{len(labels.lines):,}. Give each text one line, and its label the same line."
        )
    if "label_separator" not in labels.reading:
        check_not_joined(set(map(str.strip, labels.lines)), labels.name)
    label_of, named = label_reader(labels.reading), texts.reading.get("named", {})
    for place, (text, label) in enumerate(zip(texts.lines, labels.lines, strict=True)):
        is_header = not place and label.casefold() in USUAL_NAMES["label"] and " " not in text
        if (text + label).strip() and not is_header:
            yield Row(text, label_of([label]), **named)
