"""What must stay in a store."""

import time
from collections.abc import Callable, Iterable, Iterator

from stembench import earlier
from stembench.plan import Plan
from stembench.store import Store
from stembench.store.backend import Entry

DAYS = 7


def is_recent(entry: Entry) -> bool:
    return time.time() - entry.written < DAYS * 86400


def names_in(plan: Plan) -> Iterator[str]:
    """The keys of its tasks, the checksums of its inputs, and the folders that those lie in."""
    yield from plan.tasks
    for task in plan.tasks.values():
        for file in (file for files in task.files.values() for file in files):
            # By the folder's own name, as a store may be reached by several paths.
            yield from [file.sha256, *file.location.split("/")[:-1]]


class Needs:
    """All that the given plans name, with those that their reports fall back on.

    A saved plan adds to that if it `counts`: by default, if it is recent.
    """

    def __init__(
        self,
        plans: Iterable[Plan],
        store: Store,
        counts: Callable[[str, Entry], bool] = lambda _, entry: is_recent(entry),
    ) -> None:
        self._store, self._counts = store.read_only(), counts
        self._names: set[str] = set()
        self.refresh()
        for plan in plans:
            self._names.update(names_in(plan), names_in(earlier.fullest(plan, self._store)))

    def refresh(self) -> None:
        """Take in the runs that have started since the last look."""
        for name, entry in self._store.files.list("plans").items():
            path = f"plans/{name}"
            is_new = name.endswith(".json") and path not in self and self._counts(path, entry)
            if is_new and (plan := self._store.peek(path, Plan)):
                self._names.update([path], names_in(plan))

    def __contains__(self, name: str) -> bool:
        return name in self._names
