"""stembench inspect"""

import json
from pathlib import Path

import click

from stembench.cli import common

MOST_LABELS_SHOWN = 30


@click.command()
@click.argument("file")
@common.text_option
@common.label_option
@common.json_option
def inspect(file: str, text: str | None, label: str | None, as_json: bool) -> None:
    """Show how a file is read."""
    from stembench import inputs, specs

    locations = [found.location for found in inputs.find(file, Path())]
    seen = specs.service("inspect")(locations, text, label)
    if why := seen.pop("why_no_label"):
        click.echo(f"This can be a corpus, but not yet a dataset. {why}", err=True)
    if as_json:
        click.echo(json.dumps(seen, indent=2))
        return
    # repr() keeps a file's control characters away from the terminal.
    click.echo(f"Rows:  {seen['rows']:,}")
    click.echo(f"Text:  {'each line' if seen['text'] is None else repr(seen['text'])}")
    click.echo(f"Label: {'none' if seen['label'] is None else repr(seen['label'])}")
    for name, rows in list(seen["labels"].items())[:MOST_LABELS_SHOWN]:
        click.echo(f"  {rows:9,}  {name!r}")
    if len(seen["labels"]) > MOST_LABELS_SHOWN:
        click.echo(f"  and {len(seen['labels']) - MOST_LABELS_SHOWN:,} more")
    click.echo("First texts:")
    for sample in seen["sample"]:
        click.echo(f"  {sample[:90]!r}{'…' * (len(sample) > 90)}")
