"""Forwards a local port to a pod, as `kubectl port-forward` does."""

import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from kubernetes import client
from kubernetes.stream import portforward

from stembench.errors import Outage, StembenchError, StorageError
from stembench.outages import outlast


@contextmanager
def tunnel(
    connect: Callable[[], Any], namespace: str, find_pod: Callable[[], str], port: int
) -> Iterator[int]:
    """Yield a port on 127.0.0.1 that leads to the pod's, or to that of the pod that replaces it."""

    def open_remote() -> Any:
        pod = find_pod()
        # portforward() rewires the client that it is given, so each call gets a new one.
        request = client.CoreV1Api(connect()).connect_get_namespaced_pod_portforward
        try:
            return portforward(request, pod, namespace, ports=str(port)).socket(port)
        except client.ApiException as error:
            reason = str(error.reason).split(" -+-+- ")[0]
            kind = StorageError if "403" in reason.split() else Outage
            raise kind(f"cannot forward a port to the pod {pod}: {reason}") from None

    class Relay(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with suppress(StembenchError):  # the S3 client sees a closed connection
                remote = open_remote()
                threading.Thread(target=_copy, args=[remote, self.request], daemon=True).start()
                _copy(self.request, remote)
                remote.close()

    outlast(open_remote).close()
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while block := source.recv(1 << 16):
            target.sendall(block)
    with suppress(OSError):  # however the source ended, or the other side waits in vain
        target.shutdown(socket.SHUT_RDWR)
