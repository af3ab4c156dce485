"""A `stembench task` process that takes one key after another, so it imports its libraries once."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, cast

import psutil

from stembench import errors
from stembench.errors import StembenchError

Event = tuple["Worker", dict[str, Any]]


class Worker:
    def __init__(self, store: str, plan: str, scratch: str, events: SimpleQueue[Event]) -> None:
        answers, their_end = os.pipe()  # not standard output, where libraries print too
        # -P keeps the user's own modules in this folder from standing in for libraries.
        command = [sys.executable, "-P", "-m", "stembench", "task", f"--store={store}", plan]
        self._process = subprocess.Popen(
            [*command, f"--serve={their_end}"],
            pass_fds=[their_end],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={**os.environ, "TMPDIR": scratch},
            encoding="utf-8",
            errors="replace",
            start_new_session=True,  # Ctrl-C reaches the runner alone, which then stops us
        )
        os.close(their_end)
        self._keys = cast(IO[str], self._process.stdin)
        self._log: deque[str] = deque(maxlen=1)
        self._logger = threading.Thread(target=self._keep_log, daemon=True)
        self._logger.start()
        threading.Thread(target=self._relay, args=[answers, events], daemon=True).start()

    def start(self, key: str) -> None:
        with suppress(BrokenPipeError):  # _relay reports the death
            print(key, file=self._keys, flush=True)

    def memory(self) -> int:
        try:
            return int(psutil.Process(self._process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._keys.close()

    def _keep_log(self) -> None:
        with cast(IO[str], self._process.stderr) as lines:
            self._log.extend(line.strip() for line in lines if line.strip())

    def _relay(self, answers: int, events: SimpleQueue[Event]) -> None:
        with os.fdopen(answers) as lines:
            for line in lines:
                if line.endswith("\n"):
                    events.put((self, json.loads(line)))
        status = self._process.wait()
        self._logger.join()
        if status == -signal.SIGKILL:
            cause = "its worker was killed, most likely for want of memory. Try fewer --jobs."
        else:
            cause = f"its worker ended with status {status}: {' '.join(self._log)}"
        events.put((self, {"error": StembenchError.__name__, "message": cause, "died": True}))


def error_in(event: dict[str, Any]) -> StembenchError | None:
    return getattr(errors, event["error"])(event["message"]) if "error" in event else None
