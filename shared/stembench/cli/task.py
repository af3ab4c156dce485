"""stembench task, the command that every worker and pod runs."""

import os
from pathlib import Path

import click

from stembench.cli import common


@click.command(hidden=True)
@click.argument("plan")
@common.store_option
@click.option("--pod", metavar="NAME", help="Run the tasks that the plan gives this pod.")
@click.option(
    "--outputs", type=click.Path(path_type=Path), help="Where Argo reads a pod's outputs."
)
@click.option("--gpu", is_flag=True, help="Fail if there is no GPU.")
@click.option(
    "--serve", type=int, metavar="FD", help="Read keys from standard input; answer on FD."
)
def task(
    plan: str, store: str, pod: str | None, outputs: Path | None, gpu: bool, serve: int | None
) -> None:
    """Run tasks of a stored plan."""
    # Set before NumPy loads. More threads here would change the order of sums, and so results.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"

    from stembench.plan import Plan
    from stembench.store import Store

    opened = Store(store)
    if serve:
        from stembench.local.serve import serve as take_keys

        take_keys(Plan.load(opened, plan), opened, os.fdopen(serve, "w"))
    elif pod and outputs:
        from stembench.argo.work import work

        work(Plan.load(opened, plan), pod, opened, outputs, gpu)
    else:
        raise click.UsageError("Give --serve, or --pod and --outputs.")
