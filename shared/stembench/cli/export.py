"""stembench export"""

from pathlib import Path

import click

from stembench.cli import common


@click.command()
@common.study_argument
@click.option(
    "--to",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder, or one with an earlier export.",
)
@click.option("--dataset", help="Needed if the study has several.")
@click.option("--method", help="[default: the advised one]")
@click.option("--classifier", help="[default: the one that scores highest]")
@click.option("--embedding", help="[default: the one that scores highest]")
@click.option("--refit", is_flag=True, help="Train the classifier again, on every row.")
@common.store_option
def export(study: Path, folder: Path, refit: bool, store: str, **named: str | None) -> None:
    """Write a trained pipeline as plain files."""
    from stembench import earlier
    from stembench.export import choose
    from stembench.export import export as write
    from stembench.pipeline import changed_steps
    from stembench.store import Store
    from stembench.study_file import load_study

    opened = Store(store)
    plan, _ = earlier.plan_with_runs(load_study(study), study.parent, opened)
    plan.study = earlier.filled(plan.study)
    cell = choose(plan, opened, {key: name for key, name in named.items() if name})
    if changed := changed_steps(write(plan, opened, cell, refit, folder)):
        common.tell(f"Changed since this model was trained: {', '.join(changed)}.")
    model = f"{cell.classifier} on {cell.embedding}" if cell.embedding else cell.classifier
    rows = "every row" if refit else "the first fold's training rows"
    click.echo(f"{folder} has {cell.method} with {model}, trained on {rows} of {cell.dataset}.")
