"""The images do a study's work. These are plain pods: Argo's part is in test_workflows.py."""

import json
import signal
import subprocess
from pathlib import Path

from stembench.argo.run import Run
from stembench.plan import Plan
from tests.cluster.release import REGISTRY, eventually, main_of
from tests.helpers import COMMAND, TINY_MODELS, output, plan_of, stembench, write_study

STUDY = {"methods": ["lemma"], "embeddings": "cbow", "seeds": 1, **TINY_MODELS}


def run_pod(release, like, image, arguments):
    """Run an image with the security settings and environment of a workflow's pod."""
    container = {key: main_of(like)[key] for key in ("name", "env", "securityContext")}
    container["env"] = [item for item in container["env"] if not item["name"].startswith("ARGO")]
    container |= {
        "image": f"{REGISTRY}/stembench-{image}:0.1.0",
        "args": arguments,
        "volumeMounts": [{"name": "scratch", "mountPath": "/tmp"}],
    }
    spec = {
        "restartPolicy": "Never",
        "securityContext": like["spec"]["securityContext"],
        "containers": [container],
        "volumes": [{"name": "scratch", "emptyDir": {}}],
    }
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"generateName": f"{image}-"},
        "spec": spec,
    }
    name = release.kubectl("create", "-f", "-", "-o", "name", input=json.dumps(pod)).strip()
    eventually(lambda: release.get(name)["status"]["phase"] in ("Succeeded", "Failed"), 900)
    log = release.kubectl("logs", name)
    assert not any(key in log for key in release.keys().values())
    ending = release.get(name)["status"]["containerStatuses"][0]["state"]["terminated"]
    return ending["exitCode"], ending.get("message", log)


def test_a_submitted_study_gives_the_local_predictions_in_the_images(release, here):
    release.install(stages={"plan": {"nodeSelector": {"pool": "absent"}}})
    place = ["-n", release.namespace]
    with subprocess.Popen(
        [*COMMAND, "submit", write_study(**STUDY), *place],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as submit:
        assert any("under way: plan" in line for line in submit.stderr)
        submit.send_signal(signal.SIGINT)
        assert "stembench follow study-" in submit.stderr.read()
    [workflow] = release.get("workflows")
    assert (submit.returncode, workflow["status"]["phase"]) == (130, "Running")

    name, uid = workflow["metadata"]["name"], workflow["metadata"]["uid"]
    [first] = release.pods(name)
    shared = ["--store=s3://stembench", "--outputs=/tmp/outputs"]

    def run(image, *arguments):
        status, message = run_pod(release, first, image, list(arguments))
        assert status == 0, message

    run("normalise", *main_of(first)["args"])
    with release.store() as store:
        identifier = Run.load(store, uid).plan
        plan = Plan.load(store, identifier)
    stages = {
        "prepare": "normalise",
        "normalise": "normalise",
        "embed": "embed",
        "classify": "classify",
    }
    for stage, image in stages.items():
        for pod, content in plan.pods.items():
            task = plan.tasks[content.keys[0]]
            if task.stage != stage:
                continue
            arguments = ["task", identifier, f"--pod={pod}", *shared]
            if task.name == "classify reviews none lstm cbow seed 1":
                status, message = run_pod(release, first, "classify-gpu", [*arguments, "--gpu"])
                assert (status, "TensorFlow finds none" in message) == (3, True), message
            run(image, *arguments)
    run("report", "pod", "report", f"--run={uid}", "--status=Succeeded", *shared)

    release.argo("terminate", name)
    followed = stembench("follow", name, "--out", "fetched", *place)
    assert (followed.returncode, "Terminate" in followed.stderr) == (1, True), followed.stderr
    assert stembench("run", "study.yaml", "--store", "store").returncode == 0
    assert Path("fetched/runs.csv").read_text() == Path("study-report/runs.csv").read_text()
    with release.store() as store:
        for cell in plan_of(**STUDY).cells:
            theirs = store.fetch(store.manifest(cell.key), "predictions.npy", here / "remote")
            assert theirs.read_bytes() == output(cell.key).path("predictions.npy").read_bytes()
