"""How long tasks will take, from the manifests of like tasks in the store."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from math import log
from statistics import median

from stembench.errors import BadInput
from stembench.history import known_tasks, manifests_of
from stembench.plan import Plan, Task
from stembench.store import Store

PLANS_READ = 20
# A much smaller task spends its time loading libraries, and says nothing of a large one.
MOST_GROWTH = 30


def estimate(wanted: Sequence[Task], plan: Plan, store: Store) -> dict[str, float]:
    """Seconds by key, for those of a plan's `wanted` tasks that the store has a guide to."""
    if not wanted:
        return {}
    tasks = known_tasks(plan, store, PLANS_READ)

    @cache
    def size(key: str) -> int:
        """The bytes of input behind a task's own texts."""
        task = tasks[key]
        role = next((role for role in ("corpus", "tokens", "prepared") if role in task.needs), "")
        own = sum(file.size for files in task.files.values() for file in files)
        return max(1, own + sum(map(size, task.needs.get(role, ()))))

    codes = {_code(task) for task in wanted}
    timed: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    with suppress(BadInput):  # a newer stembench's
        for manifest in manifests_of([key for key in tasks if _code(tasks[key]) in codes], store):
            for likeness in _likenesses(tasks[manifest.key]):
                timed[likeness][size(manifest.key)].append(manifest.seconds)

    scaled = {
        task.key: [_scaled(timed[likeness], size(task.key)) for likeness in _likenesses(task)]
        for task in wanted
    }
    return {
        key: known[0]
        for key, guesses in scaled.items()
        if (known := [seconds for seconds in guesses if seconds is not None])
    }


def _code(task: Task) -> str:
    return f"{task.stage} {task.settings.get('embedding')} {task.settings.get('classifier')}"


def _likenesses(task: Task) -> tuple[str, str]:
    """What a task shares with the best guides to its time, and with the next best."""
    settings = {name: value for name, value in task.settings.items() if name != "seed"}
    return json.dumps([task.stage, settings, sorted(task.files)], sort_keys=True), _code(task)


def _scaled(timed: dict[int, list[float]], size: int) -> float | None:
    """The usual time at the nearest size, in proportion."""
    guides = [other for other in timed if size <= other * MOST_GROWTH]
    if not guides:
        return None
    nearest = min(guides, key=lambda other: abs(log(other / size)))
    return round(median(timed[nearest]) * size / nearest, 2)
