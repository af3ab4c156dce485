"""The Python interface."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stembench import defaults, specs
from stembench.errors import BadInput
from stembench.frames import is_frame, with_plain_paths
from stembench.local import run_plan
from stembench.planner import make_plan
from stembench.results import Results, check_report_folder
from stembench.store import Store
from stembench.study_file import load_study, parse_study

if TYPE_CHECKING:
    import pandas as pd


def run(
    study: "str | Path | Mapping[str, Any] | pd.DataFrame",
    store: str | Path = defaults.STORE,
    out: str | Path | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> Results:
    """Run a study, given as a file's path or as a dictionary with the same keys.

    A pandas DataFrame can stand for any path in the dictionary, or for the whole study.

    The report's files are written to `out`, if it is given. Raises BadInput for a fault in the
    study or its data, or if that would overwrite a file of yours, and StembenchError if a task
    fails; finished tasks stay in the store.
    """
    if jobs is not None and jobs < 1:
        raise BadInput("jobs must be 1 or more.")
    if out:
        check_report_folder(out)
    opened = Store(store)
    if is_frame(study):
        study = {"datasets": {"data": study}}
    if isinstance(study, Mapping):
        parsed, base = parse_study(with_plain_paths(study, opened)), Path()
    else:
        parsed, base = load_study(Path(study)), Path(study).parent
    plan = make_plan(parsed, base, opened)
    results, failure = run_plan(plan, opened, Path(out) if out else None, jobs, quiet)
    if failure:
        raise failure
    return results


def compare(
    y_true: Any, predictions: Mapping[str, Any], metric: str = "accuracy", margin: float = 0.01
) -> "pd.DataFrame":
    """Judge any models' predictions for the same test rows, each given as seeds by rows.

    For multi-label data, y_true is rows by labels, of 0 and 1, and so is each run.

    One run stands for a model with no randomness; two are too few for a verdict. Returns a row
    per pair: a, b, difference (a minus b), low, high, p, p_holm and verdict.
    """
    return specs.service("compare")(y_true, predictions, metric, margin)
