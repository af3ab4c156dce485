import json
import re
from pathlib import Path

import pytest

from stembench import specs
from stembench.errors import BadInput
from stembench.study_file import parse_study, read_yaml
from tests.core.made_up import command
from tests.helpers import study

TYPES = {
    "string": [str],
    "number": [int, float],
    "integer": [int],
    "boolean": [bool],
    "null": [type(None)],
    "array": [list],
    "object": [dict],
}
NOTES = {"$schema", "$defs", "title", "description", "default", "examples"}


@pytest.fixture(scope="module")
def schema():
    return json.loads(command("schema"))


def fits(value, rules, root):
    """JSON Schema's meaning of the keywords that ours uses. Any other is a KeyError."""
    if isinstance(rules, bool):
        return rules

    def each(values, rule):
        return all(fits(one, rule, root) for one in values)

    def is_a(name):
        return type(value) in TYPES[name]

    number, text, array, mapping = map(is_a, ["number", "string", "array", "object"])
    keys = value if mapping else {}
    checks = {
        "$ref": lambda to: fits(value, root["$defs"][to.split("/")[-1]], root),
        "anyOf": lambda ways: any(fits(value, way, root) for way in ways),
        "not": lambda rule: not fits(value, rule, root),
        "type": lambda names: any(map(is_a, [names] if isinstance(names, str) else names)),
        "enum": lambda choices: value in choices,
        "const": lambda only: value == only,
        "minimum": lambda n: not number or value >= n,
        "maximum": lambda n: not number or value <= n,
        "exclusiveMinimum": lambda n: not number or value > n,
        "exclusiveMaximum": lambda n: not number or value < n,
        "pattern": lambda pattern: not text or re.search(pattern, value),
        "minLength": lambda n: not text or len(value) >= n,
        "maxLength": lambda n: not text or len(value) <= n,
        "minItems": lambda n: not array or len(value) >= n,
        "maxItems": lambda n: not array or len(value) <= n,
        "items": lambda rule: not array or each(value, rule),
        "minProperties": lambda n: not mapping or len(value) >= n,
        "required": lambda names: not mapping or set(names) <= set(value),
        "propertyNames": lambda rule: each(keys, rule),
        "properties": lambda own: all(fits(keys[k], own[k], root) for k in keys if k in own),
        "additionalProperties": lambda rule: each(
            (keys[k] for k in keys if k not in rules.get("properties", ())), rule
        ),
    }
    return all(checks[word](rule) for word, rule in rules.items() if word not in NOTES)


def dataset(**keys):
    return {"datasets": {"reviews": {"path": "a.csv", **keys}}}


GOOD = [
    {},
    {"name": 2024, "corpus": "news/", "pretrained": "glove.txt", "metric": "macro_f1"},
    {"name": "Étude 1", "corpus": {"path": "news/", "latest": 3}, "metric": None},
    {"methods": "porter", "classifiers": "lstm", "embeddings": "cbow", "apply_to": "corpus"},
    {"methods": ["lemma-noun + porter@dataset"], "ablate": ["porter", "lemma"]},
    {"seeds": 3, "lstm": None, "class_weights": False},
    {"seeds": [0, 7], "lstm": {"units": 8}},
    dataset(text=[1, "body"], label=2, positive=True, separator="tab", quote="none"),
    dataset(labels={"1": 0, "2": None}, corpus="news/", test="b.csv", split=None),
    dataset(labels=[1, True, "good"]),
]
BAD = [
    {"method": "porter"},
    {"datasets": {}},
    {"datasets": {"../up": "a.csv"}},
    {"methods": ["portr"]},
    {"methods": ["porter@there"]},
    {"ablate": ["none"]},
    {"ablate": ["porter@corpus"]},
    {"classifiers": "forest"},
    {"classifiers": []},
    {"embeddings": ["glove"]},
    {"metric": "auc"},
    {"apply_to": ["test"]},
    {"seeds": 0},
    {"margin": 1},
    {"lstm": {"unit": 8}},
    {"cleaning": {"keep": True}},
    {"corpus": {"text": "body"}},
    dataset(lable="stars"),
    dataset(separator="ab"),
    dataset(test="b.csv", split="part"),
]


@pytest.mark.parametrize("changes", GOOD, ids=str)
def test_it_accepts_what_the_file_accepts(schema, changes):
    assert fits(study(**changes), schema, schema)
    assert fits(parse_study(study(**changes)).model_dump(mode="json"), schema, schema)


@pytest.mark.parametrize("changes", BAD, ids=str)
def test_it_refuses_what_the_file_refuses(schema, changes):
    assert not fits(study(**changes), schema, schema)
    with pytest.raises(BadInput):
        parse_study(study(**changes))


def test_it_accepts_the_examples_and_every_step(schema):
    paths = list((Path(__file__).parents[2] / "examples").glob("*.yaml"))
    assert paths
    for path in paths:
        assert fits(read_yaml(path.read_bytes(), path.name), schema, schema), path
    steps = [re.sub("-N$", "-12", name) for name in specs.every(specs.Step)]
    assert fits(study(methods=steps), schema, schema)
