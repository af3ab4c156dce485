"""What the workflow's pods do, with no cluster."""

import base64
import json
import os
from pathlib import Path

import pytest

from stembench import s3
from stembench.argo.finish import finish
from stembench.argo.parameters import read_parameters
from stembench.argo.pods import LOOPS, assign
from stembench.argo.run import Run, run_named
from stembench.argo.work import work
from stembench.client.uploads import upload_inputs
from stembench.errors import BadInput, Missing
from stembench.output_folder import RECEIPT
from stembench.planner import make_plan
from stembench.store import Store
from stembench.study_file import parse_study, read_yaml
from tests.core.workflows import add_corpus_file, planned, worked
from tests.helpers import TINY_MODELS, plan_of, study

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.usefixtures("here")


def read(given):
    items = [{"name": name, "value": value} for name, value in given.items()]
    return read_parameters(base64.b64encode(json.dumps(items).encode()), "s3://lab/inputs")


def parameters_in(file):
    workflow = read_yaml((ROOT / "argo" / file).read_bytes(), file)
    return {item["name"]: item["value"] for item in workflow["spec"]["arguments"]["parameters"]}


def test_full_is_the_thesis_grid_under_the_default_preset():
    full, gpu, keep = read(parameters_in("full.yaml"))
    assert (len(full.methods), full.embeddings, len(full.seeds)) == (5, ["cbow", "skipgram"], 4)
    assert (full.preset, gpu, keep) == ("default", False, 0)
    demo = read(parameters_in("demo.yaml")).study
    assert full.datasets == demo.datasets
    assert full.datasets["reviews"].path == "s3://lab/inputs/demo/reviews.csv"


def test_parameters_override_the_study_and_never_name_a_file_of_the_pod():
    given = {"study": "{seeds: 9, lstm: {units: 3}}", "seeds": "4, 7", "methods": "", "gpu": "True"}
    parsed, gpu, _ = read(given | {"dataset": "/etc/d.csv", "corpus": "s3://other/news/"})
    assert (parsed.seeds, parsed.lstm.units, len(parsed.methods), gpu) == ([4, 7], 3, 5, True)
    assert parsed.datasets["d"].path == "s3://lab/inputs/etc/d.csv"
    assert parsed.corpus.path == "s3://other/news/"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"seed": "3"}, "Did you mean 'seeds'"),
        ({"gpu": "1"}, "true or false"),
        ({"keep-reports": "-1"}, "a whole number"),
        ({}, "datasets"),
        ({"text": "body"}, "needs the parameter dataset"),
    ],
)
def test_wrong_parameters_are_bad_input(given, message):
    with pytest.raises(BadInput, match=message):
        read(given)


@pytest.mark.parametrize("gpu", [False, True])
def test_each_task_that_is_not_done_is_in_one_pod_that_some_loop_reaches(gpu):
    datasets = {"a (1).{{x}}": "reviews.csv"}
    plan = plan_of(embeddings=["cbow", "skipgram"], seeds=2, datasets=datasets)
    done = [key for key, task in plan.tasks.items() if task.name.endswith("none cbow seed 1")]
    pods, loops = assign(plan, done, gpu)
    reached = [name for names in loops.values() for name in names]
    reached += [later for name in list(reached) for later in pods[name].then]
    keys = [key for name in reached for key in pods[name].keys]
    assert sorted(keys) == sorted(plan.tasks.keys() - done)
    device = "-gpu" if gpu else ""
    sizes = {
        "prepare": 1,
        "normalise": 1,
        "bag-of-words": 1,
        f"cell{device}": 7,
        f"neural{device}": 1,
    }
    assert {loop: len(names) for loop, names in loops.items() if names} == sizes
    assert loops[f"neural{device}"] == ["a-1-x-none-lstm-cbow-seed-1"]


def test_the_chart_loops_over_every_list():
    template = (ROOT / "charts/stembench/templates/workflow-template.yaml").read_text()
    assert all(f'(list "{loop}" ' in template for loop in LOOPS)


def test_a_study_too_large_for_argo_is_refused():
    with pytest.raises(BadInput, match="needs 43 pods, and a workflow holds 42"):
        planned("run", most_pods=42, embeddings="cbow", seeds=10)


def test_reruns_keep_earlier_reports_and_the_latest_says_what_changed():
    changes = {"methods": [], "seeds": 1, "corpus": {"path": "news", "latest": 2}, **TINY_MODELS}
    latest = Path("store/reports/study/latest/report.md")
    add_corpus_file(3)
    add_corpus_file(2)
    worked("first", **changes)
    assert "Since the report before" not in latest.read_text()

    add_corpus_file(1)
    assert [name for name in worked("second", **changes) if "prepare" in name] == ["prepare 1.txt"]
    news = latest.read_text()
    assert "Files added: 1.txt." in news
    assert "Files removed: 3.txt." in news

    assert worked("third", **changes) == []
    assert latest.read_text() == news

    add_corpus_file(0)
    planned("stopped", **changes)
    finish(Store("store"), "stopped", False, Path("stopped"))
    assert "runs are missing" in latest.read_text()
    worked("mended", **changes)
    assert "Files added: 0.txt." in latest.read_text()
    assert len(list(Path("store/reports/study").glob("2*/report.html"))) == 5


def as_an_earlier_release_left_it(store):
    for name in store.files.list("reports"):
        if name.endswith(RECEIPT):
            store.files.delete(f"reports/{name}")


def test_latest_is_renewed_after_an_upgrade_and_left_once_it_is_edited(location):
    store, page = Store(location), "reports/study/latest/report.md"
    worked("first", location, methods=[], datasets={"old": "reviews.csv"})
    as_an_earlier_release_left_it(store)
    worked("second", location, methods=[])
    assert b"Since the report before" in store.files.read(page)
    assert not any("-old-" in name for name in store.files.list("reports/study/latest"))

    store.files.write(page, b"mine")
    worked("third", location)
    assert store.files.read(page) == b"mine"
    assert "latest report is not updated" in Run.load(store, "third").summary


def test_a_retried_workflow_reports_beside_a_report_that_it_cannot_replace():
    store, first = Store("store"), "reports/study/2020-01-01T000000Z-named-run"
    worked("run", methods=[])
    Run(plan=Run.load(store, "run").plan, report=first).save(store, "run")
    store.files.write(f"{first}/report.md", b"from before")
    finish(store, "run", True, Path("run"))
    assert store.files.read(f"{first}/report.md") == b"from before"
    assert b"Use `" in store.files.read(f"{run_named(store, 'named-run').report}/report.md")


def test_a_cell_with_no_gpu_fails_for_good_and_the_report_names_it():
    changes = {"methods": [], "embeddings": "cbow", "seeds": 1, **TINY_MODELS}
    worked("first", **changes)
    plan, store = planned("run", gpu=True, **changes | {"lstm": {"units": 2}}), Store("store")
    [pod] = json.loads(Path("run/neural-gpu").read_text())
    with pytest.raises(Missing, match="TensorFlow finds none"):
        work(plan, pod, store, Path("run"), gpu=True)
    finish(store, "run", False, Path("run"))
    assert "TensorFlow finds none" in Path(Path("run/address").read_text()).read_text()
    assert "1 of the study's runs are missing" in Run.load(store, "run").summary
    with pytest.raises(Missing):
        finish(store, "run", True, Path("run"))


def test_uploaded_inputs_give_the_keys_of_local_ones_and_are_sent_once(bucket):
    for number in (1, 2, 3):
        add_corpus_file(number)
    local, sent = parse_study(study(corpus={"path": "news", "latest": 2})), []
    store = Store(f"s3://{bucket}")
    for _ in range(2):
        remote = parse_study(upload_inputs(local, Path(), store, sent.append))
    assert len(sent) == 3
    assert list(make_plan(remote, Path("/"), store).tasks) == list(
        make_plan(local, Path(), store).tasks
    )


def test_the_inputs_bucket_uses_its_own_keys(bucket, monkeypatch):
    monkeypatch.setenv("STEMBENCH_INPUTS", f"s3://{bucket}/data")
    monkeypatch.setenv("STEMBENCH_INPUTS_ENDPOINT_URL", os.environ["AWS_ENDPOINT_URL"])
    monkeypatch.setenv("STEMBENCH_INPUTS_ACCESS_KEY_ID", "not-the-stores")
    monkeypatch.setenv("STEMBENCH_INPUTS_SECRET_ACCESS_KEY", "not-the-stores")
    s3.connect().upload_file("reviews.csv", bucket, "data/reviews.csv")
    with pytest.raises(BadInput, match="access key is unknown"):
        plan_of(datasets={"reviews": f"s3://{bucket}/data/reviews.csv"})
