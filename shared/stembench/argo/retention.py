"""Removes a schedule's older reports, and what only their runs needed."""

import time
from collections import defaultdict
from collections.abc import Iterable

from stembench.argo.run import Run, newest_runs, place_of_run, report_at
from stembench.garbage.needs import Needs, names_in
from stembench.garbage.survey import Survey
from stembench.garbage.sweep import sweep
from stembench.plan import Plan, Scheduled
from stembench.store import Store


def expire(store: Store, uid: str) -> None:
    """Each record goes after all that it names, so a later run can finish a killed one's work."""
    saved = (f"plans/{name}" for name in store.files.list("plans"))
    plans = {path: plan for path in saved if (plan := store.peek(path, Plan))}
    marks = {path: plan.scheduled for path, plan in plans.items() if plan.scheduled}
    own = next((mark.schedule for mark in marks.values() if mark.uid == uid), None)
    history = _History(store, uid)
    # Of every schedule, or two that expire together would each leave their tasks to the other.
    expired = {path for path, mark in marks.items() if history.has_expired(mark)}
    ours = {path: plans[path] for path in expired if marks[path].schedule == own}
    freed = _free(ours.values(), expired, store) if ours else 0
    for path in ours:
        store.files.delete(path)
    runs = [(mark, run) for mark, run in history.runs[own] if history.has_expired(mark)]
    for mark, run in runs:
        report_at(store, run.report, run.files).remove()
        store.files.delete(place_of_run(mark.uid))
    print(f"Removed {len(runs)} older runs, and {freed:,} bytes that only they needed.")


class _History:
    """The runs of every schedule, newest first."""

    def __init__(self, store: Store, current_uid: str) -> None:
        self.runs: dict[str | None, list[tuple[Scheduled, Run]]] = defaultdict(list)
        for run in newest_runs(store):
            if run.scheduled:
                self.runs[run.scheduled.schedule].append((run.scheduled, run))
        self._kept, self._reported = {current_uid}, set[str]()
        for runs in self.runs.values():
            runs.sort(key=lambda pair: -pair[0].started)
            reported = [mark for mark, run in runs if run.summary]
            complete = [mark for mark, run in runs if run.summary and not run.failure]
            last = reported[: reported[0].keep] if reported else []
            # However many runs fail in a row, the last good one stays.
            self._kept.update(mark.uid for mark in [*last, *complete[:1]])
            self._reported.update(mark.uid for mark in reported)

    def has_expired(self, mark: Scheduled) -> bool:
        has_ended = mark.uid in self._reported or mark.deadline < time.time()
        return has_ended and mark.uid not in self._kept


def _free(plans: Iterable[Plan], expired: set[str], store: Store) -> int:
    """Delete what these plans name and no living plan does, however old that one is."""
    needs = Needs([], store, counts=lambda path, _: path not in expired)
    survey = Survey(needs, store.read_only())
    named = {name for plan in plans for name in names_in(plan)}
    unneeded = [*survey.tasks({}), *survey.failures(), *survey.digests(any_age=True)]
    items = [*(item for item in unneeded if item.claim in named), *survey.attempts()]
    return sum(item.size for item in sweep(items, needs, store))
