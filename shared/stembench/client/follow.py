"""Follows a workflow to its end, and fetches its report."""

import base64
import gzip
import json
import re
import time
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path, PurePosixPath

from stembench.argo.run import Run
from stembench.client.cluster import Cluster, Resource, Unreachable
from stembench.errors import BadInput, Missing, StembenchError
from stembench.results import write_report
from stembench.store.folder import Folder

SECONDS_BETWEEN_LOOKS = 3
MOST_FAILED_LOOKS = 40


def await_end(cluster: Cluster, name: str, tell: Callable[[str], None]) -> Resource:
    told, failed_looks = "", 0
    while True:
        try:
            workflow, failed_looks = cluster.workflow(name), 0
        except Unreachable:
            failed_looks += 1
            if failed_looks == MOST_FAILED_LOOKS:
                raise
        else:
            if workflow.get("status", {}).get("phase") in ("Succeeded", "Failed", "Error"):
                return workflow
            if (state := describe(workflow)) != told:
                tell(told := state)
        time.sleep(SECONDS_BETWEEN_LOOKS)


def pod_nodes(workflow: Resource) -> list[Resource]:
    status = workflow.get("status", {})
    every = status.get("nodes", {})
    if packed := status.get("compressedNodes"):
        every = json.loads(gzip.decompress(base64.b64decode(packed)))
    return [node for node in every.values() if node["type"] == "Pod"]


def describe(workflow: Resource) -> str:
    pods = pod_nodes(workflow)
    if not pods:
        return "Waiting for Argo to start the workflow."
    done = sum(pod["phase"] == "Succeeded" for pod in pods)
    active = [pod for pod in pods if pod["phase"] in ("Pending", "Running")]
    names = ", ".join(pod["displayName"].removesuffix("(0)") for pod in active[:2])
    stuck = (pod.get("message", "") for pod in active if pod["phase"] == "Pending")
    why = next((f" {text}" for text in stuck if text and text != "PodInitializing"), "")
    return f"{done} pods done, {len(active)} under way{': ' if names else ''}{names}.{why}"


def fetch_report(cluster: Cluster, workflow: Resource, out: Path | None) -> tuple[str, Path] | None:
    """Download the report, if there is one. Return its summary and its folder."""
    with cluster.store() as store:
        run = Run.load(store, workflow["metadata"]["uid"])
        if run is None or run.summary is None:
            return None
        out = out or Path(f"{PurePosixPath(run.report).parent.name}-report")
        names = store.files.list(run.report)
        write_report(
            {name: store.files.read(f"{run.report}/{name}") for name in names}, Folder(out)
        )
    return run.summary, out


def failure(workflow: Resource) -> StembenchError | None:
    """The first failure that no retry mended, with the exit status that its pod had."""
    if workflow["status"]["phase"] == "Succeeded":
        return None
    pods = pod_nodes(workflow)
    # A retry's name is its first attempt's, with another number in brackets.
    last_attempts = {
        re.sub(r"\(\d+\)$", "", pod["name"]): pod
        for pod in sorted(pods, key=itemgetter("startedAt"))
    }
    lasting = (pod for pod in last_attempts.values() if pod["phase"] != "Succeeded")
    first = next(lasting, workflow["status"])
    kinds = {"2": BadInput, "3": Missing}
    kind = kinds.get(first.get("outputs", {}).get("exitCode"), StembenchError)
    return kind(f"the workflow {workflow['metadata']['name']} failed: {first.get('message')}")
