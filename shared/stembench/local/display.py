"""Shows a run's progress on standard error: a live bar on a terminal, a line per task elsewhere."""

from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from stembench.local.forecast import Forecast, duration
from stembench.plan import Plan, Task


class Display:
    def __init__(self, plan: Plan, quiet: bool) -> None:
        self._total = len(plan.tasks)
        self._unfinished: dict[str, Task] = {}
        self._running: dict[str, Task] = {}
        self._jobs = 1
        self._forecast = Forecast()
        self._told_of_report = False
        self._console = Console(
            stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False, soft_wrap=True
        )
        self._bar = Progress(
            BarColumn(bar_width=20),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            refresh_per_second=2,
            disable=quiet or not self._console.is_terminal,
        )
        self._line = self._bar.add_task("", total=self._total)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def begin(self, tasks: list[Task], jobs: int, estimates: dict[str, float]) -> None:
        self._forecast.expect(estimates)
        self._unfinished, self._jobs = {task.key: task for task in tasks}, jobs
        self._console.print(f"{len(tasks)} of {self._total} tasks to run, {jobs} at a time.")

    def tell(self, message: str) -> None:
        self._console.print(message)

    def started(self, task: Task) -> None:
        self._running[task.key] = task
        self._forecast.start(task)
        self._refresh()

    def advanced(self, task: Task, share: float) -> None:
        self._forecast.advance(task, share)
        self._refresh()

    def finished(self, task: Task) -> None:
        self._forecast.finish(task)
        del self._running[task.key], self._unfinished[task.key]
        self._refresh()
        if self._bar.disable:
            count = f"[{self._total - len(self._unfinished)}/{self._total}]"
            took = duration(self._forecast.elapsed(task))
            left = f"; {self._time_left()}" if self._unfinished else ""
            self._console.print(f"{count} {task.name}: {took}{left}")

    def failed(self, task: Task, waiting: list[Task], will_retry: bool) -> None:
        del self._running[task.key]
        self._unfinished = {other.key: other for other in waiting} | self._running
        outcome = "must wait for an input to be remade" if will_retry else "failed"
        self._console.print(f"{task.name} {outcome}. The other tasks go on.")

    def report_ready(self, path: Path) -> None:
        if not self._told_of_report:
            self._console.print(f"First results are in {path}. It is updated as training goes on.")
        self._told_of_report = True

    def _time_left(self) -> str:
        return self._forecast.describe(self._unfinished.values(), self._jobs)

    def _refresh(self) -> None:
        if not self._bar.disable:
            current = next((task.name for task in self._running.values()), "")
            self._bar.update(
                self._line,
                completed=self._total - len(self._unfinished),
                description=f"{self._time_left()}  {current}"[: self._console.width - 38],
            )
