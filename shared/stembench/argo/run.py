"""The record by which a workflow's first pod, its last pod and its submitter find one another."""

from stembench.store import Store
from stembench.store.records import Record


class Run(Record):
    plan: str
    report: str  # the folder in the store
    summary: str | None = None  # set once the report is there

    def save(self, store: Store, uid: str) -> None:
        store.put(f"runs/{uid}.json", self)

    @classmethod
    def load(cls, store: Store, uid: str) -> "Run | None":
        return store.get(f"runs/{uid}.json", cls)
