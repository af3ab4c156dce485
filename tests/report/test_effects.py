import csv
import io

import pytest

from stembench.store import Store
from stembench_report.changes import changes
from stembench_report.report import report
from tests.helpers import output, write_reviews
from tests.report.staged import publish, stage, staged_report

LSTM = {"classifiers": "lstm", "seeds": 3}
WORTH = {"none": 0, "porter": 0.1, "lancaster": -0.1, "snowball": 0}


@pytest.fixture(autouse=True)
def many_reviews(here):
    write_reviews("reviews.csv", rows=2000)


def summed(cell):
    return 0.8 + sum(WORTH[step] for step in cell.method.partition("@")[0].split("+"))


def tables(results):
    return results.data["verdicts"]["reviews"]["tables"]


def verdicts(table):
    return {(one["step"], one["effect"]): one["verdict"] for one in table["ablation"]}


def test_each_steps_effect_has_the_sign_of_its_worth_and_the_verdict_of_its_pair():
    results = staged_report(summed, ablate=["porter", "lancaster", "snowball"])
    [table] = tables(results)
    assert len(table["ablation"]) == 7
    pairs = {frozenset((pair["a"], pair["b"])): pair for pair in table["pairs"]}
    for one in table["ablation"]:
        worth = WORTH[one["step"] or "none"]
        assert one["difference"] == pytest.approx(worth, abs=0.02)
        assert one["low"] < one["difference"] < one["high"]
        assert one["verdict"] == {0.1: "better", -0.1: "worse", 0: "equivalent"}[worth]
        assert one["p_holm"] == pairs[frozenset((one["a"], one["b"]))]["p_holm"]
    file = results.files["report-paper/1-reviews-ablation.csv"].decode("utf-8-sig")
    gains = [float(row["Gain"]) for row in csv.DictReader(io.StringIO(file))]
    assert gains == pytest.approx([100 * one["difference"] for one in table["ablation"]], abs=0.01)
    assert "all, against all but it" in results.summary
    assert b"What each step adds" in results.files["report.html"]


def test_one_step_has_one_row():
    [table] = tables(staged_report(summed, ablate=["porter"]))
    assert verdicts(table) == {("porter", "alone"): "better"}


def test_two_steps_with_a_run_missing_and_one_that_did_not_learn():
    levels = {"none": 0.8, "porter": None, "lancaster": 0.5, "porter+lancaster": 0.9}
    [table] = tables(staged_report(lambda c: levels[c.method], ablate=["porter", "lancaster"]))
    assert verdicts(table) == {
        ("porter", "alone"): "missing",
        ("lancaster", "alone"): "did not learn",
        ("porter", "left out"): "did not learn",
        ("lancaster", "left out"): "missing",
        (None, "together"): "better",
    }


def test_where_a_method_is_applied():
    levels = {"none": 0.8, "porter": 0.8, "porter@corpus": 0.9, "porter@dataset": 0.7}
    results = staged_report(
        lambda cell: levels[cell.method],
        ablate=["porter"],
        apply_to=["both", "corpus", "dataset"],
        seeds=3,
    )
    nbsvm, lstm = tables(results)
    assert ([one["place"] for one in nbsvm["ablation"]], nbsvm["places"]) == (["both"], [])
    assert [one["verdict"] for one in lstm["ablation"]] == ["equivalent", "better", "worse"]
    assert "corpus beats both and dataset; both beats dataset" in results.summary
    page = results.files["report.html"].decode()
    assert "<code>porter@corpus</code> applies <code>porter</code> only to what the vec" in page


def test_trained_vectors_against_random_ones():
    def accuracy(cell):
        return {"random": 0.5 if cell.method == "none" else 0.8, "cbow": 0.8}[cell.embedding]

    results = staged_report(accuracy, embeddings=["random", "cbow"], **LSTM)
    none, porter = results.data["verdicts"]["reviews"]["controls"]
    assert (none["embedding"], none["verdict"]) == ("cbow", "better")
    assert none["difference"] == pytest.approx(0.3, abs=0.03)
    assert (porter["method"], porter["verdict"]) == ("porter", "equivalent")
    assert "CBOW vectors against random ones are better under 1 method and equiv" in results.summary


def test_a_plug_in_that_is_not_installed_and_tells_little():
    plan = stage(lambda cell: None)
    for cell in plan.cells:
        plan.tasks[cell.key].settings.update(classifier="My_tree", model={"depths": [2, 4], "c": 1})
        cell.classifier = "My_tree"
        folds = [
            {"validation_accuracy": 0.8, "chosen": {"depth": depth, "c": 1}} for depth in (2, 4)
        ]
        publish(cell.key, output(plan.datasets["reviews"]).array("labels.npy"), folds)
    plan.study["classifiers"] = ["My_tree"]
    results = report(plan, Store("store"))
    sentence = "My_tree (depths = [2, 4], c = 1) ran once and chose depth on validation rows."
    assert sentence in results.files["report-paper/methods.txt"].decode()
    assert b"<td>depth = 4</td>" in results.files["report.html"]

    def changed(**study):
        now = results.data | {"study": plan.study | study}
        return changes(results.data, now)["settings"]

    assert changed(tree={"depths": [2]}, lstm=plan.study["lstm"] | {"new": 1}) == []
    assert changed(lstm=plan.study["lstm"] | {"units": 1}) == ["lstm"]
