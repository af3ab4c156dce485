"""stembench upload"""

from pathlib import Path
from typing import Any

import click

from stembench.cli import common
from stembench.errors import BadInput


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
@click.option("--to", "folder", default="", help="A folder among the inputs, such as `news`.")
@common.cluster_options
def upload(files: tuple[str, ...], folder: str, **place: Any) -> None:
    """Copy files to the inputs folder of a cluster's store."""
    from stembench.client.cluster import Cluster

    paths = {Path(file).name: Path(file) for file in files}
    if len(paths) < len(files):
        raise click.UsageError("Two files have one name, so one would replace the other.")
    cluster = Cluster(**place)
    with cluster.store() as store:
        if cluster.inputs != f"{store.location}/inputs":
            raise BadInput(
                f"this cluster only reads its inputs, from {cluster.inputs}. Put it there."
            )
        for name, path in paths.items():
            target = "/".join(filter(None, ["inputs", folder.strip("/"), name]))
            store.files.upload(target, path)
            click.echo(f"{store.location}/{target}")
