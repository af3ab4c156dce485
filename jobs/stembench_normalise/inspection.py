"""Looks at a file without preparing it: for planning, and for `stembench inspect`."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

from stembench.errors import BadInput, unknown
from stembench.inputs import InputFile, open_stream
from stembench.labels import class_names, class_of
from stembench_normalise import reader
from stembench_normalise.columns import Columns

FIRST_ROWS = 200
SAMPLE = 5


Reading = dict[str, Any]


def check_input(
    locations: list[str], text: str | None, label: str | None, labelled: bool
) -> dict[str, Reading]:
    """Check each file's first rows, and return how to read those that have any."""
    readings = {}
    for location in locations:
        with open_stream(location) as stream:
            if reader.format_of(location) == "lines":
                reading = _check_lines(stream, location, labelled)
            else:
                reading = _check_table(stream, location, text, label, labelled)
        if reading:
            readings[location] = reading
            # The first file settles the columns, so that no other is read from different ones.
            text, label = text or reading["text"], label or reading["label"]
    if not readings:
        raise BadInput(f"{locations[0]}: the file is empty, or has only a header.")
    return readings


def _check_lines(stream: BinaryIO, location: str, labelled: bool) -> Reading | None:
    reading = {"format": "lines", "text": None, "label": None}
    rows = list(islice(reader.rows(stream, location, reading), FIRST_ROWS))
    if rows and (labelled or all("\t" in row.text.strip() for row in rows)):
        problem = "a plain-text file has no labels" if labelled else "its lines have columns"
        raise BadInput(
            f"{location}: {problem}. Use a .csv or .tsv file whose first line names the columns."
        )
    return reading if rows else None


def _check_table(
    stream: BinaryIO, location: str, text: str | None, label: str | None, labelled: bool
) -> Reading | None:
    lines = [line.fields for line in islice(reader.table(stream, location), FIRST_ROWS)]
    if len(lines) < 2:
        return None
    columns = Columns(location, lines[0], lines[1:])
    if text is None or text.isdecimal():
        columns.check_header()
    text_index = columns.text(text)
    label_index = columns.label(label, text_index) if labelled else None
    return {
        "format": "table",
        "text": columns.names[text_index],
        "text_index": text_index,
        "label": None if label_index is None else columns.names[label_index],
        "label_index": label_index,
    }


def _rows(location: str, reading: Reading) -> Iterator[reader.Row]:
    with open_stream(location) as stream:
        yield from reader.rows(stream, location, reading)


def check_label(files: list[InputFile], label: str) -> None:
    """Check that some row has this label. Reading stops at the first that does."""
    seen = set()
    for file in files:
        for row in _rows(file.location, file.reading):
            if class_of(row.label) == class_of(label):
                return
            seen.add(class_of(row.label))
    raise BadInput(f"{files[0].location}: positive: {unknown('label', label, sorted(seen)[:50])}")


def inspect(locations: list[str], text: str | None, label: str | None) -> dict[str, Any]:
    why_no_label = None
    try:
        readings = check_input(locations, text, label, labelled=True)
    except BadInput as error:
        if label is not None:
            raise
        why_no_label = str(error)
        readings = check_input(locations, text, None, labelled=False)  # it may be a corpus

    spellings: Counter[str] = Counter()
    sample: list[str] = []
    for location, reading in readings.items():
        for row in _rows(location, reading):
            spellings[row.label] += 1
            if len(sample) < SAMPLE:
                sample.append(row.text)

    names = class_names(spellings)
    labels: Counter[str] = Counter()
    for spelling, rows in spellings.items():
        if class_of(spelling):
            labels[names[class_of(spelling)]] += rows
    return {
        "rows": spellings.total(),
        "text": reading["text"],
        "label": reading["label"],
        "labels": dict(labels.most_common()),
        "sample": sample,
        "why_no_label": why_no_label,
    }
