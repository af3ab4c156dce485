"""`follow`, against a stand-in for Kubernetes's API and a real store."""

import base64
import gzip
import json
import os
import shlex
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from backports import zstd

from stembench.argo.finish import finish
from stembench.store import Store
from stembench.store.records import Failure
from tests.core.workflows import planned, worked
from tests.helpers import stembench
from tests.servers import serving

pytestmark = pytest.mark.usefixtures("here")
POD = {"type": "Pod", "name": "a", "displayName": "embed", "startedAt": "1"}
BAD_POD = POD | {"phase": "Failed", "message": "no such column", "outputs": {"exitCode": "2"}}
SUCCEEDED = {"phase": "Succeeded"}


class Api(BaseHTTPRequestHandler):
    """Each look at the workflow gets the next of `looks`: a status, a function, or None for 404."""

    def do_GET(self):
        server = self.server
        if self.headers["Authorization"] != f"Bearer {server.token}":
            return self.answer(401, {})
        if "/workflowtemplates/" in self.path:
            notes = {"stembench/store": json.dumps(server.store), "stembench/inputs": ""}
            return self.answer(200, {"metadata": {"annotations": notes}})
        look = server.looks.pop(0)
        if look is None:
            return self.answer(404, {})
        status = look() if callable(look) else look
        return self.answer(200, {"metadata": {"uid": "run"}, "status": status})

    def answer(self, code, body):
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def log_in(api, token, current="lab"):
    settings = {
        "clusters": [{"name": "lab", "cluster": {"server": api.address}}],
        "users": [{"name": "me", "user": {"token": token}}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "me"}}],
        "current-context": current,
    }
    Path("kubeconfig").write_text(json.dumps(settings))


@pytest.fixture
def api(bucket, here, monkeypatch):
    api = ThreadingHTTPServer(("127.0.0.1", 0), Api)
    api.token, api.url = "first", f"s3://{bucket}"
    api.store = {"url": api.url, "endpoint": os.environ["AWS_ENDPOINT_URL"]}
    api.store |= {"region": "", "secret": "", "minio": ""}
    monkeypatch.setenv("KUBECONFIG", str(here / "kubeconfig"))
    with serving(api) as api.address:
        log_in(api, api.token)
        yield api


def follow(api, *looks, name="named-run"):
    api.looks = list(looks)
    return stembench("follow", name)


def failed_for_want_of_a_gpu(api):
    plan, store = planned("run", api.url), Store(api.url)
    store.record_failure(plan.cells[0].key, Failure(status=3, message="no GPU"))
    finish(store, "run", False, Path("run"))


@pytest.mark.parametrize("pack", [gzip.compress, zstd.compress], ids=["gzip", "zstd"])
def test_compressed_nodes_are_read(api, pack):
    def status(phase, pod):
        packed = pack(json.dumps({"a": pod}).encode())
        return {"phase": phase, "compressedNodes": base64.b64encode(packed).decode()}

    ended = follow(api, status("Running", POD | {"phase": "Running"}), status("Failed", BAD_POD))
    assert "0 pods done, 1 under way: embed." in ended.stderr
    assert (ended.returncode, "failed: no such column" in ended.stderr) == (2, True)


@pytest.mark.parametrize(
    "elsewhere",
    [{"offloadNodeStatusVersion": "fnv:1"}, {"compressedNodes": "CwGAe30D"}],
    ids=["offloaded", "brotli"],
)
def test_nodes_that_are_out_of_reach_leave_the_stores_account(api, elsewhere):
    failed_for_want_of_a_gpu(api)
    ended = follow(api, {"phase": "Running", **elsewhere}, {"phase": "Failed", **elsewhere})
    assert ended.stderr.startswith("Running.")
    assert (ended.returncode, "failed: no GPU" in ended.stderr) == (3, True)
    assert Path("study-report/report.html").exists()


def test_a_workflow_that_argo_has_removed_still_gives_its_report(api):
    worked("run", api.url)
    assert follow(api, None).returncode == 0
    assert Path("study-report/runs.csv").read_text().count("linear") == 2
    unknown = follow(api, None, name="run")
    assert (unknown.returncode, "there is no workflow run" in unknown.stderr) == (2, True)


def test_a_fetched_report_is_replaced_until_it_is_edited(api):
    worked("run", api.url)
    assert [follow(api, SUCCEEDED).returncode for _ in range(2)] == [0, 0]
    Path("study-report/report.md").write_text("mine")
    refused = follow(api, SUCCEEDED)
    assert (refused.returncode, "wrote them: report.md" in refused.stderr) == (2, True)
    assert Path("study-report/report.md").read_text() == "mine"

    api.looks = [SUCCEEDED]
    refused = stembench("follow", "named-run", "--out", "study-report")
    assert (refused.returncode, api.looks) == (2, [SUCCEEDED])  # it did not wait first


def test_a_removed_workflow_that_failed_still_says_so(api):
    failed_for_want_of_a_gpu(api)
    assert follow(api, {"phase": "Running"}, None).returncode == 3


def test_an_expired_token_is_replaced_from_the_same_context(api):
    def expire():
        api.token = "second"
        log_in(api, "second", current="another")
        return {"phase": "Running"}

    worked("run", api.url)
    ended = follow(api, expire, SUCCEEDED)
    assert ended.returncode == 0, ended.stderr


def test_a_lost_login_gives_the_command_to_come_back(api):
    def expire():
        api.token = "second"
        return {"phase": "Running"}

    worked("run", api.url)
    ended = follow(api, expire, SUCCEEDED)
    assert (ended.returncode, "may have expired. Log in." in ended.stderr) == (2, True)
    _, *command = shlex.split(ended.stderr.splitlines()[-1])
    assert command == ["follow", "named-run", "--context=lab", "--namespace=default"]
    log_in(api, "second")
    assert stembench(*command).returncode == 0
