"""stembench pod: what the chart's pods run, besides tasks."""

from pathlib import Path

import click

from stembench.cli import common

outputs_option = click.option("--outputs", type=click.Path(path_type=Path), required=True)
run_option = click.option("--run", metavar="UID", required=True, help="The workflow's UID.")


@click.group(hidden=True)
def pod() -> None:
    """Steps of the Argo workflow."""


@pod.command()
@common.store_option
@outputs_option
@run_option
@click.option("--workflow", required=True)
@click.option("--inputs", required=True, help="The s3:// folder where relative paths start.")
@click.option("--most-pods", type=int, required=True)
@click.option("--parameters", required=True, help="The workflow's, as base64 of JSON.")
def plan(
    store: str, outputs: Path, run: str, workflow: str, inputs: str, most_pods: int, parameters: str
) -> None:
    """Plan the study, and list the pods that it needs."""
    from stembench.argo.parameters import read_parameters
    from stembench.argo.start import start
    from stembench.store import Store

    study, gpu = read_parameters(parameters, inputs)
    start(study, gpu, Store(store), run, workflow, most_pods, outputs)


@pod.command()
@common.store_option
@outputs_option
@run_option
@click.option("--status", required=True, help="How the workflow's tasks ended.")
def report(store: str, outputs: Path, run: str, status: str) -> None:
    """Publish the report."""
    from stembench.argo.finish import finish
    from stembench.store import Store

    finish(Store(store), run, status == "Succeeded", outputs)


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
