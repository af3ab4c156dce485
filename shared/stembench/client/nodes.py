"""What a workflow's object says of its pods."""

import base64
import gzip
import json
import re
from operator import itemgetter

from backports import zstd

from stembench.client.cluster import Resource
from stembench.store.records import Failure

_UNPACKERS = {b"\x1f\x8b": gzip.decompress, b"\x28\xb5": zstd.decompress}


def every_node(workflow: Resource) -> dict[str, Resource]:
    """There are none here if Argo has moved them to its database, or packed them with Brotli."""
    status = workflow.get("status", {})
    packed = base64.b64decode(status.get("compressedNodes", ""))
    unpack = _UNPACKERS.get(packed[:2])
    return dict(json.loads(unpack(packed)) if unpack else status.get("nodes", {}))


def pod_nodes(workflow: Resource) -> list[Resource]:
    return [node for node in every_node(workflow).values() if node["type"] == "Pod"]


def describe(workflow: Resource) -> str:
    status, pods = workflow.get("status", {}), pod_nodes(workflow)
    if not pods and status.keys() & {"offloadNodeStatusVersion", "compressedNodes"}:
        return "Running. Argo's own server has the list of its pods."
    if not pods:
        return "Waiting for Argo to start the workflow."
    done = sum(pod["phase"] == "Succeeded" for pod in pods)
    active = [pod for pod in pods if pod["phase"] in ("Pending", "Running")]
    names = ", ".join(pod["displayName"].removesuffix("(0)") for pod in active[:2])
    stuck = (pod.get("message", "") for pod in active if pod["phase"] == "Pending")
    why = next((f" {text}" for text in stuck if text and text != "PodInitializing"), "")
    return f"{done} pods done, {len(active)} under way{': ' if names else ''}{names}.{why}"


def lasting_failure(workflow: Resource) -> Failure | None:
    """The first failure of a pod that no retry mended."""
    # A retry's name is its first attempt's, with another number in brackets.
    last_attempts = {
        re.sub(r"\(\d+\)$", "", pod["name"]): pod
        for pod in sorted(pod_nodes(workflow), key=itemgetter("startedAt"))
    }
    for pod in last_attempts.values():
        if pod["phase"] != "Succeeded":
            status = int(pod.get("outputs", {}).get("exitCode", 1))
            return Failure(status=status, message=pod.get("message", pod["phase"]))
    return None
