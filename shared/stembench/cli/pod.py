"""stembench pod: what the chart's pods run, besides tasks."""

from pathlib import Path
from typing import Any

import click

from stembench.cli import common

outputs_option = click.option("--outputs", type=click.Path(path_type=Path), required=True)
run_option = click.option("--run", "uid", metavar="UID", required=True, help="The workflow's UID.")


@click.group(hidden=True)
def pod() -> None:
    """Steps of the Argo workflow."""


@pod.command()
@common.store_option
@outputs_option
@run_option
@click.option("--workflow", "name", required=True)
@click.option("--release", required=True, help="The chart's namespace and name.")
@click.option("--inputs", required=True, help="The s3:// folder where relative paths start.")
@click.option("--most-pods", type=int, required=True)
@click.option("--most-seconds", type=int, required=True)
@click.option("--parameters", required=True, help="The workflow's, as base64 of JSON.")
def plan(store: str, outputs: Path, inputs: str, parameters: str, **workflow: Any) -> None:
    """Plan the study, and list the pods that it needs."""
    from stembench.argo.parameters import read_parameters
    from stembench.argo.start import Workflow, start
    from stembench.store import Store

    start(read_parameters(parameters, inputs), Workflow(**workflow), Store(store), outputs)


@pod.command()
@common.store_option
@outputs_option
@run_option
@click.option("--status", required=True, help="How the workflow's tasks ended.")
def report(store: str, outputs: Path, uid: str, status: str) -> None:
    """Publish the report."""
    from stembench.argo.finish import finish
    from stembench.store import Store

    finish(Store(store), uid, status == "Succeeded", outputs)


@pod.command()
@common.store_option
@run_option
def expire(store: str, uid: str) -> None:
    """Remove the schedule's older reports, and what only they needed."""
    from stembench.argo import retention
    from stembench.store import Store

    retention.expire(Store(store), uid)


@pod.command()
@common.store_option
@click.argument("code", nargs=-1)
def check(store: str, code: tuple[str, ...]) -> None:
    """Load the named stages, methods and models, and try the store."""
    import uuid

    from stembench import specs
    from stembench.errors import StorageError
    from stembench.store import Store

    for spec in code:
        specs.find(specs.Spec, spec).load()
    files, name = Store(store).files, f"checks/{uuid.uuid4().hex}"
    files.create(name, b"first")
    replaced = files.create(name, b"second") or files.read(name) != b"first"
    files.list("checks")
    files.delete(name)
    if replaced:
        raise StorageError(f"{store} ignores If-None-Match, so two writers could mix.")
    click.echo(f"Loaded {', '.join(code)}, and wrote to {store}.")
