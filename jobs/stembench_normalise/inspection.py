"""Looks at a file without preparing it: for planning, and for `stembench inspect`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from stembench.errors import BadInput, unknown
from stembench.inputs import InputFile
from stembench.labels import class_names, class_of, merged_spellings
from stembench.sources import Dataset, Source
from stembench_normalise.reading.cells import Reading, Row
from stembench_normalise.reading.rows import all_rows
from stembench_normalise.reading.settle import at, settle

SAMPLE = 5


def _rows(readings: Mapping[str, Reading]) -> Iterator[Row]:
    return all_rows((at(location), own) for location, own in readings.items())


def check_label(files: list[InputFile], label: str) -> None:
    """Check that some row has this label. Reading stops at the first that does."""
    seen: set[str] = set()
    for row in _rows({file.location: file.reading for file in files}):
        seen.update(map(class_of, row.labels or ()))
        if class_of(label) in seen:
            return
    raise BadInput(f"{files[0].location}: positive: {unknown('label', label, sorted(seen)[:50])}")


def inspect(locations: list[str], dataset: Dataset) -> dict[str, Any]:
    why_no_label = None
    try:
        readings = settle({"rows": locations}, dataset)["rows"]
    except BadInput as error:
        if dataset.label is not None:
            raise
        why_no_label = str(error)
        corpus = Source.model_validate(dataset.model_dump(include=set(Source.model_fields)))
        readings = settle({"rows": locations}, corpus)["rows"]

    spellings: Counter[str] = Counter()
    label_sets: Counter[frozenset[str] | None] = Counter()
    sides: Counter[str] = Counter()
    sample: list[str] = []
    for row in _rows(readings):
        spellings.update(row.labels or ())
        label_sets[None if row.labels is None else frozenset(map(class_of, row.labels))] += 1
        sides[row.split] += 1
        if len(sample) < SAMPLE:
            sample.append(row.text)

    names = class_names(spellings)
    labels: Counter[str] = Counter()
    for classes, count in label_sets.items():
        labels.update({names[name]: count for name in sorted(classes or ())})
    first = next(iter(readings.values()))
    first = next(iter(first.get("members", {}).values()), first)
    return {
        "rows": label_sets.total(),
        "text": first["text"],
        "label": first["label"],
        "labels": dict(labels.most_common()),
        "merged": merged_spellings(spellings),
        "split": {side: count for side, count in sides.items() if side},
        "sample": sample,
        "no_label": label_sets[None] + label_sets[frozenset()],
        "multi_label": any(len(classes) != 1 for classes in label_sets if classes is not None),
        "read_as": _described(first),
        "why_no_label": why_no_label,
    }


def _described(reading: Reading) -> str:
    if "pair" in reading:
        return "a text on each line, and its label on the same line of another file"
    if "named" in reading:
        return "a text on each line, and a file for each class"
    if "verdict_index" in reading:
        return (
            f"Prodigy's export, with labels where the answer is {' or '.join(reading['verdicts'])}"
        )
    if "label_studio" in reading:
        return "Label Studio's export"
    kind = {
        "table": f"a table with {reading.get('separator', ',')!r} between its columns",
        "sheet": "a spreadsheet",
        "json": "JSON",
        "parquet": "Parquet",
        "arff": "ARFF",
        "spaced": "a label and a text on each line, with a space between them",
        "fasttext": "fastText lines",
        "lines": "a text on each line",
        "document": "a text in each file, and a folder for each class",
    }[reading["format"]]
    if reading["format"] not in ("table", "sheet"):
        return kind
    has_header = reading.get("header", True)
    titles = reading.get("skip", 1) - has_header
    above = f", below {titles} more line{'s' * (titles > 1)}" if titles else ""
    return f"{kind}, with {'a' if has_header else 'no'} header{above}"
