"""stembench predict"""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from stembench.cli import common
from stembench.errors import BadInput


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("file", default="-")
@common.source_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, not CSV.")
def predict(folder: Path, file: str, as_json: bool, **reading: Any) -> None:
    """Label a file, or standard input, with an exported pipeline."""
    from stembench import inputs, specs
    from stembench.labelled_rows import unused, write_csv, write_json
    from stembench.pipeline import load
    from stembench.sources import Unlabelled
    from stembench.study_file import parse_source

    with warnings.catch_warnings(record=True) as notices:
        pipeline = load(folder)
    for notice in notices:
        common.tell(str(notice.message))
    with _as_a_file(file) as path:
        if path is None:
            return
        source = parse_source(Unlabelled, {"path": path, **reading})
        locations = [found.location for found in inputs.find(path, Path())]
        read = specs.service("read-unlabelled")
        entries = list(read(locations, source, pipeline.description, common.tell))

    scores = pipeline.scores([text for text, _ in entries])
    rows = [row for _, row in entries]
    added = unused(["predicted", *(f"score_{name}" for name in pipeline.classes)], rows)
    for row, label, own in zip(rows, pipeline.labels(scores), scores, strict=True):
        predicted = label if as_json or isinstance(label, str) else "|".join(label)
        row += zip(added, [predicted, *(round(float(one), 6) for one in own)], strict=True)
    assert isinstance(sys.stdout, io.TextIOWrapper)
    # Half an emoji, which JSON can hold and UTF-8 cannot, goes out as the escape that it came as.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    if as_json:
        write_json(rows, sys.stdout)
    else:
        write_csv(rows, added, sys.stdout)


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
            yield str(path) if content else None
        except BadInput as error:
            raise BadInput(str(error).replace(f"{scratch}/", "")) from None
