"""A real MinIO, behind a network that breaks at a chosen byte and stays down."""

import os
import random
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from botocore.stub import Stubber

from stembench import inputs, outages, s3
from stembench.errors import BadInput, StorageError
from stembench.store import Store
from tests.core.made_up import publish
from tests.servers import FailingNetwork, serving

LARGE = random.Random(0).randbytes(9 << 20)  # boto3 moves it in parts


@pytest.fixture
def network(bucket, here, monkeypatch, new_clients):
    network = FailingNetwork(urlsplit(os.environ["AWS_ENDPOINT_URL"]).port)
    with serving(network) as endpoint:
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", endpoint)
        monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")  # boto3's own pauses would take real time
        monkeypatch.setattr(outages, "time", network)
        yield network


@pytest.fixture
def store(network, bucket):
    store = Store(f"s3://{bucket}")
    store.files.write("data/large", LARGE)
    return store


def streamed(store):
    with inputs.open_stream(f"{store.location}/data/large") as stream:
        return b"".join(iter(lambda: stream.read(1 << 16), b""))


def copied(store):
    file = inputs.InputFile(location=f"{store.location}/data/large", sha256="", size=0, reading={})
    return next(inputs.planned_copies([file], Path()))[1].read_bytes()


@pytest.mark.parametrize("after_bytes", [0, 30, 100, 3 << 20])
@pytest.mark.parametrize(
    "read",
    [
        lambda store: store.files.read("data/large"),
        lambda store: store.files.fetch("data/large", Path()).read_bytes(),
        streamed,
        copied,
    ],
    ids=["read", "fetch", "streamed", "copied"],
)
def test_a_body_that_breaks_off_is_read_whole(network, store, read, after_bytes):
    network.fail("down", after_bytes, seconds=60)
    assert read(store) == LARGE
    assert network.now >= 60


@pytest.mark.parametrize("after_bytes", [0, 30, 700])
def test_a_listing_that_breaks_off_is_whole(network, store, after_bytes):
    network.fail("down", after_bytes, seconds=60)
    assert list(store.files.list("data")) == ["large"]
    network.fail("down", after_bytes, seconds=60)
    assert [file.size for file in inputs.find(f"{store.location}/data", Path())] == [len(LARGE)]
    assert network.now >= 120


@pytest.mark.parametrize(
    ("direction", "after_bytes"),
    [("up", 0), ("up", 5 << 20), *(("down", place) for place in range(30, 2400, 290))],
)
def test_an_upload_that_breaks_off_is_whole(network, store, direction, after_bytes):
    Path("large").write_bytes(LARGE)
    network.fail(direction, after_bytes, seconds=60)
    store.files.upload("copy", Path("large"))
    assert network.now >= 60
    assert store.files.read("copy") == LARGE


@pytest.mark.parametrize("direction", ["up", "down"])
def test_a_task_is_published_wherever_the_outage_falls(network, store, direction):
    """Going down, the server has done what was asked, and only its answer is lost."""
    for after_bytes in range(0, 10_000, 200):
        before, key = network.now, f"key-{after_bytes}"
        network.fail(direction, after_bytes, seconds=60)
        manifest = publish(store, key)
        was_hit, network.allowance = network.now >= before + 60, {}
        assert store.manifest(key) == manifest
        assert len(store.files.list(f"tasks/{key}")) == 2
        if not was_hit:
            break
    assert 1000 < after_bytes < 9800  # so every request was hit


@pytest.mark.parametrize("status", [404, 502])
def test_a_proxy_that_answers_for_a_server_that_is_down_undoes_no_task(network, store, status):
    manifest = publish(store, "key")
    network.excuse = b"HTTP/1.0 %d Down\r\nContent-Length: 7\r\n\r\nno page" % status
    network.fail("down", 0, seconds=60)
    assert store.manifest("key") == manifest
    network.fail("down", 0, seconds=60)
    assert store.fetch(manifest, "ids.npy", Path()).read_bytes() == b"0123456789"
    assert network.now >= 120


def test_a_longer_outage_ends_in_a_message(network, store, caplog):
    network.fail("down", 0, seconds=3600)
    with pytest.raises(StorageError, match=r"cannot reach s3://test-\w+ at 127\.0\.0\.1"):
        store.files.read("data/large")
    assert 120 <= network.now < 130
    assert [line[:27] for line in caplog.messages] == ["Trying again for up to 120 "]


def test_an_input_that_changed_during_the_outage_is_not_spliced(network, store):
    with inputs.open_stream(f"{store.location}/data/large") as stream:
        stream.seek(1 << 20)
        store.files.write("data/large", LARGE[::-1])
        with pytest.raises(BadInput, match="changed while it was read"):
            stream.read()


@pytest.mark.parametrize(
    ("status", "code"),
    [(503, "SlowDown"), (500, "InternalError"), (409, "ConditionalRequestConflict")],
)
def test_a_busy_server_is_asked_again(network, store, status, code):
    with Stubber(s3.connect()) as server:
        for _ in range(10):
            server.add_client_error("put_object", code, http_status_code=status)
        server.add_response("put_object", {})
        assert store.files.create("manifest.json", b"")
        server.assert_no_pending_responses()


def test_a_refusal_is_not_waited_out(network, bucket, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(BadInput, match="secret key is wrong"):
        Store(f"s3://{bucket}").files.upload("copy", Path("reviews.csv"))
    assert network.now == 0
