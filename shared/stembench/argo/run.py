"""The record by which a workflow's pods and its submitter find one another."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from pydantic import Field

from stembench.output_folder import OutputFolder
from stembench.plan import Scheduled
from stembench.results import REPORT
from stembench.store import Store
from stembench.store.records import Failure, Record

_TIME = r"[\d-]+T\d+Z"
DATED = re.compile(rf"{_TIME}-([^/]+)")  # the name of a workflow's folder


class Run(Record):
    plan: str
    report: str  # the folder in the store
    scheduled: Scheduled | None = None
    # The rest is set once the report is there.
    summary: str | None = None
    files: dict[str, str] = Field(default_factory=dict)  # the report's, with their checksums
    failure: Failure | None = None

    def save(self, store: Store, uid: str) -> None:
        store.put(place_of_run(uid), self)

    @classmethod
    def load(cls, store: Store, uid: str) -> "Run | None":
        return store.get(place_of_run(uid), cls)


def place_of_run(uid: str) -> str:
    return f"runs/{uid}.json"


def report_folder(study: str, workflow: str) -> str:
    return f"reports/{study}/{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}-{workflow}"


def renewed(folder: str) -> str:
    """Another folder for the same workflow's report."""
    _, study, name = folder.split("/")
    return report_folder(study, DATED.sub(r"\1", name))


def report_at(store: Store, folder: str, vouched: dict[str, str] | None = None) -> OutputFolder:
    return OutputFolder(store.files, REPORT, prefix=f"{folder}/", vouched=vouched)


def newest_runs(store: Store) -> Iterator[Run]:
    entries = store.files.list("runs")
    for name in sorted(entries, key=lambda name: -entries[name].written):
        if run := store.peek(f"runs/{name}", Run):
            yield run


def run_named(store: Store, workflow: str) -> Run | None:
    """For a workflow that Argo no longer has, so that its UID is not known."""
    ending = re.compile(rf"/{_TIME}-{re.escape(workflow)}$")
    return next((run for run in newest_runs(store) if ending.search(run.report)), None)
