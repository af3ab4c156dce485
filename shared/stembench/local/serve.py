"""The worker's side of the local runner: keys come on standard input, and answers go to a pipe."""

import json
import os
import signal
import sys
import threading
import time
from queue import SimpleQueue
from typing import Any, TextIO

from stembench.errors import StembenchError
from stembench.plan import Plan
from stembench.store import Store
from stembench.task_runner import run_task


class _NoArrow:
    """TensorFlow can hang on macOS beside pyarrow, which pandas loads wherever it finds it.

    So a worker that has read Parquet is replaced, and any other cannot find pyarrow.
    """

    @staticmethod
    def find_spec(name: str, *_: Any) -> None:
        if name == "pyarrow":
            raise ModuleNotFoundError(name, name=name)


def serve(plan: Plan, store: Store, answers: TextIO) -> None:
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
            task = plan.tasks[keys.get()]
            if task.stage != "prepare" and _NoArrow not in sys.meta_path:
                sys.meta_path.insert(0, _NoArrow)
            run_task(task, store, progress)
            answer(spent="pyarrow" in sys.modules)
        except StembenchError as error:
            answer(error=type(error).__name__, message=str(error))


def _listen(keys: SimpleQueue[str]) -> None:
    with os.fdopen(os.dup(sys.stdin.fileno())) as lines:
        for line in lines:
            keys.put(line.strip())
    # The runner is gone, perhaps killed, and nobody waits for this task.
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
