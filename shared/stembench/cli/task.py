"""stembench task, the command that every worker runs."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TextIO

import click

from stembench.cli import common
from stembench.errors import Missing, StembenchError


@click.command(hidden=True)
@click.argument("plan")
@click.argument("keys", nargs=-1)
@common.store_option
@click.option(
    "--serve", type=int, metavar="FD", help="Read keys from standard input; answer on FD."
)
def task(plan: str, keys: tuple[str, ...], store: str, serve: int | None) -> None:
    """Run tasks of a stored plan."""
    # Set before NumPy loads. More threads here would change the order of sums, and so results.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"

    from stembench.plan import Plan
    from stembench.store import Store
    from stembench.task_runner import run_task

    opened = Store(store)
    tasks = Plan.load(opened, plan).tasks

    def run(key: str, progress: Callable[[float], None]) -> None:
        if key not in tasks:
            raise Missing(f"the plan {plan} has no task {key}.")
        run_task(tasks[key], opened, progress)

    if serve:
        _serve(run, os.fdopen(serve, "w"))
    for key in keys:
        run(key, lambda share: None)


def _serve(run: Callable[[str, Callable[[float], None]], None], answers: TextIO) -> None:
    told = 0.0

    def answer(**event: Any) -> None:
        print(json.dumps(event), file=answers, flush=True)

    def progress(share: float) -> None:
        nonlocal told
        if time.monotonic() - told > 1:
            told = time.monotonic()
            answer(progress=share)

    keys: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=[keys], daemon=True).start()
    while True:
        try:
            run(keys.get(), progress)
            answer()
        except StembenchError as error:
            answer(error=type(error).__name__, message=str(error))


def _listen(keys: SimpleQueue[str]) -> None:
    with os.fdopen(os.dup(sys.stdin.fileno())) as lines:
        for line in lines:
            keys.put(line.strip())
    # The runner is gone, perhaps killed, and nobody waits for this task.
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
