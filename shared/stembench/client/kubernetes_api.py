"""A login to one context of the kubeconfig, and the meaning of its API's errors."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import urllib3
from kubernetes import client, config

from stembench.errors import BadInput, Outage, StembenchError

TIMEOUT = 30


class NotFound(BadInput):
    """The cluster has no such thing."""


class KubernetesApi:
    def __init__(self, context: str | None) -> None:
        try:
            contexts, current = config.list_kube_config_contexts()
            # By name from here on: the current context may change while a workflow runs.
            self.context: str = context or current["name"]
            self._log_in()
        except config.ConfigException as error:
            raise BadInput(f"no cluster is set up here: {error} Set KUBECONFIG.") from None
        [chosen] = (one["context"] for one in contexts if one["name"] == self.context)
        self.namespace: str = chosen.get("namespace", "default")
        self.options = {"_request_timeout": TIMEOUT}

    def connect(self) -> Any:
        return config.new_client_from_config(context=self.context)

    def call(self, action: Callable[["KubernetesApi"], Any], what: str, cure: str = "") -> Any:
        try:
            try:
                return action(self)
            except client.ApiException as error:
                if error.status != 401:
                    raise
            # The token has expired. The kubeconfig, or the program that it names, has the next.
            with suppress(config.ConfigException):
                self._log_in()
            return action(self)
        except client.ApiException as error:
            raise _meaning(error, what, cure) from None
        except urllib3.exceptions.HTTPError:
            raise Outage("cannot reach the cluster. Check that `kubectl get pods` works.") from None

    def _log_in(self) -> None:
        connection = self.connect()
        self.core, self.custom = client.CoreV1Api(connection), client.CustomObjectsApi(connection)


def _meaning(error: Any, what: str, cure: str) -> StembenchError:
    if error.status == 404:
        return NotFound(f"there is no {what}. {cure}")
    if error.status == 401:
        return BadInput("the cluster does not accept your login, which may have expired. Log in.")
    if error.status == 403:
        return BadInput(f"you may not use {what}. Ask the cluster's operator.")
    return Outage(f"the cluster answered {error.status} {error.reason} for {what}.")
