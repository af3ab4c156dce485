"""Makes a study from a workflow's parameters."""

import base64
import json
from typing import Any, NamedTuple

from stembench import inputs, s3
from stembench.errors import BadInput, unknown
from stembench.study import Study
from stembench.study_file import name_after, parse_study, read_yaml

LISTS = {"methods": "methods", "models": "embeddings", "classifiers": "classifiers"}
FILES = ("dataset", "text", "label", "corpus", "corpus-text")
NAMES = ("study", "name", *FILES, *LISTS, "seeds", "folds", "preset", "gpu", "keep-reports")
ORIGIN = "the workflow's parameters"


class Parameters(NamedTuple):
    study: Study
    gpu: bool = False  # for the networks
    keep_reports: int = 0  # 0 keeps them all


def read_parameters(encoded: str, base: str) -> Parameters:
    """They come in base64, because Kubernetes would put a secret in place of $(ITS_NAME)."""
    given = {item["name"]: item.get("value") for item in json.loads(base64.b64decode(encoded))}
    for name in given.keys() - NAMES:
        raise BadInput(unknown("parameter", name, NAMES))
    given = {name: value.strip() for name, value in given.items() if value and value.strip()}
    for column, file in {"text": "dataset", "label": "dataset", "corpus-text": "corpus"}.items():
        if column in given and file not in given:
            raise BadInput(f"the parameter {column} needs the parameter {file} too.")
    gpu = given.get("gpu", "false").lower()
    if gpu not in ("true", "false"):
        raise BadInput(f"{ORIGIN}: gpu is true or false.")
    keep = given.get("keep-reports", "0")
    if not keep.isdecimal():
        raise BadInput(f"{ORIGIN}: keep-reports is a whole number.")

    def in_bucket(path: str, latest: int | None) -> str:
        # A pod's own files, such as its tokens, are never inputs.
        return path if path.startswith(s3.SCHEME) else f"{base.rstrip('/')}/{path.lstrip('/')}"

    study = parse_study(_stored_study(given.get("study", "{}")) | _overrides(given), ORIGIN)
    return Parameters(parse_study(study.relocated(in_bucket), ORIGIN), gpu == "true", int(keep))


def _stored_study(study: str) -> dict[str, Any]:
    if not study.startswith(s3.SCHEME):
        return read_yaml(study.encode(), "the parameter `study`")
    with inputs.open_stream(study) as stream:
        return {"name": name_after(study), **read_yaml(stream.read(1 << 20), study)}


def _overrides(given: dict[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = {
        key: given[key] for key in ("name", "preset", "folds") if key in given
    }
    for name, key in LISTS.items():
        if name in given:
            values[key] = given[name].replace(",", " ").split()
    if seeds := given.get("seeds"):
        values["seeds"] = int(seeds) if seeds.isdecimal() else seeds.replace(",", " ").split()
    if path := given.get("corpus"):
        values["corpus"] = {"path": path, "text": given.get("corpus-text")}
    if path := given.get("dataset"):
        columns = {key: given.get(key) for key in ("text", "label")}
        values["datasets"] = {name_after(path): {"path": path, **columns}}
    return values
