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
keep_option = click.option(
    "--keep", metavar="A,B", help="What cleaning keeps, of digits, case and punctuation."
)

# Each is a key of a dataset.
READING_OPTIONS: dict[str, dict[str, Any]] = {
    "text": {"metavar": "COLUMNS", "help": "The column of texts, or several: subject,body."},
    "label": {"metavar": "COLUMNS", "help": "The column of labels, or several of 0 and 1: 3-13."},
    "encoding": {"metavar": "NAME", "help": "Such as cp1252.  [default: UTF-8]"},
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook."},
    "member": {"metavar": "GLOB", "help": "The files to read in a zip file."},
    "header": {"metavar": "LINE", "type": int, "help": "The header's line, or 0 for none."},
    "separator": {"metavar": "CHAR", "help": "What parts the columns."},
    "quote": {"metavar": "CHAR|none", "help": "What quotes a text."},
    "label_separator": {"metavar": "TEXT", "help": "What parts several labels in one column."},
}


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    return _with_options(command, list(READING_OPTIONS))


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    return _with_options(command, [name for name in READING_OPTIONS if "label" not in name])


def _with_options(command: Callable[..., None], names: list[str]) -> Callable[..., None]:
    for name in reversed(names):
        details = READING_OPTIONS[name]
        if name in ("text", "label"):  # given twice, the first would be lost
            details = details | {"multiple": True, "callback": _one_or_several}
        command = click.option(flag(name), **details)(command)
    return command


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _one_or_several(context: object, option: object, values: tuple[str, ...]) -> Any:
    return list(values) if len(values) > 1 else next(iter(values), None)


def cleaning_of(keep: str | None) -> dict[str, bool]:
    kinds = (keep or "").replace(",", " ").split()
    for kind in kinds:
        if kind not in ("digits", "case", "punctuation"):
            raise click.UsageError(f"--keep takes digits, case and punctuation, not {kind!r}.")
    return {f"keep_{kind}": True for kind in kinds}


def plan_file(path: Path, location: str) -> tuple["Plan", "Store"]:
    from stembench.planner import make_plan
    from stembench.store import Store
    from stembench.study_file import load_study

    study = load_study(path)
    store = Store(location)
    return make_plan(study, path.parent, store), store


def hide_texts(study: dict[str, Any], no_texts: bool) -> None:
    study["quote_texts"] &= not no_texts


def checked_out(out: Path | None, study_name: str) -> Path:
    """The report's folder, once it is sure that no file of the user's is in the way."""
    from stembench.results import check_report_folder

    out = out or Path(f"{study_name}-report")
    check_report_folder(out)
    return out


def show(summary: str, out: Path) -> None:
    click.echo(f"\n{summary}\n\nReport: {out / 'report.html'}")


def cluster_options(command: Callable[..., None]) -> Callable[..., None]:
    """The arguments of client.cluster.Cluster."""
    for option in (
        click.option("--template", default=defaults.TEMPLATE, help="The chart's `name` value."),
        click.option("--context", help="The kubeconfig's context.  [default: the current one]"),
        click.option("-n", "--namespace", help="[default: the context's]"),
    ):
        command = option(command)
    return command


def tell(message: str) -> None:
    click.echo(message, err=True)
