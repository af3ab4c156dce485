"""What a stage's code sees of the world: its settings, its inputs and a folder for its results."""

import json
from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stembench.errors import NotStored
from stembench.plan import Task
from stembench.store import Store
from stembench.store.records import Manifest

Array = NDArray[Any]
Facts = dict[str, Any]
Progress = Callable[[float], None]  # takes the share of the work that is done


def part_of(progress: Progress, part: int, parts: int) -> Progress:
    return lambda share: progress((part + share) / parts)


def in_fold(name: str, fold: int) -> str:
    return f"fold-{fold}-{name}" if fold else name


class Output:
    """The files of a finished task, each checked when it is first read."""

    def __init__(self, store: Store, manifest: Manifest, scratch: Path) -> None:
        self.facts, self.names = manifest.facts, list(manifest.files)
        self._store, self._manifest, self._scratch = store, manifest, scratch
        self._paths: dict[str, Path] = {}
        self._fold = 0

    def has(self, name: str) -> bool:
        return self._own(name) in self._manifest.files

    def of_fold(self, fold: int) -> "Output":
        """The same, but for any file that this fold has of its own, as after a step that learns."""
        output = copy(self)
        output._fold = fold
        return output

    def _own(self, name: str) -> str:
        own = in_fold(name, self._fold)
        return own if own in self._manifest.files else name

    def path(self, name: str) -> Path:
        name = self._own(name)
        if name not in self._paths:
            self._paths[name] = self._store.fetch(self._manifest, name, self._scratch)
        return self._paths[name]

    def array(self, name: str) -> Array:
        return np.asarray(np.load(self.path(name), allow_pickle=False))

    def json(self, name: str) -> Any:
        return json.loads(self.path(name).read_bytes())


class Workspace:
    def __init__(
        self, task: Task, store: Store, scratch: Path, progress: Progress, needs_gpu: bool
    ) -> None:
        self.task, self.scratch, self.progress = task, scratch, progress
        self.settings = task.settings
        self.needs_gpu = needs_gpu
        self.device = "cpu"
        self.libraries: dict[str, str] = {}  # beyond those that the specs name
        self.out = scratch / "out"
        self.out.mkdir()
        self._store = store

    def inputs(self, role: str) -> list[Output]:
        keys = self.task.needs[role]
        manifests = self._store.manifests(keys)
        for key in keys:
            if key not in manifests:
                raise NotStored(f"it needs the task {key}, which is not done. Run the study again.")
        return [Output(self._store, manifests[key], self.scratch) for key in keys]

    def input(self, role: str) -> Output:
        [output] = self.inputs(role)
        return output


def save_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")
