"""Times a job in a process of its own, and watches the memory of all that it starts."""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from multiprocessing import get_context
from typing import Any, NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    memory: int  # the peak of the processes' sum, with each shared page counted once
    accuracy: float | None


def cost(job: Callable[..., float | None], *arguments: Any) -> Cost:
    start, peak = time.monotonic(), 0
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        future = pool.submit(job, *arguments)
        while not wait([future], 0.5).done:
            with suppress(psutil.Error):
                family = psutil.Process().children(recursive=True)
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
        return Cost(time.monotonic() - start, peak, future.result())
