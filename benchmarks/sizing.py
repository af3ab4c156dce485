"""Time and memory of each stage, on a tenth of a corpus and a dataset and then on all of them.

Each task has a fresh process and one thread, as in a pod.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from benchmarks.speed.meter import cost
from benchmarks.speed.ours import plan_of
from stembench import specs
from stembench.plan import Plan, Task
from stembench.store import Store
from stembench.task_runner import run_task

METHOD = "snowball"


def _run(task: Task, store: Path) -> None:
    run_task(task, Store(store), lambda share: None)


def _report(plan: Plan, store: Path) -> None:
    specs.service("report")(plan, Store(store)).write(store / "report")


def _tenth(source: Path, folder: Path) -> Path:
    import pandas as pd

    pd.read_csv(source).sample(frac=0.1, random_state=0).to_csv(folder / source.name, index=False)
    return folder / source.name


def _rows(corpus: Path, dataset: Path, store: Path) -> Iterator[list[Any]]:
    study = {
        "preset": "thesis",
        "corpus": {"path": str(corpus), "text": "content"},
        "datasets": {"imdb": {"path": str(dataset), "text": "review", "label": "sentiment"}},
        "methods": [METHOD],
        "classifiers": ["lstm", "nbsvm"],
        "seeds": [4],
    }
    plan = plan_of(study, store)
    for key, task in plan.tasks.items():
        if task.name in ("normalise imdb none", "classify imdb none nbsvm"):
            cost(_run, task, store)  # so that the report has a pair to judge
        elif "none" not in task.name.split() and "lstm skipgram" not in task.name:  # repeats
            seconds = cost(_run, task, store).seconds
            manifest = Store(store).manifest(key)
            assert manifest is not None
            [facts] = manifest.facts["sets"] if task.stage == "embed" else [manifest.facts]
            stored = sum(file.size for file in manifest.files.values())
            counts = [facts.get("tokens"), facts.get("words")]
            yield [task.name, *counts, seconds, manifest.peak_memory / 1e6, stored / 1e6]
    report = cost(_report, plan, store)
    yield ["report", None, None, report.seconds, report.memory / 1e6, None]


@click.command()
@click.argument("corpus", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("dataset", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("scratch", type=click.Path(resolve_path=True, path_type=Path))
def main(corpus: Path, dataset: Path, scratch: Path) -> None:
    """CORPUS is a CSV file with `content`, and DATASET one with `review` and `sentiment`."""
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    scratch.mkdir()  # a new one, as a task that is already done would take no time
    sizes = {"1×": (_tenth(corpus, scratch), _tenth(dataset, scratch)), "10×": (corpus, dataset)}
    print("| Size | Task | Tokens | Words | Seconds | Peak MB | Stored MB |\n" + "|---" * 7 + "|")
    for size, files in sizes.items():
        for name, *figures in _rows(*files, scratch / "store"):
            cells = ["" if figure is None else f"{figure:,.0f}" for figure in figures]
            print(f"| {' | '.join([size, name, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
