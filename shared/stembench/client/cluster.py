"""A namespace that has the chart installed: its workflows, and the way to its store."""

import base64
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from stembench import s3
from stembench.client.kubernetes_api import KubernetesApi, NotFound
from stembench.client.tunnel import tunnel
from stembench.errors import BadInput, Outage
from stembench.outages import outlast
from stembench.store import Store

ARGO = ("argoproj.io", "v1alpha1")
INSTANCE_LABEL = "workflows.argoproj.io/controller-instanceid"
MINIO_PORT = 9000

Resource = dict[str, Any]


class Cluster:
    def __init__(self, context: str | None, namespace: str | None, template: str) -> None:
        self._api = KubernetesApi(context)
        self.context, self.template = self._api.context, template
        self.namespace = namespace or self._api.namespace
        self._template = self._get("workflowtemplate", template, "Install the chart, or give -n.")
        annotations = self._template["metadata"].get("annotations", {})
        if "stembench/store" not in annotations:
            raise BadInput(f"the WorkflowTemplate {template} is not from stembench's chart.")
        self._store = json.loads(annotations["stembench/store"])
        self.inputs: str = annotations["stembench/inputs"]

    def workflow(self, name: str) -> Resource | None:
        """None if Argo has no such workflow, or has it no longer."""
        try:
            return outlast(partial(self._get, "workflow", name, ""))
        except NotFound:
            return None

    def submit(self, prefix: str, parameters: dict[str, str]) -> str:
        """Start a workflow, and return its name."""
        template = self._template["metadata"]
        labels = {key: value for key, value in template["labels"].items() if key == INSTANCE_LABEL}
        given = [{"name": name, "value": value} for name, value in parameters.items()]
        workflow = {
            "apiVersion": "/".join(ARGO),
            "kind": "Workflow",
            "metadata": {"generateName": f"{prefix}-", "labels": labels},
            "spec": {
                "workflowTemplateRef": {"name": template["name"]},
                "arguments": {"parameters": given},
            },
        }
        created = self._api.call(
            lambda api: api.custom.create_namespaced_custom_object(
                *ARGO, self.namespace, "workflows", workflow, **api.options
            ),
            f"workflows in the namespace {self.namespace}",
            "Install Argo.",
        )
        return str(created["metadata"]["name"])

    @contextmanager
    def store(self) -> Iterator[Store]:
        """Open the chart's store with its Secret's keys or, if it has none, with the user's."""
        options = {"region_name": self._store["region"] or None, **outlast(self._keys)}
        with ExitStack() as stack:
            endpoint = self._store["endpoint"] or None
            if self._store["minio"]:
                way = tunnel(self._api.connect, self.namespace, self._minio_pod, MINIO_PORT)
                endpoint = f"http://127.0.0.1:{stack.enter_context(way)}"
            yield Store(self._store["url"], s3.connect(endpoint_url=endpoint, **options))

    def _keys(self) -> dict[str, str]:
        if not (name := self._store["secret"]):
            return {}
        secret = self._api.call(
            lambda api: api.core.read_namespaced_secret(name, self.namespace, **api.options),
            f"Secret {name}",
            "Check the chart's store.existingSecret.",
        )
        return {
            key.lower(): base64.b64decode(secret.data[key]).decode()
            for key in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
        }

    def _minio_pod(self) -> str:
        pods = self._api.call(
            lambda api: api.core.list_namespaced_pod(
                self.namespace, label_selector=self._store["minio"], **api.options
            ),
            f"pods in the namespace {self.namespace}",
        )
        for pod in pods.items:
            if pod.status.phase == "Running" and not pod.metadata.deletion_timestamp:
                return str(pod.metadata.name)
        raise Outage(f"MinIO is not running. See `kubectl get pods -n {self.namespace}`.")

    def _get(self, kind: str, name: str, cure: str) -> Resource:
        found = self._api.call(
            lambda api: api.custom.get_namespaced_custom_object(
                *ARGO, self.namespace, f"{kind}s", name, **api.options
            ),
            f"{kind} {name} in the namespace {self.namespace}",
            cure,
        )
        return dict(found)
