"""Options and steps that several verbs share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stembench import defaults

if TYPE_CHECKING:
    from stembench.plan import Plan
    from stembench.store import Store

study_argument = click.argument("study", type=click.Path(path_type=Path))
store_option = click.option(
    "--store",
    metavar="DIR|s3://…",
    default=defaults.STORE,
    show_default=True,
    help="Where finished tasks are kept.",
)
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the report goes.  [default: NAME-report]",
)
texts_option = click.option(
    "--no-texts", is_flag=True, help="Leave your texts and words out of the report."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
text_option = click.option("--text", metavar="COLUMN", help="The column of texts.")
label_option = click.option("--label", metavar="COLUMN", help="The column of labels.")


def plan_file(path: Path, location: str) -> tuple["Plan", "Store"]:
    from stembench.planner import make_plan
    from stembench.store import Store
    from stembench.study_file import load_study

    study = load_study(path)
    store = Store(location)
    return make_plan(study, path.parent, store), store


def hide_texts(study: dict[str, Any], no_texts: bool) -> None:
    study["quote_texts"] &= not no_texts


def default_out(plan: "Plan") -> Path:
    return Path(f"{plan.study['name']}-report")


def show(summary: str, out: Path) -> None:
    click.echo(f"\n{summary}\n\nReport: {out / 'report.html'}")


def cluster_options(command: Callable[..., None]) -> Callable[..., None]:
    """The arguments of client.cluster.Cluster."""
    for option in (
        click.option("--template", default="stembench", help="The chart's `name` value."),
        click.option("--context", help="The kubeconfig's context.  [default: the current one]"),
        click.option("-n", "--namespace", help="[default: the context's]"),
    ):
        command = option(command)
    return command


def tell(message: str) -> None:
    click.echo(message, err=True)
