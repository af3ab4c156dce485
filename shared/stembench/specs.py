"""What jobs declare about themselves. Planning reads these, and never a job's code."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, model_validator

from stembench import checksums
from stembench.errors import BadInput, unknown


class Settings(BaseModel):
    """A section of the study file."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    # What each preset puts in place of the defaults.
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return given


@dataclass(frozen=True)
class Spec:
    name: str
    code: str  # "module:function", imported only where it runs
    version: int = 1  # raise it whenever the results change
    libraries: tuple[str, ...] = ()
    is_plug_in: bool = False  # set when it is found

    def load(self) -> Any:
        return resolve_name(self.code)

    def library_versions(self) -> dict[str, str]:
        return {name: metadata.version(name) for name in self.libraries}

    def identity(self) -> str:
        """The part of a task's key that stands for this code."""
        source = f" {hash_of_package(self.code)}" if self.is_plug_in else ""
        return f"{self.name} {self.version}{source}"


class Service(Spec):
    """A function of a job that the core calls outside any task."""


class Stage(Spec):
    """Runs a task: `code(workspace)` writes files and returns facts for the manifest."""


@dataclass(frozen=True)
class Step(Spec):
    """`code(language)` returns the step's function, which takes and gives what it works on.

    word:    a lower-case word. It may give several, parted by spaces, or "" to drop it.
    tokens:  a text's list of tokens.
    text:    a raw text, before cleaning.
    """

    works_on: Literal["word", "tokens", "text"] = "word"
    languages: tuple[str, ...] | None = ("english",)  # None is every language
    about: str = ""
    sample: str = "She was running generously"
    # A function from training texts' tokens to JSON, which `code` gets as a second argument.
    learn: str | None = None
    number: int | None = None  # for a name that ends in "-N"; `code` gets it as a second argument

    def identity(self) -> str:
        libraries = (f"{name}=={version}" for name, version in self.library_versions().items())
        return " ".join((super().identity(), *libraries))

    def supports(self, language: str) -> bool:
        return self.languages is None or language in self.languages


@dataclass(frozen=True, kw_only=True)
class Model(Spec):
    section: str | None = None  # the key of its settings in the study file
    settings: type[Settings] = Settings


class Embedding(Model):
    """Makes word vectors."""


@dataclass(frozen=True, kw_only=True)
class Classifier(Model):
    """`code(problem, settings)` trains it, and `restore(stem, settings)` loads what it saved."""

    restore: str = "stembench_classify.linear:restore"
    random: bool = False
    needs_vectors: bool = False


Kind = TypeVar("Kind", bound=Spec)


@cache
def _installed() -> list[Spec]:
    found: dict[tuple[type, str], Spec] = {}
    points = metadata.entry_points(group="stembench.specs")
    for point in sorted(points, key=lambda point: _package_of(point) != "stembench"):
        package = _package_of(point)
        try:
            own = [replace(spec, is_plug_in=package != "stembench") for spec in point.load()]
        except Exception as error:
            raise BadInput(f"the plug-in {package} cannot be loaded: {error!r}.") from error
        for spec in own:
            if found.setdefault((type(spec), spec.name), spec) is not spec:
                raise BadInput(
                    f"the plug-in {package} takes the name {spec.name!r}, which is used."
                )
    return list(found.values())


def _package_of(point: metadata.EntryPoint) -> str:
    return point.dist.name if point.dist else point.name


@cache
def hash_of_package(code: str) -> str:
    """Of every file in the package, as a word list changes results as much as code does."""
    found = find_spec(code.partition(":")[0].partition(".")[0])
    if found is None:
        raise BadInput(f"a plug-in names the code {code!r}, which is not installed.")
    files = [
        path
        for folder in found.submodule_search_locations or ()
        for path in sorted(Path(folder).rglob("*"))
        if path.is_file() and not re.search(r"/(\.|__pycache__)", f"/{path.relative_to(folder)}")
    ]
    return checksums.key_of(list(map(checksums.of_file, files or [Path(found.origin or "")])))


def every(kind: type[Kind]) -> dict[str, Kind]:
    return {spec.name: spec for spec in _installed() if isinstance(spec, kind)}


def sections() -> dict[str, type[Settings]]:
    models = (spec for spec in _installed() if isinstance(spec, Model))
    return {model.section: model.settings for model in models if model.section}


def find(kind: type[Kind], name: str) -> Kind:
    known = every(kind)
    if name not in known:
        raise BadInput(unknown(kind.__name__.lower(), name, known))
    return known[name]


def service(name: str) -> Any:
    return find(Service, name).load()
