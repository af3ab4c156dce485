import csv
import io
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from gensim.models import KeyedVectors
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import stembench
from stembench import specs
from stembench.cli.predict import predict
from stembench.errors import BadInput
from stembench.export import choose, export
from stembench.folds import Role
from stembench.store import Store
from tests.helpers import TINY_MODELS, output, reviews, run_here, write_csv

METHOD = "negation+stopwords+phrases+snowball"
CLASSIFIERS = list(specs.every(specs.Classifier))
CAPPED = {"epochs": 2, "max_tokens": 7}

IN_A_FRESH_PROCESS = """
import json, sys, stembench
texts, found = json.load(sys.stdin), {}
for folder in sys.argv[1:]:
    pipeline = stembench.load(folder)
    scores = pipeline.scores(texts).tolist()
    found[folder] = pipeline.predict(texts), scores, "tensorflow" in sys.modules
print(json.dumps(found))
"""


def exported(plan, folder="model", refit=False, **named):
    return export(plan, Store("store"), choose(plan, Store("store"), named), refit, Path(folder))


def test_every_classifier_repeats_its_stored_predictions_with_no_store(here):
    rows = [
        (f"<p>Not happy, {text}</p> filmsy{'x' * (n % 90)}", label)
        for n, (text, label) in enumerate(reviews())
    ]
    write_csv("reviews.csv", rows)
    plan = run_here(
        methods=[METHOD],
        classifiers=CLASSIFIERS,
        embeddings="fasttext",
        seeds=1,
        fasttext=TINY_MODELS["word2vec"] | {"epochs": 3},
        lstm=TINY_MODELS["lstm"] | CAPPED,
        cnn=CAPPED,
    )
    dataset = output(plan.datasets["reviews"])
    tested = np.flatnonzero(dataset.array("folds.npy")[0] == Role.TEST)
    texts, classes = [dataset.json("texts.json")[row] for row in tested], dataset.facts["classes"]
    stored = {}
    for cell in (cell for cell in plan.cells if cell.method == METHOD):
        exported(plan, cell.classifier, method=METHOD, classifier=cell.classifier)
        stored[cell.classifier] = [
            output(cell.key).array(f"{n}.npy") for n in ("predictions", "scores")
        ]
        if cell.embedding:
            vectors = KeyedVectors.load_word2vec_format(f"{cell.classifier}/vectors.txt")
            trained = output(plan.tasks[cell.key].needs["vectors"][0])
            assert (vectors.vectors == trained.array("vectors-0.npy")).all()
    shutil.rmtree("store")

    linear_first = sorted(CLASSIFIERS, key=lambda name: name in ("lstm", "cnn"))
    command = [sys.executable, "-c", IN_A_FRESH_PROCESS, *linear_first]
    answer = subprocess.check_output(command, input=json.dumps(texts), text=True)
    for name, (labels, scores, tensorflow) in json.loads(answer).items():
        assert labels == [classes[number] for number in stored[name][0]], name
        np.testing.assert_allclose(scores, stored[name][1], atol=1e-5, err_msg=name)
        assert tensorflow == (name in ("lstm", "cnn"))


def test_the_advised_pipeline_is_exported_and_a_refit_learns_the_test_rows(here):
    plan = run_here(classifiers=["nbsvm", "svm"])
    choice = specs.service("report")(plan, Store("store")).data["verdicts"]["reviews"]["choice"]
    about = exported(plan)
    assert (about.method, about.classifier) == (choice["method"], choice["classifier"])

    dataset = output(plan.datasets["reviews"])
    tested = dataset.array("folds.npy")[0] == Role.TEST
    texts, labels = (
        np.array(dataset.json("texts.json"))[tested],
        dataset.array("labels.npy")[tested],
    )

    def margin():
        return stembench.load("model").scores(texts)[np.arange(len(texts)), labels].mean()

    before = margin()
    assert exported(plan, refit=True).refit
    assert margin() > before


def test_export_spares_other_files_and_load_refuses_damage(here):
    plan = run_here(methods=[])
    with pytest.raises(BadInput, match="holds other files"):
        exported(plan, ".")
    with pytest.raises(BadInput, match="Did you mean 'linear'"):
        exported(plan, classifier="linaer")
    Path("model", next(iter(exported(plan).files))).write_text("cut")
    with pytest.raises(BadInput, match="missing or damaged"):
        stembench.load("model")


def predicted(*arguments, **options):
    result = CliRunner().invoke(predict, ["model", *arguments], catch_exceptions=False, **options)
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_predict_keeps_the_columns_and_adds_scores(here):
    exported(run_here(methods=[]))
    rows = [("007", "@me superb,\nwonderful", "a long note of words"), ("=1+1", "awful", "")]
    good, bad = predicted(str(write_csv("new.csv", rows, ["id", "Review", "predicted"])))
    assert list(good.values())[:4] == [*rows[0], "positive"]
    assert list(good)[3:] == ["new_predicted", "new_score_negative", "new_score_positive"]
    assert (bad["id"], bad["new_predicted"]) == ("'=1+1", "negative")
    assert float(good["new_score_positive"]) > 0 > float(bad["new_score_positive"])

    assert len(predicted(input="Review, as I once promised you\nawful, really\n")) == 2
    assert len(predicted(input="superb\t1\nawful\t0\n")) == 2
    assert predicted(input="id,review\n7,awful\n")[0]["id"] == "7"
    lines = predicted(input="superb, really\n\nawful, really\n")
    assert [row["text"] for row in lines] == ["superb, really", "", "awful, really"]
    assert (lines[0]["predicted"], lines[2]["predicted"]) == ("positive", "negative")


def test_predict_reads_new_data_as_the_study_read_its_own(here):
    rows = list(reviews(60))
    first, *others = (
        (label, text, f"a note that says nothing {text[::-1]}") for text, label in rows
    )
    write_csv("bare.csv", others, first)
    for number, (text, label) in enumerate(rows):
        Path("folders", label).mkdir(parents=True, exist_ok=True)
        Path("folders", label, f"{number}.txt").write_text(f"{text}\nThe end.")

    for dataset in ({"path": "bare.csv", "text": 2}, {"path": "folders"}):
        exported(run_here(methods=[], datasets={"d": dataset}))
        found = predicted(dataset["path"])
        right = [row["predicted"] in row.get("file", row.get("1")) for row in found]
        assert len(right) == 60
        assert np.mean(right) > 0.9


def test_predict_gives_several_labels(here):
    rows = [(text, int("superb" in text), int("awful" in text)) for text, _ in reviews()]
    write_csv("reviews.csv", rows, ["text", "good", "bad"])
    exported(run_here(methods=[], datasets={"d": {"path": "reviews.csv", "label": "2-3"}}))
    pipeline = stembench.load("model")
    assert pipeline.predict(["superb", "the film", "awful superb"]) == [
        ["good"],
        [],
        ["bad", "good"],
    ]
    with pytest.raises(BadInput, match="a list of texts"):
        pipeline.predict("superb")


def test_a_normaliser_works_in_scikit_learn():
    assert stembench.Normaliser("snowball").transform(["Running dogs!", None]) == ["run dog", ""]
    texts, labels = zip(*reviews(), strict=True)
    steps = stembench.Normaliser("phrases+porter"), CountVectorizer(), LogisticRegression()
    model = clone(make_pipeline(*steps)).fit(texts, labels)
    assert pickle.loads(pickle.dumps(model)).predict(["Loved it"]).tolist() == ["positive"]
