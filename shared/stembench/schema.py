"""The study file's JSON Schema: pydantic's, with what our validators add and take away."""

import re
from collections.abc import Iterable
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from stembench import specs
from stembench.methods import BASELINE, PLACES
from stembench.sources import Input
from stembench.study import METRICS
from stembench.study_file import whole_study

Json = dict[str, Any]

NULL = {"type": "null"}
LABEL = {"type": ["string", "number", "boolean"]}
CHARACTER = {"type": ["string", "number", "null"], "pattern": r"^([^\r\n\\]?|tab|\\t|none)$"}
# Of ASCII, only a letter or digit comes first.
NAME = {"pattern": r"^[^\x00-/:-@\[-`{-\x7f][^\x00-\x1f/]*$", "minLength": 1, "maxLength": 100}


def study_schema() -> Json:
    schema = whole_study().model_json_schema(schema_generator=_Generator)
    keys = schema["properties"]
    for section in specs.sections():  # a heading with nothing under it
        keys[section] = {"anyOf": [keys[section], NULL]}
    del keys["name"]["default"]  # it is the file's name
    keys["name"] |= NAME
    keys["datasets"]["propertyNames"] = NAME
    keys["margin"] |= {"minimum": 0, "exclusiveMaximum": 0.25}
    keys["metric"] = {"enum": [*METRICS, None], "default": None}
    count = {"type": "integer", "minimum": 1, "maximum": 1000}
    keys["seeds"] = {"default": keys["seeds"].pop("default"), "anyOf": [count, keys["seeds"]]}

    steps = specs.every(specs.Step)
    names = {
        "methods": _chain(steps, f"(@({'|'.join(PLACES)})?)?"),
        "ablate": _chain(steps) | {"not": {"const": BASELINE}},
        "apply_to": {"enum": list(PLACES)},
        "embeddings": {"enum": list(specs.every(specs.Embedding))},
        "classifiers": {"enum": list(specs.every(specs.Classifier))},
    }
    for key, one in names.items():
        default = {"default": keys[key].pop("default")} if "default" in keys[key] else {}
        keys[key] = default | {"anyOf": [one, keys[key] | {"items": one}]}
    return {"$schema": GenerateJsonSchema.schema_dialect, **schema, "title": "stembench study"}


def _chain(steps: Iterable[str], ending: str = "") -> Json:
    """Steps joined by "+". The examples are what an editor offers."""
    patterns = (re.escape(name).replace(r"\-", "-") for name in steps)
    step = "|".join(re.sub("-N$", "-[1-9][0-9]{0,2}", pattern) for pattern in patterns)
    return {
        "type": "string",
        "pattern": rf"^ *({step})( *\+ *({step}))* *{ending}$",
        "examples": [re.sub("-N$", "-5", name) for name in steps],
    }


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: Any) -> Json:
        return super().str_schema(schema) | {"type": ["string", "number"]}  # a column called 2

    def model_schema(self, schema: Any) -> Json:
        described: Json = super().model_schema(schema) | {"additionalProperties": False}
        if not issubclass(schema["cls"], Input):
            return described
        keys = described["properties"]
        keys |= {key: CHARACTER for key in ("separator", "quote") if key in keys}
        if "labels" in keys:
            renamed = {"type": "object", "additionalProperties": {"anyOf": [LABEL, NULL]}}
            keys["labels"] = {"anyOf": [renamed, {"type": "array", "items": LABEL}, NULL]}
            keys["positive"] = {"anyOf": [LABEL, NULL]}
            ways = {key: {"not": {"enum": [None, ""]}} for key in ("test", "split")}
            described["not"] = {"required": list(ways), "properties": ways}
        return {"anyOf": [{"type": "string", "minLength": 1}, described]}  # a bare path
