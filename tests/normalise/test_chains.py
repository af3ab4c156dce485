import subprocess
import sys
from itertools import count

import numpy as np
import pytest

from stembench import specs, tokens
from stembench.errors import BadInput
from stembench.folds import Role
from stembench.store import Store
from stembench.study_file import parse_study
from stembench.task_runner import run_task
from stembench_normalise.method import Method
from stembench_normalise.steps import phrases
from tests.helpers import output, plan_of, study


def test_ablate_is_each_step_alone_all_together_and_all_but_each():
    parsed = parse_study({"datasets": {"d": "d.csv"}, "ablate": ["pos", "stopwords", "snowball"]})
    assert parsed.methods == [
        *("none", "pos", "stopwords", "snowball", "pos+stopwords+snowball"),
        *("stopwords+snowball", "pos+snowball", "pos+stopwords"),
    ]


def test_a_study_as_run_parses_to_itself():
    parsed = parse_study(study(ablate=["pos", "truncate-4"], apply_to=["corpus", "dataset"]))
    assert parse_study(parsed.model_dump(mode="json")).model_dump() == parsed.model_dump()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"methods": ["negation+snowbal"]}, "Did you mean 'snowball'"),
        ({"methods": ["truncate-N"]}, "put a number"),
        ({"methods": ["snowball+negation"], "language": "german"}, "'negation' does not work on"),
        ({"apply_to": "corpus", "classifiers": "nbsvm"}, "changes only vectors"),
        ({"embeddings": "pretrained"}, "name the file of vectors"),
        ({"methods": "phrases", "pretrained": "v.txt"}, "pretrained vectors do not have"),
    ],
)
def test_a_study_that_cannot_work_is_refused(changes, message):
    with pytest.raises(BadInput, match=message):
        parse_study(study(**changes))


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("stopwords+porter", {"dog": 5, "not": 3, "happi": 2, "run": 0}),
        ("contractions+stopwords-all", {"dogs": 5, "happy": 2, "run": 0}),
    ],
)
def test_each_token_knows_how_far_from_the_end_it_stood(method, expected):
    made = Method(method, "english", {})
    words, from_end = made.traced(made.text("The dogs were not happy; can't run"))
    assert {
        word: place for word, place in zip(words, from_end, strict=True) if word in expected
    } == expected


def test_a_step_that_learns_sees_no_test_row_of_the_fold(here, monkeypatch):
    seen = []
    monkeypatch.setattr(phrases, "learn", lambda texts: seen.append(list(texts)) or [])
    plan = plan_of(methods=["phrases"], folds=3)
    for task in plan.tasks.values():
        if task.stage != "classify":
            run_task(task, Store("store"), print)
    dataset = output(plan.datasets["reviews"])
    words = np.array(dataset.json("words.json"))
    texts = [words[ids].tolist() for ids in tokens.texts(dataset)]
    for fold, given in zip(dataset.array("folds.npy"), seen, strict=True):
        assert given == [texts[row] for row in np.flatnonzero(fold != Role.TEST)]


@pytest.mark.parametrize("name", ["none", "porter", "stopwords+snowball", "lemma+truncate-3"])
def test_a_vocabulary_s_forms_are_what_each_word_becomes_in_a_text(name):
    method, words = Method(name, "english", {}), ["the", "ponies", "were", "running", "don't"]
    assert method.works_on_words
    assert method.forms(words) == [method(method.text(word)) for word in words]


def numbering(language):
    numbers = count()
    return lambda words: [*words, f"text{next(numbers)}"]


def test_a_plug_in_s_step_keeps_no_state_from_the_worker_s_last_task(here, monkeypatch):
    step = specs.Step("numbering", f"{__name__}:numbering", works_on="tokens", is_plug_in=True)
    installed = [*specs._installed(), step]
    monkeypatch.setattr(specs, "_installed", lambda: installed)
    tasks = plan_of(methods=["numbering"]).tasks.values()
    [prepare] = (task for task in tasks if task.stage == "prepare")
    [task] = (t for t in tasks if (t.stage, t.settings.get("method")) == ("normalise", "numbering"))
    for store in ("first", "store"):
        for one in (prepare, task):
            run_task(one, Store(store), print)
    assert "text0" in output(task.key).json("words.json")


def test_nltk_starts_without_scipy_which_can_still_be_imported():
    script = """
import sys
from stembench_normalise.slim_nltk import import_nltk
import_nltk()
assert "nltk.stem" in sys.modules and not {"scipy", "sklearn"} & sys.modules.keys()
import scipy.sparse
"""
    subprocess.run([sys.executable, "-c", script], check=True)
