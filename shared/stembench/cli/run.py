"""stembench run"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stembench import defaults, s3
from stembench.cli import common

if TYPE_CHECKING:
    from stembench.plan import Plan
    from stembench.store import Store

STAGES = ("prepare", "normalise", "embed", "classify", "report")


@click.command()
@click.argument("study", required=False, type=click.Path(path_type=Path))
@click.option("--data", metavar="FILE", help="A labelled file, in place of a study file.")
@common.reading_options
@click.option("--test", metavar="FILE", help="The test rows.")
@click.option("--split", metavar="COLUMN", help="A column of train, validation and test.")
@click.option("--group", metavar="COLUMN", help="A column whose groups stay on one side.")
@click.option("--language", metavar="NAME|CODE", help="[default: the texts' own]")
@common.keep_option
@click.option("--methods", metavar="A,B", help="[default: porter,lancaster,snowball,lemma]")
@click.option("--ablate", metavar="A,B", help="Steps to try alone, all together and all but one.")
@click.option(
    "--classifiers",
    metavar="A,B",
    help="Of linear, nbsvm, naive-bayes, logistic, svm, lstm and cnn.  [default: linear]",
)
@click.option(
    "--seeds", type=int, metavar="N", help="Runs of each classifier with randomness.  [default: 5]"
)
@common.store_option
@common.out_option
@common.texts_option
@click.option("--jobs", type=click.IntRange(1), help="Tasks at a time.  [default: one per core]")
@click.option(
    "--redo", type=click.Choice(STAGES), help="Remake this stage's tasks, and all that need them."
)
def run(
    study: Path | None,
    store: str,
    out: Path | None,
    no_texts: bool,
    jobs: int | None,
    redo: str | None,
    **quick: Any,
) -> None:
    """Run a study here and write its report."""
    from stembench.study_file import load_study

    quick = {name: value for name, value in quick.items() if value is not None}
    if study and quick:
        raise click.UsageError(
            f"{common.flag(next(iter(quick)))} cannot be combined with a study file."
        )
    if not study and "data" not in quick:
        raise click.UsageError("Name a study file, or a labelled file with --data.")

    if study:
        folder = common.checked_out(out, load_study(study).name)
        plan, opened = common.plan_file(study, store)
    else:
        values = _quick_study(quick)
        folder = common.checked_out(out, values["name"])
        values |= {"quote_texts": False} if no_texts else {}
        plan, opened = _plan_and_save(values, store, folder)

    common.hide_texts(plan.study, no_texts)
    for name, key in plan.datasets.items():
        read = plan.tasks[key].files["rows"][0].reading
        if read["text"] is not None and plan.study["quote_texts"]:  # a header may be a text
            common.tell(f"{name}: texts from {read['text']!r}, labels from {read['label']!r}.")
    _run(plan, opened, folder, jobs, redo)
    if not study and "lstm" not in plan.study["classifiers"]:
        classifiers = ",".join([*plan.study["classifiers"], "lstm"])
        options = {**quick, "classifiers": classifiers, "out": out, "jobs": jobs}
        options["store"] = None if store == defaults.STORE else store
        command = _command(options) + " --no-texts" * no_texts
        click.echo(f"To add the LSTM, which takes far longer:\n  {command}")


def _run(plan: "Plan", store: "Store", out: Path, jobs: int | None, redo: str | None) -> None:
    from stembench.local import run_plan
    from stembench.local.receipt import standing_summary, write_receipt

    if not redo and (summary := standing_summary(plan, store, out)):
        common.tell(f"0 of {len(plan.tasks)} tasks to run.")
        common.show(summary, out)
        return
    results, failure = run_plan(plan, store, out, jobs, redo=redo)
    common.show(results.summary, out)
    if failure:
        raise failure
    write_receipt(results, plan, store, out)


def _quick_study(options: dict[str, Any]) -> dict[str, Any]:
    from stembench.study_file import name_after

    name = name_after(options["data"])
    dataset = {"path": _from_anywhere(options["data"])}
    dataset |= {k: options[k] for k in (*common.READING_OPTIONS, "split", "group") if k in options}
    if "test" in options:
        dataset["test"] = _from_anywhere(options["test"])
    study: dict[str, Any] = {"name": name, "datasets": {name: dataset}}
    if "keep" in options:
        study["cleaning"] = common.cleaning_of(options["keep"])
    for key in ("methods", "ablate", "classifiers"):
        if key in options:
            study[key] = options[key].replace(",", " ").split()
    return study | {key: options[key] for key in ("language", "seeds") if key in options}


def _from_anywhere(path: str) -> str:
    """The saved study lies in another folder."""
    return path if path.startswith((s3.SCHEME, "~")) else str(Path(path).absolute())


def _plan_and_save(study: dict[str, Any], location: str, out: Path) -> tuple["Plan", "Store"]:
    from stembench.output_folder import OutputFolder
    from stembench.own_files import SAVED_STUDY, STUDY
    from stembench.planner import make_plan
    from stembench.store import Store
    from stembench.store.folder import Folder
    from stembench.study_file import parse_study, to_yaml

    folder = OutputFolder(Folder(out), SAVED_STUDY, "--out")
    saved = {STUDY: to_yaml(study).encode()}
    folder.check_content(saved)
    store = Store(location)
    plan = make_plan(parse_study(study, "the options"), Path(), store)
    folder.write(saved)
    return plan, store


def _command(options: dict[str, Any]) -> str:
    given = [
        (common.flag(name), str(one))
        for name, value in options.items()
        for one in (value if isinstance(value, list) else [value])
        if one is not None
    ]
    return shlex.join(["stembench", "run", *(word for pair in given for word in pair)])
