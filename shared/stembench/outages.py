"""Waits out an outage of a store or a cluster."""

import logging
import os
import random
import time
from collections.abc import Callable
from typing import TypeVar

from stembench.errors import BadInput, Outage

Answer = TypeVar("Answer")

SETTING = "STEMBENCH_OUTAGE_SECONDS"
SECONDS = 120  # a minute's outage, and the server's start after it, with room to spare
LONGEST_PAUSE = 4

_log = logging.getLogger(__name__)


def outlast(attempt: Callable[[], Answer]) -> Answer:
    """Repeat an attempt while it raises Outage, for a time that starts at its first failure."""
    deadline, pause = None, 0.25
    while True:
        try:
            return attempt()
        except Outage as outage:
            is_first = deadline is None
            deadline = deadline or time.monotonic() + _patience()
            if time.monotonic() >= deadline:
                raise
            if is_first:
                _log.warning("Trying again for up to %d s: %s", _patience(), outage)
        time.sleep(random.uniform(pause / 2, pause))  # so that pods do not all return at once
        pause = min(2 * pause, LONGEST_PAUSE)


def _patience() -> int:
    given = os.environ.get(SETTING, str(SECONDS))
    if not given.isdecimal():
        raise BadInput(f"{SETTING} is a whole number of seconds, not {given!r}.")
    return int(given)
