"""stembench inspect"""

import json
from pathlib import Path
from typing import Any

import click

from stembench.cli import common

MOST_LABELS_SHOWN = 30


@click.command()
@click.argument("file")
@common.reading_options
@common.json_option
def inspect(file: str, as_json: bool, **reading: Any) -> None:
    """Show how a file is read."""
    from stembench import inputs, specs
    from stembench.sources import Dataset
    from stembench.study_file import parse_source

    dataset = parse_source(Dataset, {"path": file, **reading})
    locations = [found.location for found in inputs.find(file, Path())]
    seen = specs.service("inspect")(locations, dataset)
    if why := seen.pop("why_no_label"):
        click.echo(f"This can be a corpus, but not yet a dataset. {why}", err=True)
    if as_json:
        # With several labels, the rows that have none do not follow from the other counts.
        keys = ["rows", "text", "label", "labels", "sample", *["no_label"] * seen["multi_label"]]
        keys += [key for key in ("merged", "split") if seen[key]]
        click.echo(json.dumps({key: seen[key] for key in keys}, indent=2))
        return
    # repr() keeps a file's control characters away from the terminal.
    click.echo(f"Read as {seen['read_as']}.")
    click.echo(f"Rows:  {seen['rows']:,}")
    if seen["text"] is not None:
        click.echo(f"Text:  {seen['text']!r}")
    if seen["labels"]:
        column = repr(seen["label"]) if seen["label"] else ""
        click.echo(f"Label: {column}{' (a text may have several)' * seen['multi_label']}".rstrip())
    for name, rows in list(seen["labels"].items())[:MOST_LABELS_SHOWN]:
        others = ", ".join(f"{n:,} as {one!r}" for one, n in seen["merged"].get(name, {}).items())
        click.echo(f"  {rows:9,}  {name!r}" + f" ({others})" * bool(others))
    if len(seen["labels"]) > MOST_LABELS_SHOWN:
        click.echo(f"  and {len(seen['labels']) - MOST_LABELS_SHOWN:,} more")
    if seen["labels"] and seen["no_label"]:
        click.echo(f"  {seen['no_label']:9,}  with no label")
    if seen["split"]:
        click.echo("Split: " + ", ".join(f"{n:,} {side}" for side, n in seen["split"].items()))
    click.echo("First texts:")
    for sample in seen["sample"]:
        click.echo(f"  {sample[:90]!r}{'…' * (len(sample) > 90)}")
