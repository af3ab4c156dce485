"""What must stay in a store."""

import time
from collections.abc import Iterable

from stembench import earlier
from stembench.plan import Plan
from stembench.store import Store
from stembench.store.backend import Entry

DAYS = 7


def is_recent(entry: Entry) -> bool:
    return time.time() - entry.written < DAYS * 86400


class Needs:
    """All that the given plans, the plans that their reports fall back on, and recent ones name."""

    def __init__(self, plans: Iterable[Plan], store: Store) -> None:
        self._store = store.read_only()
        self._seen: set[str] = set()
        # Keys of tasks, checksums of inputs, names of plans, and the folders that inputs lie in.
        self._names: set[str] = set()
        self.refresh()
        for plan in plans:
            self._add(plan)
            self._add(earlier.fullest(plan, self._store))

    def refresh(self) -> None:
        """Take in the runs that have started since the last look."""
        for name, entry in self._store.files.list("plans").items():
            is_new = name.endswith(".json") and name not in self._seen and is_recent(entry)
            if is_new and (plan := self._store.peek(f"plans/{name}", Plan)):
                self._seen.add(name)
                self._names.add(f"plans/{name}")
                self._add(plan)

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def _add(self, plan: Plan) -> None:
        self._names.update(plan.tasks)
        for task in plan.tasks.values():
            for file in (file for files in task.files.values() for file in files):
                # By the folder's own name, as a store may be reached by several paths.
                self._names.update([file.sha256, *file.location.split("/")[:-1]])
