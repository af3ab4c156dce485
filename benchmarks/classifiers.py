"""Each classifier's test score on each of a study's datasets, by the metric that the report uses.

Only the baseline's scores are shown, so give the study `methods: []`.
"""

from pathlib import Path
from statistics import fmean

import click

import stembench
from stembench.methods import BASELINE
from stembench_report.wording import metric_name


@click.command()
@click.argument("study", type=click.Path(exists=True, path_type=Path))
@click.argument("store", type=click.Path(path_type=Path))
@click.option("--jobs", type=int, help="Tasks at a time.")
def main(study: Path, store: Path, jobs: int | None) -> None:
    """The last column is the lead of the STUDY's first classifier over the best of its others."""
    results = stembench.run(study, store, jobs=jobs, quiet=True).data
    names = results["study"]["classifiers"]
    header = ["Dataset", "Metric", *(f"`{name}`" for name in names), "Lead"]
    print(f"| {' | '.join(header)} |\n" + "|---" * len(header) + "|")
    for dataset, verdict in results["verdicts"].items():
        scores = {table["classifier"]: table["scores"][BASELINE] for table in verdict["tables"]}
        first, *others = (100 * fmean(scores[name]) for name in names)
        cells = [*(f"{score:.1f}" for score in (first, *others)), f"{first - max(others):+z.1f}"]
        print(f"| {' | '.join([dataset, metric_name(verdict), *cells])} |")


if __name__ == "__main__":
    main()
