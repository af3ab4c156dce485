"""stembench predict"""

import csv
import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from stembench.cli import common
from stembench.errors import BadInput

Row = dict[str, Any]

# What a spreadsheet would run. A tweet's "@name" and a number's sign are not, so they stay.
_FORMULA = re.compile(r"\s*(=|[-+@](.*?[\w)]\(|.*?\|.*!))", re.DOTALL)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("file", default="-")
@common.source_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, not CSV.")
def predict(folder: Path, file: str, as_json: bool, **reading: Any) -> None:
    """Label a file, or standard input, with an exported pipeline."""
    from pydantic_core import to_json

    from stembench import inputs, specs
    from stembench.pipeline import load
    from stembench.sources import Unlabelled
    from stembench.study_file import parse_source

    pipeline = load(folder)
    with _as_a_file(file) as path:
        if path is None:
            return
        source = parse_source(Unlabelled, {"path": path, **reading})
        locations = [found.location for found in inputs.find(path, Path())]
        read = specs.service("read-unlabelled")
        entries = list(read(locations, source, pipeline.description, common.tell))

    scores = pipeline.scores([text for text, _ in entries])
    columns = list(dict.fromkeys(name for _, row in entries for name in row))
    added = ["predicted", *(f"score_{name}" for name in pipeline.classes)]
    while not set(added).isdisjoint(columns):  # as in a file that was labelled before
        added = [f"new_{name}" for name in added]
    rows = (
        row | dict(zip(added, [label, *(round(float(one), 6) for one in own)], strict=True))
        for (_, row), label, own in zip(entries, pipeline.labels(scores), scores, strict=True)
    )
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    if as_json:
        sys.stdout.writelines(
            to_json(row, inf_nan_mode="null", fallback=str).decode() + "\n" for row in rows
        )
    else:
        _write_csv(rows, columns + added, several=added[0])


@contextmanager
def _as_a_file(file: str) -> Iterator[str | None]:
    """Standard input is read as a text file is. If it is empty, there is nothing to label."""
    if file != "-":
        yield file
        return
    with TemporaryDirectory(prefix="stembench-") as scratch:
        path, content = Path(scratch, "standard input"), sys.stdin.buffer.read()
        path.write_bytes(content)
        try:
            yield str(path) if content.strip() else None
        except BadInput as error:
            raise BadInput(str(error).replace(f"{scratch}/", "")) from None


def _write_csv(rows: Iterator[Row], columns: list[str], several: str) -> None:
    def cell(name: str, value: Any) -> Any:
        if isinstance(value, list):
            value = "|".join(value) if name == several else json.dumps(value, default=str)
        return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value

    writer = csv.writer(sys.stdout)
    writer.writerow(cell("", name) for name in columns)
    writer.writerows([cell(name, row.get(name)) for name in columns] for row in rows)
