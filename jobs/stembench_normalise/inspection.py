"""Looks at a file without preparing it: for planning, and for `stembench inspect`."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from stembench.errors import BadInput, unknown
from stembench.inputs import InputFile, open_stream
from stembench.labels import class_names, class_of
from stembench_normalise import reader
from stembench_normalise.columns import Columns

FIRST_ROWS = 200
SAMPLE = 5


def check_input(
    location: str, text: str | None, label: str | None, labelled: bool
) -> dict[str, Any]:
    """Check a file's first rows, and return how to read it."""
    with open_stream(location) as stream:
        if reader.format_of(location) == "lines":
            reading = {"format": "lines", "text": None, "label": None}
            if not list(islice(reader.rows(stream, location, reading), FIRST_ROWS)):
                raise BadInput(f"{location}: the file is empty.")
            if labelled:
                raise BadInput(
                    f"{location}: a plain-text file has no labels. "
                    "Use a .csv or .tsv file whose first line names the columns."
                )
            return reading
        lines = [line.fields for line in islice(reader.table(stream, location), FIRST_ROWS)]
    if len(lines) < 2:
        raise BadInput(f"{location}: the file is empty{' below its header' * len(lines)}.")

    columns = Columns(location, lines[0], lines[1:])
    text_index = columns.text(text)
    if text is None or text.isdecimal():
        columns.check_header(text_index)
    label_index = columns.label(label, text_index) if labelled else None
    return {
        "format": "table",
        "text": columns.names[text_index],
        "text_index": text_index,
        "label": None if label_index is None else columns.names[label_index],
        "label_index": label_index,
    }


def _rows(location: str, reading: dict[str, Any]) -> Iterator[reader.Row]:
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
    spellings: Counter[str] = Counter()
    sample: list[str] = []
    for location in locations:
        try:
            reading = check_input(location, text, label, labelled=True)
        except BadInput as error:
            reading = check_input(location, text, None, labelled=False)  # it may be a corpus
            if label is not None:
                raise error from None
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
    }
