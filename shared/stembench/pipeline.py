"""An exported pipeline, which labels new texts with no store."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from stembench import checksums, specs
from stembench.errors import BadInput
from stembench.frames import listed_texts
from stembench.methods import steps_of
from stembench.own_files import DESCRIPTION
from stembench.workspace import Array

FORMAT = 2


class Description(BaseModel):
    format: int = FORMAT
    stembench: str
    dataset: str
    text_columns: list[str]
    text_per_file: bool  # as in a folder per class
    language: str
    cleaning: dict[str, Any]
    cleaning_version: int = 1  # the tokeniser's
    method: str  # the steps that new texts go through
    steps: list[str]  # their versions
    learnt: list[Any]
    stretch: int | None  # the baseline tokens at a text's end that are read
    embedding: str | None
    classifier: str
    settings: dict[str, Any]
    seed: int | None
    refit: bool
    classes: list[str]
    threshold: float | None  # if a text can have several labels, the score that each must pass
    files: dict[str, str]  # their checksums


def describe(folder: Path) -> Description:
    try:
        content = (folder / DESCRIPTION).read_bytes()
        if _Format.model_validate_json(content).format > FORMAT:
            raise BadInput(f"{folder}: a newer stembench exported this. Upgrade.")
        return Description.model_validate_json(content)
    except (OSError, ValidationError):
        raise BadInput(
            f"{folder}: it has no sound {DESCRIPTION}. Make one with `stembench export`."
        ) from None


class _Format(BaseModel):
    format: int


def cleaning_version() -> int:
    return specs.find(specs.Service, "method").version


def changed_steps(about: Description) -> list[str]:
    then = [f"cleaning {about.cleaning_version}", *about.steps]
    now = [f"cleaning {cleaning_version()}", *(step.identity() for step in steps_of(about.method))]
    return [
        f"{new.partition(' ')[0]} (version {old.partition(' ')[2]}, now {new.partition(' ')[2]})"
        for old, new in zip(then, now, strict=False)
        if old != new
    ]


def _model_file(folder: Path, name: str, sha256: str) -> bytes:
    path = folder / name
    if path.name == name and path.is_file():
        content = path.read_bytes()
        if checksums.of_bytes(content) == sha256:
            return content
    raise BadInput(f"{path}: it is missing or damaged. Export the pipeline again, to a new folder.")


class Pipeline:
    """It keeps the model's files in memory, so that a pickle or a copy needs no folder."""

    def __init__(self, folder: Path) -> None:
        about = describe(folder)
        self._files = {
            name: _model_file(folder, name, sha256)
            for name, sha256 in about.files.items()
            if name.startswith("model")
        }
        self._restore(about, folder, str(folder))

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        return self.description.model_dump(), self._files

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, bytes]]) -> None:
        about, self._files = state
        with TemporaryDirectory(prefix="stembench-") as scratch:
            for name, content in self._files.items():
                Path(scratch, name).write_bytes(content)
            self._restore(Description.model_validate(about), Path(scratch), "this pipeline")

    def _restore(self, about: Description, folder: Path, origin: str) -> None:
        self.description, self.classes = about, about.classes
        if changed := changed_steps(about):
            warnings.warn(
                f"These steps have changed since {origin} was trained: {', '.join(changed)}. Some "
                "words may come out differently. Run the study and export again to mend that.",
                stacklevel=4,
            )
        self._method = specs.service("method")(about.method, about.language, about.cleaning)
        self._method.recall(about.learnt)
        spec = specs.find(specs.Classifier, about.classifier)
        settings = spec.settings.model_validate(about.settings)
        self._score = resolve_name(spec.restore)(folder / "model", settings)

    def scores(self, texts: Iterable[str]) -> Array:
        """Texts by classes, in the order of `classes`. Higher is more likely."""
        tokens = list(map(self._tokens, listed_texts(texts)))
        return np.asarray(self._score(tokens) if tokens else np.zeros((0, len(self.classes))))

    def predict(self, texts: Iterable[str]) -> list[Any]:
        """Each text's class or, for multi-label data, the list of its labels."""
        return self.labels(self.scores(texts))

    def labels(self, scores: Array) -> list[Any]:
        if (threshold := self.description.threshold) is None:
            return [self.classes[best] for best in scores.argmax(axis=1)]
        return [[self.classes[n] for n in np.flatnonzero(row > threshold)] for row in scores]

    def _tokens(self, raw: str) -> list[str]:
        text, stretch = self._method.text(raw), self.description.stretch
        if stretch is None or len(text.tokens) <= stretch:
            return list(self._method(text))
        tokens, from_end = self._method.traced(text)
        return list(tokens[np.count_nonzero(from_end >= stretch) :])


def load(folder: str | Path) -> Pipeline:
    """Load a pipeline that `stembench export` wrote."""
    return Pipeline(Path(folder).expanduser())
