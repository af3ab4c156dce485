"""Removes a schedule's older reports, and what only their runs needed."""

import time
from contextlib import suppress

from stembench import checksums
from stembench.argo.run import Run, newest_runs, place_of_run
from stembench.garbage.needs import Needs, names_in
from stembench.garbage.survey import Survey
from stembench.garbage.sweep import sweep
from stembench.plan import Plan, Scheduled
from stembench.store import Store


def expire(store: Store, uid: str) -> None:
    """Each record goes after all that it names, so a later run can finish a killed one's work."""
    own = Run.load(store, uid)
    if own is None or own.scheduled is None:
        return
    history = _History(own.scheduled, store)
    plans = {
        f"plans/{name}": plan
        for name in store.files.list("plans")
        if (plan := store.peek(f"plans/{name}", Plan)) and history.has_expired(plan.scheduled)
    }
    freed = _free(plans, store) if plans else 0
    for path in plans:
        store.files.delete(path)
    expired = [(mark, run) for mark, run in history.runs if history.has_expired(mark)]
    for mark, run in expired:
        _delete_report(run, store)
        store.files.delete(place_of_run(mark.uid))
    print(f"Removed {len(expired)} older runs, and {freed:,} bytes that only they needed.")


class _History:
    def __init__(self, own: Scheduled, store: Store) -> None:
        self._schedule = own.schedule
        self.runs = sorted(
            (
                (run.scheduled, run)
                for run in newest_runs(store)
                if run.scheduled and run.scheduled.schedule == own.schedule
            ),
            key=lambda pair: -pair[0].started,
        )
        self._reported = [mark.uid for mark, run in self.runs if run.summary]
        complete = [mark.uid for mark, run in self.runs if run.summary and not run.failure]
        # However many runs fail in a row, the last good one stays.
        self._kept = {own.uid, *self._reported[: own.keep], *complete[:1]}

    def has_expired(self, mark: Scheduled | None) -> bool:
        if mark is None or mark.schedule != self._schedule or mark.uid in self._kept:
            return False
        return mark.uid in self._reported or mark.deadline < time.time()  # or it may be running


def _free(plans: dict[str, Plan], store: Store) -> int:
    """Delete what these plans name and no other does, however old that other is."""
    needs = Needs([], store, counts=lambda path, _: path not in plans)
    survey = Survey(needs, store.read_only())
    theirs = {name for plan in plans.values() for name in names_in(plan)}
    unneeded = [*survey.tasks({}), *survey.failures(), *survey.digests(any_age=True)]
    items = [*(item for item in unneeded if item.claim in theirs), *survey.attempts()]
    return sum(item.size for item in sweep(items, needs, store))


def _delete_report(run: Run, store: Store) -> None:
    """A file that someone has changed or added stays."""
    for name, checksum in run.files.items():
        with suppress(FileNotFoundError):
            if checksums.of_bytes(store.files.read(f"{run.report}/{name}")) == checksum:
                store.files.delete(f"{run.report}/{name}")
