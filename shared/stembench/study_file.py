"""Reads and writes study files, and explains what is wrong with one."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field, ValidationError, create_model
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from stembench import specs
from stembench.errors import BadInput, unknown
from stembench.sources import Source
from stembench.study import Study

Kind = TypeVar("Kind", bound=Source)


def name_after(path: str | Path) -> str:
    """A valid name for a study or dataset, from its file's."""
    stem = Path(path).name.split(".")[0]
    return re.sub(r"[\W_]+", "-", stem)[:100].strip("-") or "study"


def load_study(path: Path) -> Study:
    try:
        given = read_yaml(path.read_bytes(), str(path))
    except OSError as error:
        raise BadInput(f"{path}: cannot read the study file: {error.strerror}.") from None
    return parse_study({"name": name_after(path), **given}, origin=str(path))


def read_yaml(content: bytes, origin: str) -> dict[str, Any]:
    try:
        given = YAML(typ="safe", pure=True).load(content)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        raise BadInput(f"{origin}, line {line}: this is not valid YAML: {error.problem}.") from None
    except (YAMLError, ValueError):
        given = None
    if not isinstance(given, dict):
        raise BadInput(
            f"{origin}: a study is YAML with a `datasets:` key. For a data file, use --data."
        )
    return given


def whole_study() -> type[Study]:
    """The study's model, with a section for each installed model's settings."""
    sections: dict[str, Any] = {
        section: (settings, Field(default_factory=settings))
        for section, settings in specs.sections().items()
    }
    return create_model("Study", __base__=Study, **sections)


def parse_study(given: Mapping[str, Any], origin: str = "the study") -> Study:
    preset = str(given.get("preset", "default"))
    presets = ["default", *Study.presets]
    if preset not in presets:
        raise BadInput(f"{origin}: {unknown('preset', preset, presets)}")

    values = {**Study.presets.get(preset, {}), **given}
    for section, settings in specs.sections().items():
        own = {} if given.get(section) is None else given[section]
        if isinstance(own, Mapping):
            values[section] = {**settings.presets.get(preset, {}), **own}
    try:
        return whole_study().model_validate(values).completed()
    except ValidationError as error:
        raise BadInput(f"{origin}: {_explain(error)}") from None
    except BadInput as error:
        raise BadInput(f"{origin}: {error}") from None


def parse_source(kind: type[Kind], given: Mapping[str, Any]) -> Kind:
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        raise BadInput(f"the options: {_explain(error)}") from None


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    # pydantic also names the branch of a union, as in `list[str]`.
    place = ".".join(str(part) for part in first["loc"] if not re.search(r"^str$|\[", str(part)))
    problem = {
        "missing": "this key is required.",
        "model_type": "this needs keys and values, as in {key: value}.",
    }.get(first["type"], first["msg"].removeprefix("Value error, "))
    return f"{place}: {problem}" if place else problem


def to_yaml(values: Mapping[str, Any]) -> str:
    text = io.StringIO()
    YAML(pure=True).dump(dict(values), text)
    return text.getvalue()
