from pathlib import Path
from types import SimpleNamespace

import pytest

from stembench.errors import BadInput
from stembench.redo import undo
from stembench.store import Store
from tests.core.made_up import command, finished
from tests.helpers import run_here, write_reviews, write_study

pytestmark = pytest.mark.usefixtures("here")
BOTH = {"classifiers": ["nbsvm", "lstm"], "seeds": 1}


def keys(plan, stage):
    return {key for key, task in plan.tasks.items() if task.stage == stage}


def test_what_was_made_from_a_stage_goes_with_it_in_any_study(location):
    plan, store = finished(location, **BOTH), Store(location)
    other = finished(location, classifiers=["lstm"], seeds=2, methods=[], lstm={"units": 3})
    tasks = plan.tasks | other.tasks
    removed = undo(keys(plan, "embed"), plan, store)
    assert sorted(tasks[key].name for key in removed) == [
        "classify reviews none lstm skipgram seed 1",
        "classify reviews none lstm skipgram seed 1",
        "classify reviews porter lstm skipgram seed 1",
        "embed reviews none skipgram seed 1",
        "embed reviews porter skipgram seed 1",
    ]
    assert {name.split("/")[0] for name in store.files.list("tasks")} == tasks.keys() - removed


def test_no_task_ever_outlives_its_inputs(monkeypatch):
    plan, store = finished(**BOTH), Store("store")
    delete = store.files.delete

    def checked(name):
        delete(name)
        done = {path.parent.name for path in Path("store").glob("tasks/*/manifest.json")}
        assert all(done.issuperset(plan.tasks[key].needed) for key in done)

    monkeypatch.setattr(store.files, "delete", checked)
    assert undo(keys(plan, "prepare"), plan, store) == plan.tasks.keys()


def test_run_remakes_the_stage_and_keeps_the_chosen_classifiers_in_its_hint(monkeypatch):
    results = SimpleNamespace(files={}, missing=[], summary="", write=lambda out: None)
    no_report = SimpleNamespace(service=lambda name: lambda plan, store: results)
    monkeypatch.setattr("stembench.local.specs", no_report)
    plan, store = run_here(methods=[], folds=None, classifiers="naive-bayes"), Store("store")
    before = store.manifests(plan.tasks)
    options = ["--data=reviews.csv", "--methods=none", "--classifiers=naive-bayes", "--store=store"]
    said = command("run", *options, "--jobs=1", "--redo=normalise")
    after = store.manifests(plan.tasks)
    assert [one.stage for key, one in after.items() if one == before[key]] == ["prepare"]
    assert len(after) == 3
    assert "--classifiers naive-bayes,lstm" in said
    assert "--redo" not in said


def test_bad_input_deep_in_a_file_removes_nothing():
    plan = finished()
    with Path(write_reviews("bad.csv", rows=30_000, seed=1)).open("ab") as file:
        file.write(b'"never closed,positive\n\xff')
    write_study(datasets={"reviews": "reviews.csv", "bad": "bad.csv"})
    command("plan", "study.yaml", "--store=store")
    with pytest.raises(BadInput, match=r"bad\.csv"):
        command("run", "study.yaml", "--store=store", "--redo=prepare", "--jobs=1")
    assert Store("store").manifests(plan.tasks).keys() == plan.tasks.keys()
