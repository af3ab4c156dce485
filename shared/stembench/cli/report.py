"""stembench report"""

from pathlib import Path

import click

from stembench.cli import common
from stembench.errors import Missing


@click.command()
@common.study_argument
@common.store_option
@common.out_option
@common.texts_option
def report(study: Path, store: str, out: Path | None, no_texts: bool) -> None:
    """Report on what the store holds, finished or not."""
    from stembench import earlier, specs
    from stembench.store import Store
    from stembench.study_file import load_study

    parsed, opened = load_study(study), Store(store)
    out = common.checked_out(out, parsed.name)
    plan, is_earlier = earlier.plan_with_runs(parsed, study.parent, opened)
    if is_earlier:
        common.tell(
            "An earlier stembench ran more of this study, so the report is of its runs. "
            "`stembench run` makes them anew."
        )
    common.hide_texts(plan.study, no_texts)
    results = specs.service("report")(plan, opened)
    if results.runs.empty and (out / "report.html").exists():
        raise Missing(f"{opened.location} holds no run of this study, so {out} is left as it is.")
    results.write(out)
    common.show(results.summary, out)
