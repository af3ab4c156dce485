"""A namespace that has the chart installed: its workflows, and the way to its store."""

import base64
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import urllib3
from kubernetes import client, config

from stembench import s3
from stembench.client.tunnel import tunnel
from stembench.errors import BadInput, StembenchError, StorageError
from stembench.store import Store

ARGO = ("argoproj.io", "v1alpha1")
INSTANCE_LABEL = "workflows.argoproj.io/controller-instanceid"
MINIO_PORT = 9000
TIMEOUT = 30

Resource = dict[str, Any]


class Unreachable(StembenchError):
    """The cluster's API did not answer, which may pass."""


@contextmanager
def _explained(what: str, cure: str) -> Iterator[None]:
    try:
        yield
    except client.ApiException as error:
        if error.status == 404:
            raise BadInput(f"there is no {what}. {cure}") from None
        if error.status in (401, 403):
            raise BadInput(f"you may not use {what}. Ask the cluster's operator.") from None
        raise Unreachable(
            f"the cluster answered {error.status} {error.reason} for {what}."
        ) from None
    except urllib3.exceptions.HTTPError:
        raise Unreachable(
            "cannot reach the cluster. Check that `kubectl get pods` works."
        ) from None


class Cluster:
    def __init__(self, context: str | None, namespace: str | None, template: str) -> None:
        try:
            contexts, current = config.list_kube_config_contexts()
            self._connect = partial(config.new_client_from_config, context=context)
            connection = self._connect()
        except config.ConfigException as error:
            raise BadInput(f"no cluster is set up here: {error} Set KUBECONFIG.") from None
        chosen = next((one for one in contexts if one["name"] == context), current)
        self.namespace = namespace or chosen["context"].get("namespace", "default")
        self._core, self._argo = client.CoreV1Api(connection), client.CustomObjectsApi(connection)
        self._template = self._get("workflowtemplate", template, "Install the chart, or give -n.")
        annotations = self._template["metadata"].get("annotations", {})
        if "stembench/store" not in annotations:
            raise BadInput(f"the WorkflowTemplate {template} is not from stembench's chart.")
        self._store = json.loads(annotations["stembench/store"])
        self.inputs: str = annotations["stembench/inputs"]

    def workflow(self, name: str) -> Resource:
        return self._get("workflow", name, "It may have been cleaned up; submit the study again.")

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
        with _explained(f"workflows in the namespace {self.namespace}", "Install Argo."):
            created = self._argo.create_namespaced_custom_object(
                *ARGO, self.namespace, "workflows", workflow, _request_timeout=TIMEOUT
            )
        return str(created["metadata"]["name"])

    @contextmanager
    def store(self) -> Iterator[Store]:
        """Open the chart's store with its Secret's keys or, if it has none, with the user's."""
        options = {"region_name": self._store["region"], **self._keys()}
        with ExitStack() as stack:
            endpoint = self._store["endpoint"] or None
            if self._store["minio"]:
                pod = self._minio_pod()
                port = stack.enter_context(tunnel(self._connect, self.namespace, pod, MINIO_PORT))
                endpoint = f"http://127.0.0.1:{port}"
            yield Store(self._store["url"], s3.connect(endpoint_url=endpoint, **options))

    def _keys(self) -> dict[str, str]:
        if not (name := self._store["secret"]):
            return {}
        with _explained(f"the Secret {name}", "Check the chart's store.existingSecret."):
            secret = self._core.read_namespaced_secret(
                name, self.namespace, _request_timeout=TIMEOUT
            )
        return {
            key.lower(): base64.b64decode(secret.data[key]).decode()
            for key in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
        }

    def _minio_pod(self) -> str:
        with _explained(f"the pods of the namespace {self.namespace}", ""):
            pods = self._core.list_namespaced_pod(
                self.namespace, label_selector=self._store["minio"], _request_timeout=TIMEOUT
            )
        for pod in pods.items:
            if pod.status.phase == "Running" and not pod.metadata.deletion_timestamp:
                return str(pod.metadata.name)
        raise StorageError(f"MinIO is not running. See `kubectl get pods -n {self.namespace}`.")

    def _get(self, kind: str, name: str, cure: str) -> Resource:
        with _explained(f"{kind} {name} in the namespace {self.namespace}", cure):
            return dict(
                self._argo.get_namespaced_custom_object(
                    *ARGO, self.namespace, f"{kind}s", name, _request_timeout=TIMEOUT
                )
            )
