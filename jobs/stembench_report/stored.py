"""What the store holds of a plan. A damaged task counts as not done."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from stembench.earlier import filled
from stembench.errors import NotStored
from stembench.plan import Cell, Plan
from stembench.store import Store
from stembench.workspace import Array, Output

Json = dict[str, Any]


class Stored:
    def __init__(self, plan: Plan, store: Store, scratch: Path) -> None:
        self.plan = plan.model_copy(update={"study": filled(plan.study)})
        self._store, self._scratch = store, scratch
        self.done = store.manifests(plan.tasks)
        self._damaged: set[str] = set()

    def array(self, key: str, name: str) -> Array | None:
        with self._reading(key):
            return self._output(key).array(name)
        return None

    def json(self, key: str, name: str) -> Any:
        with self._reading(key):
            return self._output(key).json(name)
        return None

    def has(self, key: str, name: str) -> bool:
        return key in self.done and name in self.done[key].files

    def input_of(self, cell: Cell, role: str) -> str:
        return self.plan.tasks[cell.key].needs[role][0]

    def fault(self, key: str) -> str | None:
        """What keeps a task from being done, if anything has gone wrong with it or its inputs."""
        task = self.plan.tasks[key]
        if key in self._damaged:
            return f"{task.name}: a stored file was damaged"
        if key not in self.done and (failure := self._store.failure(key)):
            quote = self.plan.study["quote_texts"]  # a message may hold the user's words
            return f"{task.name} failed" + f": {failure.message}" * bool(quote)
        return next(filter(None, map(self.fault, task.needed)), None)

    def _output(self, key: str) -> Output:
        if key not in self.done:
            raise NotStored(key)
        return Output(self._store, self.done[key], self._scratch)

    @contextmanager
    def _reading(self, key: str) -> Iterator[None]:
        try:
            yield
        except NotStored:
            if self.done.pop(key, None):
                self._damaged.add(key)
