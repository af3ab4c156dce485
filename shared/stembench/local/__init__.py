"""Runs a plan on this machine."""

import uuid
from pathlib import Path

from stembench import specs
from stembench.errors import Missing, NotStored, StembenchError
from stembench.local.display import Display
from stembench.local.scheduler import Scheduler
from stembench.output_folder import WouldOverwrite
from stembench.plan import Plan
from stembench.redo import undo
from stembench.results import Results
from stembench.store import Store
from stembench.store.folder import Folder

# Damage is found by reading, and a reader may find more once the first is mended.
ROUNDS = 5


def run_plan(
    plan: Plan,
    store: Store,
    out: Path | None,
    jobs: int | None,
    quiet: bool = False,
    redo: str | None = None,
) -> tuple[Results, StembenchError | None]:
    """Run what is not done, and the stage to redo. Return the results, and an error for gaps."""

    def report() -> Results:
        results: Results = specs.service("report")(plan, store)
        if out:
            results.write(out)
        return results

    def report_early() -> None:
        try:
            report()
        except WouldOverwrite as refusal:  # training goes on, as there is time to move the file
            display.tell(f"The report is not updated. {refusal}")
        else:
            display.report_ready(Path(out or "") / "report.html")

    if out:  # better to fail now than after hours of training
        probe = f".{uuid.uuid4().hex}.draft"
        Folder(out).write(probe, b"")
        Folder(out).delete(probe)

    failed: dict[str, StembenchError] = {}
    with Display(plan, quiet) as display:
        scheduler = Scheduler(plan, store, jobs, display, report_early if out else None)
        if redo:
            _make_way(redo, scheduler)
        for _ in range(ROUNDS):
            failures = scheduler.run(skip=set(failed)).items()
            failed |= {key: error for key, error in failures if not isinstance(error, NotStored)}
            results = report()
            if not scheduler.pending(skip=set(failed)):
                break
    return results, _summarise(plan, failed) if results.missing else None


def _make_way(stage: str, scheduler: Scheduler) -> None:
    """Remove what a redo replaces, but only once every new input has proved good."""
    plan = scheduler.plan
    later = {key for key, task in plan.tasks.items() if task.stage != "prepare"}
    new = {task.key for task in scheduler.pending(skip=later)}
    if new:
        scheduler.finish(new)
    chosen = {key for key, task in plan.tasks.items() if task.stage == stage}
    if removed := undo(chosen - new, plan, scheduler.store):
        others = len(removed - plan.tasks.keys())
        scheduler.display.tell(
            f"Removed {len(removed) - others} tasks of this study"
            + f", and {others} of other studies that were made from them" * bool(others)
            + ". If this run is cut short, go on without --redo."
        )


def _summarise(plan: Plan, failed: dict[str, StembenchError]) -> StembenchError:
    if not failed:
        return Missing("stored files keep getting damaged. Check the store's disk.")
    key, error = next(iter(failed.items()))
    others = f" The report lists the {len(failed) - 1} other failed tasks." * (len(failed) > 1)
    return type(error)(f"{plan.tasks[key].name} failed: {error}{others}")
