"""Forwards a local port to a pod, as `kubectl port-forward` does."""

import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from kubernetes import client
from kubernetes.stream import portforward

from stembench.errors import StorageError


@contextmanager
def tunnel(connect: Callable[[], Any], namespace: str, pod: str, port: int) -> Iterator[int]:
    """Yield a port on 127.0.0.1 that leads to the pod's."""

    def open_remote() -> Any:
        # portforward() rewires the client that it is given, so each call gets a new one.
        request = client.CoreV1Api(connect()).connect_get_namespaced_pod_portforward
        return portforward(request, pod, namespace, ports=str(port)).socket(port)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with suppress(client.ApiException):  # the S3 client sees a closed connection
                remote = open_remote()
                threading.Thread(target=_copy, args=[remote, self.request], daemon=True).start()
                _copy(self.request, remote)
                remote.close()

    try:
        open_remote().close()
    except client.ApiException as error:
        reason = str(error.reason).split(" -+-+- ")[0]
        raise StorageError(f"cannot forward a port to the pod {pod}: {reason}") from None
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
        target.shutdown(socket.SHUT_RDWR)
