"""The images do a study's work. These are plain pods: Argo's part is in test_workflows.py."""

import signal
import subprocess
from functools import partial
from pathlib import Path

from stembench import specs
from stembench.argo.run import Run
from stembench.plan import Plan, Pod
from tests.cluster.release import main_of
from tests.helpers import COMMAND, TINY_MODELS, output, plan_of, reviews, stembench, write_study
from tests.normalise.writers import HEADER, workbook, write_odd_times

STUDY = {"methods": ["lemma"], "embeddings": "cbow", "seeds": 1, **TINY_MODELS}
IMAGES = {
    "prepare": "normalise",
    "normalise": "normalise",
    "embed": "embed",
    "classify": "classify",
}
SHARED = ["--store=s3://stembench", "--outputs=/tmp/outputs"]


def run_pod(release, like, image, arguments):
    """Run an image with the security settings and environment of a workflow's pod."""
    container = {key: main_of(like)[key] for key in ("env", "securityContext")}
    container["env"] = [item for item in container["env"] if not item["name"].startswith("ARGO")]
    container |= {"args": arguments, "volumeMounts": [{"name": "scratch", "mountPath": "/tmp"}]}
    labels = {"stembench/release": like["metadata"]["labels"]["stembench/release"]}
    security = like["spec"]["securityContext"]
    status, said = release.run_pod(image, container, labels, securityContext=security)
    assert not any(key in said for key in release.keys().values())
    return status, said


def run_well(release, like, image, *arguments):
    status, message = run_pod(release, like, image, list(arguments))
    assert status == 0, message


def submit_and_plan(release, study):
    """Submit a study whose first pod never starts, stop following it, and plan in a plain pod."""
    release.install(stages={"plan": {"nodeSelector": {"pool": "absent"}}})
    with subprocess.Popen(
        [*COMMAND, "submit", write_study(**study), "-n", release.namespace],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as submit:
        assert any("under way: plan" in line for line in submit.stderr)
        submit.send_signal(signal.SIGINT)
        assert "stembench follow study-" in submit.stderr.read()
    [workflow] = release.get("workflows")
    assert (submit.returncode, workflow["status"]["phase"]) == (130, "Running")

    [first] = release.pods(workflow["metadata"]["name"])
    run_well(release, first, "normalise", *main_of(first)["args"])
    with release.store() as store:
        identifier = Run.load(store, workflow["metadata"]["uid"]).plan
        return workflow["metadata"], first, identifier, Plan.load(store, identifier)


def test_a_submitted_study_gives_the_local_predictions_in_the_images(release, here):
    workflow, first, identifier, plan = submit_and_plan(release, STUDY)
    run = partial(run_well, release, first)
    for stage, image in IMAGES.items():
        for pod, content in plan.pods.items():
            task = plan.tasks[content.keys[0]]
            if task.stage != stage:
                continue
            arguments = ["task", identifier, f"--pod={pod}", *SHARED]
            if task.name == "classify reviews none lstm cbow seed 1":
                status, message = run_pod(release, first, "classify-gpu", [*arguments, "--gpu"])
                assert (status, "TensorFlow finds none" in message) == (3, True), message
            run(image, *arguments)
    run("report", "pod", "report", f"--run={workflow['uid']}", "--status=Succeeded", *SHARED)

    release.argo("terminate", workflow["name"])
    followed = stembench("follow", workflow["name"], "--out", "fetched", "-n", release.namespace)
    assert (followed.returncode, "Terminate" in followed.stderr) == (1, True), followed.stderr
    assert stembench("run", "study.yaml", "--store", "store").returncode == 0
    assert Path("fetched/runs.csv").read_text() == Path("study-report/runs.csv").read_text()
    with release.store() as store:
        for cell in plan_of(**STUDY).cells:
            theirs = store.fetch(store.manifest(cell.key), "predictions.npy", here / "remote")
            assert theirs.read_bytes() == output(cell.key).path("predictions.npy").read_bytes()


def test_every_step_embedding_and_classifier_runs_in_its_image(release, here):
    """The pods have no route out, so nothing can be downloaded."""
    steps = [name.replace("-N", "-6") for name in specs.every(specs.Step) if name != "phrases"]
    Path("vectors.txt").write_text("film 1 0\nsuperb 0 1\nawful 0 -1\n")
    Path("corpus.txt").write_text("".join(f"{text}\n" for text, _ in reviews(seed=1)))
    write_odd_times("reviews.parquet", list(reviews()))
    Path("reviews.xlsx").write_bytes(workbook({"A": [HEADER, *reviews(40, seed=2)]}))
    study = {
        "datasets": {"reviews": {"path": "reviews.parquet", "test": "reviews.xlsx"}},
        "corpus": "corpus.txt",
        "methods": ["+".join(steps), "phrases@dataset"],
        "embeddings": ["fasttext", "random", "pretrained"],
        "pretrained": "vectors.txt",
        "classifiers": ["naive-bayes", "logistic", "svm", "cnn"],
        "seeds": 1,
        "fasttext": {"dimensions": 8, "epochs": 1},
        "cnn": {"filters": 4, "epochs": 1},
    }
    workflow, first, _, plan = submit_and_plan(release, study)

    keys = [(IMAGES[task.stage], key) for key, task in plan.tasks.items()]
    plan.pods = {
        image: Pod(keys=[key for own, key in keys if own == image]) for image in IMAGES.values()
    }
    with release.store() as store:
        identifier = plan.save(store)
    for image in plan.pods:
        run_well(release, first, image, "task", identifier, f"--pod={image}", *SHARED)
    report = ["pod", "report", f"--run={workflow['uid']}", "--status=Succeeded", *SHARED]
    run_well(release, first, "report", *report)
    with release.store() as store:
        assert store.manifests(plan.tasks).keys() == plan.tasks.keys()
