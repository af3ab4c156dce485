"""What jobs declare about themselves. Planning reads these, and never a job's code."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pkgutil import resolve_name
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, model_validator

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

    def load(self) -> Any:
        return resolve_name(self.code)

    def library_versions(self) -> dict[str, str]:
        return {name: metadata.version(name) for name in self.libraries}

    def identity(self) -> str:
        """The part of a task's key that stands for this code."""
        return f"{self.name} {self.version}"


class Service(Spec):
    """A function of a job that the core calls outside any task."""


class Stage(Spec):
    """Runs a task: `code(workspace)` writes files and returns facts for the manifest."""


@dataclass(frozen=True)
class Method(Spec):
    """`code(language)` returns a function from a word to its normal form."""

    languages: tuple[str, ...] | None = ("english",)  # None is every language

    def identity(self) -> str:
        libraries = (f"{name}=={version}" for name, version in self.library_versions().items())
        return " ".join((super().identity(), *libraries))

    def supports(self, language: str) -> bool:
        return self.languages is None or language in self.languages


@dataclass(frozen=True, kw_only=True)
class Model(Spec):
    section: str  # its key in the study file
    settings: type[Settings]


class Embedding(Model):
    """Trains word vectors."""


@dataclass(frozen=True, kw_only=True)
class Classifier(Model):
    random: bool
    needs_vectors: bool


Kind = TypeVar("Kind", bound=Spec)


@cache
def _installed() -> list[Spec]:
    points = metadata.entry_points(group="stembench.specs")
    return [spec for point in points for spec in point.load()]


def every(kind: type[Kind]) -> dict[str, Kind]:
    return {spec.name: spec for spec in _installed() if isinstance(spec, kind)}


def find(kind: type[Kind], name: str) -> Kind:
    known = every(kind)
    if name not in known:
        raise BadInput(unknown(kind.__name__.lower(), name, known))
    return known[name]


def service(name: str) -> Any:
    return find(Service, name).load()


def check_language(method: str, language: str) -> None:
    if find(Method, method).supports(language):
        return
    known = {name for spec in every(Method).values() for name in spec.languages or ()}
    if language not in known:
        raise BadInput(unknown("language", language, sorted(known)))
    others = ", ".join(name for name, spec in every(Method).items() if spec.supports(language))
    raise BadInput(f"the method {method!r} does not work on {language}. These do: {others}.")
