"""Servers on this machine: a real MinIO, and a network that fails in front of one."""

import os
import socket
import socketserver
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import urllib3


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Minio:
    """It takes the tests' own keys. With a certificate in folder/certs, it speaks TLS."""

    def __init__(self, folder, port=None, **settings):
        self.folder, self.port, self.settings = folder, port or free_port(), settings
        self.endpoint = f"http{'s' if (folder / 'certs').exists() else ''}://127.0.0.1:{self.port}"

    def start(self):
        options = [f"--address=127.0.0.1:{self.port}", f"--console-address=127.0.0.1:{free_port()}"]
        options += ["--quiet", f"--certs-dir={self.folder}/certs"]
        self.process = subprocess.Popen(
            ["minio", "server", *options, self.folder / "data"],
            env={
                **os.environ,
                "MINIO_ROOT_USER": os.environ["AWS_ACCESS_KEY_ID"],
                "MINIO_ROOT_PASSWORD": os.environ["AWS_SECRET_ACCESS_KEY"],
                "MINIO_UPDATE": "off",
                "MINIO_BROWSER": "off",
                **self.settings,
            },
        )

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        web = urllib3.PoolManager(ca_certs=next(self.folder.glob("certs/public.crt"), None))
        for _ in range(300):
            with suppress(urllib3.exceptions.HTTPError):
                if web.request("GET", f"{self.endpoint}/minio/health/cluster").status == 200:
                    break
            time.sleep(0.2)
        return self

    def __exit__(self, *_):
        self.stop()


@contextmanager
def serving(server):
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    with server:
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


class FailingNetwork(socketserver.ThreadingTCPServer):
    """Relays to a port until so many bytes have gone one way, and is then down for a while.

    It keeps the time too, so that a minute's outage takes no minute.
    """

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.now, self.down_until = port, 0.0, 0.0
        self.allowance, self.seconds = {}, 0
        self.excuse = b""  # what it answers while it is down, as a proxy would

    def fail(self, direction, after_bytes, seconds):
        self.allowance, self.seconds = {direction: after_bytes}, seconds

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def finish_request(self, client, _):
        if self.excuse and self.now < self.down_until:
            client.recv(1 << 16)
            client.sendall(self.excuse)
            return
        with socket.create_connection(("127.0.0.1", self.port)) as server:
            threading.Thread(target=self._relay, args=["up", client, server], daemon=True).start()
            self._relay("down", server, client)

    def _relay(self, direction, source, target):
        with suppress(OSError):
            while (block := source.recv(1 << 14)) and self.now >= self.down_until:
                left = self.allowance.get(direction, len(block))
                if left < len(block):
                    self.allowance, self.down_until = {}, self.now + self.seconds
                    target.sendall(block[:left])
                    break
                if direction in self.allowance:
                    self.allowance[direction] -= len(block)
                target.sendall(block)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
