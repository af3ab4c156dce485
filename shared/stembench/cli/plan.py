"""stembench plan"""

import json
from pathlib import Path

import click

from stembench.cli import common


@click.command()
@common.study_argument
@common.store_option
@common.json_option
def plan(study: Path, store: str, as_json: bool) -> None:
    """Check a study, and list what would run."""
    planned, opened = common.plan_file(study, store)
    done = opened.manifests(planned.tasks)
    tasks = [
        {"stage": task.stage, "key": key, "done": key in done, "name": task.name}
        for key, task in planned.tasks.items()
    ]
    if as_json:
        click.echo(json.dumps({"tasks": tasks}, indent=2))
        return
    for task in tasks:
        click.echo(f"{'done' if task['done'] else 'to run':6}  {task['key']}  {task['name']}")
    click.echo(f"{len(tasks) - len(done)} of {len(tasks)} tasks to run.")
