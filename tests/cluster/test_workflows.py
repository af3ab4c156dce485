"""Whole workflows, with faults. They need Argo's executor: see docs/development.md."""

import fnmatch
import json
import os
import subprocess
import time
import uuid
from pathlib import Path

import pytest

from stembench.argo.run import Run
from stembench.client.nodes import every_node, pod_nodes
from stembench.plan import Plan
from tests.cluster.release import OWN_NODE, ROOT, call, eventually, main_of
from tests.helpers import TINY_MODELS, reviews, stembench, study, write_reviews, write_study
from tests.servers import free_port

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
    assert Path("study-report/runs.csv").read_text().count("linear") == 2


@pytest.mark.parametrize("victim", ["stembench/stage=embed", "stembench/minio"])
def test_a_pod_is_deleted_during_training(release, victim):
    name = submit(release, SLOW)
    eventually(
        lambda: [p for p in release.pods(name, "embed") if p["status"]["phase"] == "Running"]
    )
    release.kubectl("delete", "pods", "-l", victim)
    assert_as_local(release, name, SLOW)


def test_a_store_that_is_stopped_for_45_seconds_costs_no_pod(release):
    changes = SMALL | {"seeds": 2}
    name = submit(release, changes)
    eventually(lambda: release.pods(name, "embed"))
    release.kubectl("scale", "deployment/stembench-minio", "--replicas=0")
    eventually(lambda: not release.get("pods", "-l", "stembench/minio"))
    time.sleep(45)
    release.kubectl("scale", "deployment/stembench-minio", "--replicas=1")
    assert_as_local(release, name, changes)
    assert "Trying again" in release.argo("logs", name)
    assert {pod["phase"] for pod in pod_nodes(release.ended(name))} == {"Succeeded"}


def test_the_tunnel_outlasts_the_stores_pod(release):
    with release.store() as store:
        before = store.files.read("inputs/reviews.csv")
        release.kubectl("delete", "pods", "-l", "stembench/minio")
        assert store.files.read("inputs/reviews.csv") == before


@pytest.mark.skipif(not OWN_NODE, reason="Argo's server must be able to reach the Service")
def test_argos_server_shows_the_report_and_follow_fetches_it_once_argo_forgets(release):
    name = submit(release, {"methods": []})
    workflow, port = release.ended(name), free_port()
    [node] = (one for one in every_node(workflow).values() if one["displayName"] == "view")
    path = f"artifact-files/{release.namespace}/workflows/{name}/{node['id']}/inputs/report"
    options = ["--auth-mode=server", "--secure=false", "--configmap=controller-0", f"--port={port}"]
    with subprocess.Popen(["argo", "server", "--namespace=argo", *options]) as server:
        try:
            curl = ["curl", "-sf", "--noproxy", "*", "--retry", "20", "--retry-connrefused"]
            page = call(*curl, f"http://127.0.0.1:{port}/{path}")
        finally:
            server.kill()
    assert page == reported(release, workflow, "report.html")

    release.argo("delete", name)
    followed = stembench("follow", name, "-n", release.namespace)
    assert followed.returncode == 0, followed.stderr
    assert Path("study-report/report.html").read_text() == page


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
    assert [run["classifier"] for run in results["runs"]] == ["linear"]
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
    assert stages_run(release, next_run()) == [
        "plan",
        "report",
        "report",
    ]  # one is `expire`
    add("second.txt")
    eventually(lambda: stages_run(release, next_run()).count("prepare") == 1)
    with release.store() as store:
        assert b"Files added: second.txt" in store.files.read("reports/scheduled/latest/report.md")


def test_a_schedule_that_keeps_two_reports_stops_growing_and_spares_other_studies(other):
    def add(number):
        Path(f"{number}.txt").write_text("\n".join(text for text, _ in reviews(seed=number)))
        upload(other, f"{number}.txt", "news")

    def run(name):
        workflow = other.ended(name)
        assert workflow["status"]["phase"] == "Succeeded", other.argo("get", name)
        return workflow

    # The other study shares the first night's tasks, which the schedule would otherwise remove.
    nightly = study(**SMALL, name="nightly", corpus={"path": "news", "latest": 1})
    schedule = {"enabled": True, "cron": "0 0 29 2 *", "study": nightly, "keepReports": 2}
    other.install(schedule=schedule)
    upload(other, "reviews.csv")
    sizes = []
    for night in range(6):
        add(night)
        run(other.submit("--from=cronworkflow/stembench"))
        if night == 0:
            theirs = run(submit(other, nightly | {"name": "theirs", "methods": ["porter"]}))
        with other.store() as store:
            folders = ("tasks", "plans", "digests", "runs", "reports")
            files = [entry for folder in folders for entry in store.files.list(folder).values()]
            sizes.append((len(files), sum(entry.size for entry in files)))
    print("Files and bytes after each night:", sizes)

    (counts, totals) = zip(*sizes, strict=True)
    assert counts[1] < counts[2] == counts[3] == counts[4] == counts[5]
    assert totals[5] == pytest.approx(totals[2], rel=0.02)
    with other.store() as store:
        assert len(fnmatch.filter(store.files.list("reports/nightly"), "2*/report.html")) == 2
        plan = Plan.load(store, Run.load(store, theirs["metadata"]["uid"]).plan)
        assert store.manifests(plan.tasks).keys() == plan.tasks.keys()
