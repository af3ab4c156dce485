"""A plan: every task of a study, each known by a key made from all that decides its result."""

from functools import cached_property
from typing import Any

from pydantic import BaseModel, Field

from stembench import checksums, methods, specs
from stembench.errors import Missing
from stembench.inputs import InputFile
from stembench.store import Store
from stembench.store.records import Record

# The setting that names the code a stage runs.
_PARTS: dict[str, type[specs.Spec]] = {
    "embedding": specs.Embedding,
    "classifier": specs.Classifier,
}


def code_of(stage: str, settings: dict[str, Any]) -> list[specs.Spec]:
    parts = [specs.find(kind, settings[name]) for name, kind in _PARTS.items() if name in settings]
    steps = methods.steps_of(settings["method"]) if "method" in settings else []
    return [specs.find(specs.Stage, stage), *steps, *parts]


def version_of(stage: str, settings: dict[str, Any]) -> str:
    return ", ".join(spec.identity() for spec in code_of(stage, settings))


class Task(BaseModel):
    stage: str
    version: str
    settings: dict[str, Any]
    needs: dict[str, list[str]] = {}  # keys, by the role that they play
    files: dict[str, list[InputFile]] = {}
    name: str  # for people; like a file's location, it is no part of the key
    kind: str  # tasks of one kind take about as long as each other

    @cached_property
    def key(self) -> str:
        contents = {
            role: [(file.sha256, file.reading) for file in files]
            for role, files in self.files.items()
        }
        return checksums.key_of([self.stage, self.version, self.settings, self.needs, contents])

    @property
    def needed(self) -> list[str]:
        return [key for keys in self.needs.values() for key in keys]

    @property
    def is_slow(self) -> bool:
        return self.stage == "embed" or "vectors" in self.needs


class Cell(BaseModel):
    """One run of a classifier, and so one row of runs.csv."""

    dataset: str
    method: str
    embedding: str | None
    classifier: str
    seed: int | None
    key: str


class Pod(BaseModel):
    """The tasks that one pod runs, and the pods that wait for it."""

    keys: list[str]
    then: list[str] = []


class Scheduled(BaseModel):
    """Marks the plans and the record of one run of a schedule, which may later remove them."""

    schedule: str
    uid: str
    keep: int  # reports
    started: float
    deadline: float  # by when Argo has ended the run, whatever became of it


class Plan(Record):
    study: dict[str, Any]  # as run, with every default filled in
    tasks: dict[str, Task]  # by key; each comes after those that it needs
    datasets: dict[str, str]  # the key that prepares each
    cells: list[Cell]
    defaulted: list[str] | None = None  # keys that stembench chose; not noted before 0.2
    pods: dict[str, Pod] = Field(default_factory=dict)  # by name, on a cluster
    scheduled: Scheduled | None = None

    def save(self, store: Store) -> str:
        identifier = checksums.key_of(self.model_dump(mode="json"))
        store.put(f"plans/{identifier}.json", self)
        return identifier

    @classmethod
    def load(cls, store: Store, identifier: str) -> "Plan":
        plan = store.get(f"plans/{identifier}.json", cls)
        if plan is None:
            raise Missing(f"{store.location} has no plan {identifier}. Run the study again.")
        return plan
