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
            run_task(plan.tasks[keys.get()], store, progress)
            answer()
        except StembenchError as error:
            answer(error=type(error).__name__, message=str(error))


def _listen(keys: SimpleQueue[str]) -> None:
    with os.fdopen(os.dup(sys.stdin.fileno())) as lines:
        for line in lines:
            keys.put(line.strip())
    # The runner is gone, perhaps killed, and nobody waits for this task.
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
