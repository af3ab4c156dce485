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
    """Check a study, and list what would run and for how long."""
    from stembench.estimates import estimate
    from stembench.local.forecast import Forecast, duration
    from stembench.local.scheduler import usable_cores

    planned, opened = common.plan_file(study, store)
    done = opened.manifests(planned.tasks)
    left = [task for key, task in planned.tasks.items() if key not in done]
    seconds = estimate(left, planned, opened)
    if as_json:
        tasks = [
            {"stage": task.stage, "key": key, "done": key in done, "name": task.name}
            | {"seconds": 0 if key in done else seconds.get(key)}
            for key, task in planned.tasks.items()
        ]
        total = round(sum(seconds.values()), 2) if seconds or not left else None
        untimed = len(left) - len(seconds)
        click.echo(json.dumps({"tasks": tasks, "seconds": total, "untimed": untimed}, indent=2))
        return
    for key, task in planned.tasks.items():
        time = f"  ({duration(seconds[key])})" if key in seconds else ""
        click.echo(f"{'done' if key in done else 'to run':6}  {key}  {task.name}{time}")
    click.echo(f"{len(left)} of {len(planned.tasks)} tasks to run.")
    if seconds:
        forecast, jobs = Forecast(), usable_cores(planned.study["threads"])
        forecast.expect(seconds)
        click.echo(f"{forecast.describe(left, jobs).capitalize()}, with {jobs} at a time.")
    elif left:
        click.echo("The time is not known: this store holds no tasks like these.")
