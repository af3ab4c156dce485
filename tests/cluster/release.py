"""The chart, installed in a namespace of its own, and the ways to look at it."""

import base64
import json
import os
import subprocess
import time
import uuid
from pathlib import Path

from stembench import __version__
from stembench.client.cluster import Cluster
from stembench.client.nodes import pod_nodes

ROOT = Path(__file__).parents[2]
CHART = ROOT / "charts/stembench"
REGISTRY = os.environ.get("STEMBENCH_TEST_REGISTRY")
OWN_NODE = bool(os.environ.get("STEMBENCH_TEST_OWN_NODE"))
STAGES = ["plan", "prepare", "normalise", "embed", "classify", "classify-gpu", "report"]
NOWHERE = {stage: {"nodeSelector": {"pool": "absent"}} for stage in STAGES}
RESTRICTED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def eventually(look, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(1)
    return found


def main_of(pod):
    return next(one for one in pod["spec"]["containers"] if one["name"] == "main")


class Release:
    def __init__(self):
        self.namespace = f"stembench-test-{uuid.uuid4().hex[:6]}"
        self.instance = []
        call("kubectl", "create", "namespace", self.namespace)
        level = "pod-security.kubernetes.io/enforce=restricted"
        call("kubectl", "label", "namespace", self.namespace, level)

    def install(self, **values):
        """Install or upgrade, with these values over the tests' own."""
        own = {
            "images": {"registry": REGISTRY},
            "retry": {"backoff": "2s"},
            "cleanup": {"podDelay": "1h"},
        }
        call(
            *("helm", "upgrade", "--install", "stembench", CHART, "--wait", "--reset-values"),
            *("-n", self.namespace, "-f", ROOT / "argo/small-node.yaml"),
            *(f"--set-json={key}={json.dumps(value)}" for key, value in own.items()),
            *(f"--set-json={path}={json.dumps(value)}" for path, value in _leaves(values)),
        )
        self.instance = ["--instanceid", values["instanceID"]] if "instanceID" in values else []

    def remove(self):
        self.kubectl("delete", "cronworkflows,workflows", "--all", "--wait=false")
        call("kubectl", "delete", "namespace", self.namespace, "--wait=false")

    def kubectl(self, *arguments, **options):
        return call("kubectl", "-n", self.namespace, *arguments, **options)

    def argo(self, *arguments):
        return call("argo", "-n", self.namespace, *self.instance, *arguments)

    def get(self, *arguments):
        found = json.loads(self.kubectl("get", *arguments, "-o", "json"))
        return found.get("items", found)

    def store(self):
        return Cluster(None, self.namespace, "stembench").store()

    def keys(self):
        data = self.get("secret", "stembench-minio")["data"]
        return {name: base64.b64decode(value).decode() for name, value in data.items()}

    def submit(self, *arguments, **parameters):
        given = (f"--parameter={name}={value}" for name, value in parameters.items())
        source = arguments or ["--from=workflowtemplate/stembench"]
        return self.argo("submit", *source, *given, "-o", "name").strip()

    def start_at(self, template):
        source = ["--from=workflowtemplate/stembench", f"--entrypoint={template}"]
        return self.submit(*source, plan="a-plan", pod="a-pod")

    def run_pod(self, image, container, labels=None, **spec):
        """Run a plain pod. Return its exit status, and its last message with its log."""
        own = {"name": "main", "image": f"{REGISTRY}/stembench-{image}:{__version__}"}
        spec |= {
            "restartPolicy": "Never",
            "containers": [own | {"securityContext": RESTRICTED} | container],
            "volumes": [{"name": "scratch", "emptyDir": {}}],
        }
        metadata = {"generateName": f"{image}-", "labels": labels}
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
        name = self.kubectl("create", "-f", "-", "-o", "name", input=json.dumps(pod)).strip()
        eventually(lambda: self.get(name)["status"]["phase"] in ("Succeeded", "Failed"), 900)
        ending = self.get(name)["status"]["containerStatuses"][0]["state"]["terminated"]
        return ending["exitCode"], ending.get("message", "") + self.kubectl("logs", name)

    def phase(self, name):
        """None until the controller has seen the workflow."""
        return self.get("wf", name).get("status", {}).get("phase")

    def ended(self, name, seconds=900):
        ends = ("Succeeded", "Failed", "Error")
        eventually(lambda: self.phase(name) in ends, seconds)
        return self.get("wf", name)

    def attempts(self, name, template):
        found = pod_nodes(self.get("wf", name))
        return sorted(
            (node for node in found if node["templateName"] == template),
            key=lambda node: node["name"],
        )

    def pods(self, workflow, stage=None):
        labels = f"workflows.argoproj.io/workflow={workflow},stembench/stage"
        found = self.get("pods", "-l", f"{labels}={stage}" if stage else labels)
        return [pod for pod in found if "deletionTimestamp" not in pod["metadata"]]


def _leaves(values, above=""):
    for key, value in values.items():
        path = above + key.replace(".", r"\.")
        if isinstance(value, dict):
            yield from _leaves(value, f"{path}.")
        else:
            yield path, value
