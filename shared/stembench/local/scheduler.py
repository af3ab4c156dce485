"""Hands ready tasks to workers, one task per core, as memory allows."""

import time
from collections.abc import Callable
from queue import SimpleQueue
from tempfile import TemporaryDirectory

import joblib
import psutil

from stembench.errors import NotStored, StembenchError, StorageError
from stembench.estimates import estimate
from stembench.local.display import Display
from stembench.local.worker import Event, Worker, error_in
from stembench.plan import Plan, Task
from stembench.store import Store
from stembench.store.records import Failure

# About what a worker needs with TensorFlow loaded. One that has grown past it is replaced.
WORKER_MEMORY = 1500 << 20
SECONDS_BETWEEN_REPORTS = 60
SECONDS_BETWEEN_SAVES = 3600


def usable_cores(threads: int) -> int:
    by_memory = psutil.virtual_memory().available // WORKER_MEMORY
    return max(1, int(min(joblib.cpu_count() // threads, by_memory)))  # joblib knows CPU quotas


class Scheduler:
    def __init__(
        self,
        plan: Plan,
        store: Store,
        jobs: int | None,
        display: Display,
        report: Callable[[], None] | None,
    ) -> None:
        self.plan, self.store, self.display, self.report = plan, store, display, report
        self.jobs = jobs or usable_cores(plan.study["threads"])
        self.events: SimpleQueue[Event] = SimpleQueue()
        self.waiting: list[Task] = []
        self.running: dict[Worker, Task] = {}
        self.idle: list[Worker] = []
        self.failed: dict[str, StembenchError] = {}
        self.reported = self.saved = float("-inf")

    def pending(self, skip: set[str]) -> list[Task]:
        """The tasks that are not done, less those to skip and all that need them."""
        done = self.store.manifests(self.plan.tasks)
        return _without([task for key, task in self.plan.tasks.items() if key not in done], skip)

    def run(self, skip: set[str]) -> dict[str, StembenchError]:
        """Run the pending tasks and return the failures. Raise one that dooms the whole study."""
        plan = self._save_plan()  # first, so that `gc` spares every task that is found done
        self.waiting = sorted(self.pending(skip), key=_turn)
        self.failed = {}
        self.display.begin(self.waiting, self.jobs, estimate(self.waiting, self.plan, self.store))
        with TemporaryDirectory(prefix="stembench-") as scratch:
            try:
                self._dispatch(plan, scratch)
                while self.running:
                    finished = self._await_event()
                    if time.monotonic() - self.saved > SECONDS_BETWEEN_SAVES:
                        self._save_plan()
                    self._dispatch(plan, scratch)
                    if finished and finished.stage == "classify":
                        self._report_if_due()
            finally:
                for worker in [*self.running, *self.idle]:
                    worker.stop()
                self.running, self.idle = {}, []
        return self.failed

    def finish(self, keys: set[str]) -> None:
        """Run these tasks and no others, and raise any failure."""
        for failure in self.run({task.key for task in self.pending(set())} - keys).values():
            raise failure

    def _save_plan(self) -> str:
        """Saving renews the plan's time, which is how `gc` knows of a run."""
        self.saved = time.monotonic()
        return self.plan.save(self.store)

    def _dispatch(self, plan: str, scratch: str) -> None:
        while len(self.running) < self.jobs and (task := self._next_ready()):
            if self.running and psutil.virtual_memory().available < WORKER_MEMORY:
                return
            if not self.idle:
                self.idle.append(Worker(self.store.location, plan, scratch, self.events))
            worker = self.idle.pop()
            self.waiting = [other for other in self.waiting if other is not task]
            self.running[worker] = task
            worker.start(task.key)
            self.display.started(task)

    def _next_ready(self) -> Task | None:
        unfinished = [*self.waiting, *self.running.values()]
        keys = {task.key for task in unfinished}
        # No training starts until every input has proved good.
        preparing = any(task.stage == "prepare" for task in unfinished)
        for task in self.waiting:
            held_back = preparing and task.stage not in ("prepare", "normalise")
            if not held_back and keys.isdisjoint(task.needed):
                return task
        return None

    def _await_event(self) -> Task | None:
        """Handle a worker's next message, and return the task that it finished, if any."""
        worker, event = self.events.get()
        if worker not in self.running:  # the end of a worker that had nothing to do
            if worker in self.idle:
                self.idle.remove(worker)
                worker.stop()
            return None
        if "progress" in event:
            self.display.advanced(self.running[worker], event["progress"])
            return None

        task = self.running.pop(worker)
        if "died" in event or event.get("spent") or worker.memory() > WORKER_MEMORY:
            worker.stop()
        else:
            self.idle.append(worker)
        error = error_in(event)
        if error is None:
            self.display.finished(task)
            return task
        if isinstance(error, StorageError) or task.stage == "prepare":
            raise error
        if "died" in event:
            self.store.record_failure(task.key, Failure(status=error.status, message=str(error)))
        self.failed[task.key] = error
        self.waiting = _without(self.waiting, {task.key})
        self.display.failed(task, self.waiting, will_retry=isinstance(error, NotStored))
        return None

    def _report_if_due(self) -> None:
        unfinished = [*self.waiting, *self.running.values()]
        only_slow_left = unfinished and all(task.is_slow for task in unfinished)
        due = time.monotonic() - self.reported > SECONDS_BETWEEN_REPORTS
        if self.report and only_slow_left and due:
            self.report()
            self.reported = time.monotonic()


def _turn(task: Task) -> tuple[bool, int, bool, bool, int]:
    """Quick tasks come first, and then a seed at a time, so that an early report has every method.

    Within those the longest start first, so that no core waits long for another at the end.
    """
    seed, embedding = task.settings.get("seed", 0), task.settings.get("embedding")
    size = sum(file.size for files in task.files.values() for file in files)
    return task.is_slow, seed, task.stage == "classify", embedding == "cbow", -size


def _without(tasks: list[Task], keys: set[str]) -> list[Task]:
    """Drop these keys and whatever needs them from a list that has needed tasks first."""
    dropped = set(keys)
    for task in tasks:
        if not dropped.isdisjoint(task.needed):
            dropped.add(task.key)
    return [task for task in tasks if task.key not in dropped]
