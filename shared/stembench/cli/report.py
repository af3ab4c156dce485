"""stembench report"""

from pathlib import Path

import click

from stembench.cli import common


@click.command()
@common.study_argument
@common.store_option
@common.out_option
def report(study: Path, store: str, out: Path | None) -> None:
    """Report on what the store holds, finished or not."""
    from stembench import specs

    plan, opened = common.plan_file(study, store)
    results = specs.service("report")(plan, opened)
    out = out or common.default_out(plan)
    results.write(out)
    common.show(results, out)
