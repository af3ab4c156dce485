"""Estimates the time left, from how long tasks of each kind have taken so far."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from statistics import fmean

from stembench.plan import Task


class Forecast:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._expected: Mapping[str, float] = {}
        self._taken: dict[str, list[float]] = defaultdict(list)
        self._starts: dict[str, float] = {}
        self._projected: dict[str, float] = {}  # by key, for running tasks that report progress

    def expect(self, seconds: Mapping[str, float]) -> None:
        """Take estimates by key, which serve until a task of that kind has been timed."""
        self._expected = seconds

    def start(self, task: Task) -> None:
        self._starts[task.key] = self._clock()

    def elapsed(self, task: Task) -> float:
        now = self._clock()
        return now - self._starts.get(task.key, now)

    def advance(self, task: Task, share: float) -> None:
        if share >= 0.05:  # before that, the time is mostly loading
            self._projected[task.key] = self.elapsed(task) / share

    def finish(self, task: Task) -> None:
        self._taken[task.kind].append(self.elapsed(task))

    def describe(self, unfinished: Iterable[Task], jobs: int) -> str:
        tasks = list(unfinished)
        usual = {
            task.kind: self._projected[task.key] for task in tasks if task.key in self._projected
        }
        usual |= {kind: fmean(seconds) for kind, seconds in self._taken.items()}
        whole = {task.key: usual[task.kind] for task in tasks if task.kind in usual}
        whole = {**self._expected, **whole, **self._projected}
        left = [max(0, whole[task.key] - self.elapsed(task)) for task in tasks if task.key in whole]
        if not left:
            return "time left not known yet"
        seconds = max(sum(left) / jobs, *left)
        return f"{'about' if len(left) == len(tasks) else 'at least'} {duration(seconds)} left"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
