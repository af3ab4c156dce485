"""stembench gc"""

import json
from pathlib import Path

import click

from stembench.cli import common


@click.command()
@click.argument(
    "studies", metavar="STUDY...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@common.store_option
@click.option("--delete", is_flag=True, help="Delete what is listed.")
@common.json_option
def gc(studies: tuple[Path, ...], store: str, delete: bool, as_json: bool) -> None:
    """List, or delete, what none of these studies needs.

    Whatever ran in the last seven days stays, as do reports and your own files.
    """
    from rich.filesize import decimal

    from stembench.garbage.needs import Needs
    from stembench.garbage.survey import Survey
    from stembench.garbage.sweep import sweep
    from stembench.planner import make_plan
    from stembench.store import Store
    from stembench.study_file import load_study

    opened = Store(store)
    view = opened.read_only()
    needs = Needs([make_plan(load_study(path), path.parent, view) for path in studies], view)
    items = Survey(needs, view).items()
    if delete:
        items = sweep(items, needs, opened)

    total = sum(item.size for item in items)
    if as_json:
        rows = [
            {"kind": item.kind, "path": item.path, "name": item.about, "bytes": item.size}
            for item in items
        ]
        click.echo(json.dumps({"items": rows, "bytes": total, "deleted": delete}, indent=2))
        return
    for item in items:
        click.echo(f"{decimal(item.size):>10}  {item.kind:7}  {item.path}  {item.about}".rstrip())
    if not items:
        click.echo(f"Nothing to delete in {opened.location}. The last seven days' runs are spared.")
    elif delete:
        click.echo(f"Deleted {decimal(total)} from {opened.location}.")
    else:
        click.echo(f"{decimal(total)} in {opened.location} is not needed. --delete deletes it.")
