"""earlier_export.tar.xz is an export of made-up reviews, with its scores, from commit 9ca4391."""

import copy
import json
import pickle
import shutil
import tarfile
import warnings
from pathlib import Path

import joblib
import numpy as np
import pytest

import stembench
from stembench.errors import BadInput
from stembench.specs import Step
from tests.core.made_up import command
from tests.helpers import TINY_MODELS, reviews, run_here, write_study

pytestmark = pytest.mark.usefixtures("here")
TEXTS = [text for text, _ in reviews(10, seed=5)]


def unpack(name):
    with tarfile.open(Path(__file__).parents[1] / name) as archive:
        archive.extractall(filter="data")


def export(*options):
    command("export", "study.yaml", "--store=store", "--to=model", *options)


@pytest.mark.parametrize("classifier", ["nbsvm", "lstm"])
def test_a_copy_is_the_same_model_whatever_becomes_of_the_folder(classifier):
    study = {"methods": ["phrases+porter"], "classifiers": [classifier], "seeds": 1, **TINY_MODELS}
    write_study(**study)
    run_here(**study)
    export("--method=phrases+porter")
    pipeline = stembench.load("model")
    scores = pipeline.scores(TEXTS)
    export("--method=none")
    assert not np.array_equal(stembench.load("model").scores(TEXTS), scores)

    pickled = pickle.dumps(pipeline)
    np.testing.assert_array_equal(pickle.loads(pickled).scores(TEXTS), scores)
    shutil.rmtree("model")
    joblib.dump(pickle.loads(pickled), "dumped")
    for other in (joblib.load("dumped"), copy.deepcopy(pipeline)):
        np.testing.assert_array_equal(other.scores(TEXTS), scores)
        assert other.description == pipeline.description


def test_only_the_steps_that_have_changed_are_named():
    write_study(methods=["stopwords+porter"])
    run_here(methods=["stopwords+porter"])
    export("--method=stopwords+porter")
    with warnings.catch_warnings(action="error", category=UserWarning):
        stembench.load("model")
    about = json.loads((path := Path("model/pipeline.json")).read_text())
    about["steps"][1] = "porter 0"
    path.write_text(json.dumps(about))
    with pytest.warns(UserWarning, match=r"trained: porter \(version 0, now [^)]*\)\. "):
        stembench.load("model")


def test_an_earlier_export_opens_and_says_that_cleaning_has_changed():
    unpack("end_to_end/earlier_export.tar.xz")
    then = json.loads(Path("predicted.json").read_text())
    with pytest.warns(UserWarning, match=r"cleaning \(version 1, now.* lemma \(version 1"):
        pipeline = stembench.load("model")
    same = np.isclose(pipeline.scores(then["texts"]), then["scores"], atol=1e-6).all(axis=1)
    assert same.tolist() == ["boring" not in text for text in then["texts"]]  # it has a new lemma

    write_study()
    run_here()
    with pytest.raises(BadInput, match=r"kept no receipt.*pipeline\.json"):
        export()


def test_an_export_from_an_earlier_store_has_the_versions_that_made_its_tokens(monkeypatch):
    monkeypatch.setattr(Step, "library_versions", lambda step: {"upgraded": "2"})
    unpack("report/earlier_store.tar.xz")
    export("--method=porter", "--classifier=nbsvm")
    with pytest.warns(UserWarning, match=r"cleaning \(version 1, .* porter \(version 1 nltk=="):
        stembench.load("model")


def test_a_model_file_cannot_lie_outside_the_folder():
    unpack("end_to_end/earlier_export.tar.xz")
    about = json.loads((path := Path("model/pipeline.json")).read_text())
    Path("model/model").mkdir()
    about["files"]["model/../model-words.json"] = about["files"]["model-words.json"]
    path.write_text(json.dumps(about))
    with pytest.raises(BadInput, match="missing or damaged"):
        stembench.load("model")
