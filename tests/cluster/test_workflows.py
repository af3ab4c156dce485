"""Whole workflows, with faults. They need Argo's executor: see docs/development.md."""

import json
import os
import uuid
from pathlib import Path

import pytest

from stembench.argo.run import Run
from tests.cluster.release import OWN_NODE, ROOT, call, eventually, main_of
from tests.helpers import TINY_MODELS, reviews, stembench, study, write_reviews, write_study

pytestmark = pytest.mark.skipif(
    OWN_NODE and not os.environ.get("ARGOEXEC"),
    reason="whole workflows need Argo's executor, which no package has: set ARGOEXEC",
)
SMALL = {"methods": [], "embeddings": "cbow", "seeds": 1, **TINY_MODELS}
SLOW = SMALL | {"word2vec": TINY_MODELS["word2vec"] | {"epochs": 3000}}


def upload(release, file, folder=""):
    assert stembench("upload", file, "--to", folder, "-n", release.namespace).returncode == 0


@pytest.fixture(autouse=True)
def new_reviews(release, here):
    """Reviews that the store has not seen, so that every task has to run."""
    write_reviews("reviews.csv", seed=uuid.uuid4().hex)
    upload(release, "reviews.csv")


def submit(release, changes, **parameters):
    return release.submit(study=json.dumps(study(**changes)), **parameters)


def reported(release, workflow, file):
    with release.store() as store:
        folder = Run.load(store, workflow["metadata"]["uid"]).report
        return store.files.read(f"{folder}/{file}").decode()


def assert_as_local(release, name, changes):
    workflow = release.ended(name)
    assert workflow["status"]["phase"] == "Succeeded", release.argo("get", name)
    assert stembench("run", write_study(**changes)).returncode == 0
    assert reported(release, workflow, "runs.csv") == Path("study-report/runs.csv").read_text()


def stages_run(release, name):
    return sorted(pod["metadata"]["labels"]["stembench/stage"] for pod in release.pods(name))


def test_full_equals_a_local_run_and_then_trains_nothing(release):
    small = {"dataset": "reviews.csv", "methods": "porter", "models": "cbow", "seeds": 1}
    name = release.submit(ROOT / "argo/full.yaml", **small)
    assert_as_local(release, name, {"embeddings": "cbow", "seeds": 1})
    seen = release.argo("logs", name) + json.dumps(release.ended(name))
    seen += reported(release, release.ended(name), "results.json")
    assert not any(key in seen for key in release.keys().values())

    again = release.submit(ROOT / "argo/full.yaml", **small)
    assert release.ended(again)["status"]["phase"] == "Succeeded"
    assert stages_run(release, again) == ["plan", "report"]


def test_the_demo_needs_no_parameters(release):
    upload(release, ROOT / "build/reviews.csv", "demo")
    name = release.submit(ROOT / "argo/demo.yaml")
    assert release.ended(name)["status"]["phase"] == "Succeeded"


def test_submit_fetches_the_report(release):
    finished = stembench("submit", write_study(), "-n", release.namespace)
    assert finished.returncode == 0, finished.stderr
    assert Path("study-report/runs.csv").read_text().count("nbsvm") == 2


@pytest.mark.parametrize("victim", ["stembench/stage=embed", "stembench/minio"])
def test_a_pod_is_deleted_during_training(release, victim):
    name = submit(release, SLOW)
    eventually(
        lambda: [p for p in release.pods(name, "embed") if p["status"]["phase"] == "Running"]
    )
    release.kubectl("delete", "pods", "-l", victim)
    assert_as_local(release, name, SLOW)


def test_an_out_of_memory_kill_is_retried_with_more(release):
    release.install(stages={"classify": {"memory": "200Mi"}})
    name = submit(release, SMALL)
    assert_as_local(release, name, SMALL)
    assert any(
        "OOMKilled" in node.get("message", "") for node in release.attempts(name, "classify")
    )


def test_bad_input_fails_once_and_says_why(release):
    name = release.submit(dataset="reviews.csv", text="reveiw")
    assert release.ended(name)["status"]["phase"] == "Failed"
    assert "Did you mean 'review'?" in release.argo("get", name)
    assert len(release.attempts(name, "plan")) == 1


@pytest.mark.skipif(not OWN_NODE, reason="it makes the node claim a GPU that it lacks")
def test_a_cell_that_finds_no_gpu_is_named_in_the_report_of_a_failed_workflow(release):
    patch = json.dumps({"status": {"capacity": {"nvidia.com/gpu": "1"}}})
    call("kubectl", "patch", "node", "node", "--subresource=status", "--type=merge", "-p", patch)
    workflow = release.ended(name := submit(release, SMALL, gpu="true"))
    assert workflow["status"]["phase"] == "Failed"
    asking = [
        p for p in release.pods(name) if "nvidia.com/gpu" in main_of(p)["resources"]["limits"]
    ]
    assert ["lstm" in " ".join(main_of(pod)["args"]) for pod in asking] == [True]
    results = json.loads(reported(release, workflow, "results.json"))
    assert [run["classifier"] for run in results["runs"]] == ["nbsvm"]
    assert ["finds none" in cell["reason"] for cell in results["missing"]] == [True]


def test_the_schedule_does_nothing_until_a_file_arrives(release):
    def add(file):
        Path(file).write_text("\n".join(text for text, _ in reviews(seed=uuid.uuid4().hex)))
        upload(release, file, "news")

    def next_run():
        names = eventually(lambda: {w["metadata"]["name"] for w in release.get("wf")} - seen)
        seen.add(name := min(names))
        assert release.ended(name)["status"]["phase"] == "Succeeded"
        return name

    seen = set()
    add("first.txt")
    scheduled = study(**SMALL, corpus="news")
    release.install(schedule={"enabled": True, "cron": "* * * * *", "study": scheduled})
    assert "embed" in stages_run(release, next_run())
    assert stages_run(release, next_run()) == ["plan", "report"]
    add("second.txt")
    eventually(lambda: stages_run(release, next_run()).count("prepare") == 1)
    with release.store() as store:
        assert b"Files added: second.txt" in store.files.read("reports/scheduled/latest/report.md")
