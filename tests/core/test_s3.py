"""The ways in which S3 servers and their buckets differ."""

import json
import subprocess
from pathlib import Path

import pytest
from botocore.stub import Stubber

from stembench import s3
from stembench.errors import BadInput
from stembench.store import Store
from tests.core.made_up import publish
from tests.helpers import plan_of, run_here
from tests.servers import Minio

pytestmark = pytest.mark.usefixtures("here", "minio", "new_clients")


def open_to_all(minio, bucket, actions):
    minio.upload_file("reviews.csv", bucket, "data/reviews.csv")
    places = [f"arn:aws:s3:::{bucket}", f"arn:aws:s3:::{bucket}/*"]
    rule = {"Effect": "Allow", "Principal": "*", "Action": actions, "Resource": places}
    policy = {"Version": "2012-10-17", "Statement": [rule]}
    minio.put_bucket_policy(Bucket=bucket, Policy=json.dumps(policy))


@pytest.fixture
def no_keys(monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")


@pytest.mark.parametrize(
    ("actions", "path"),
    [(["s3:GetObject", "s3:ListBucket"], "data/"), (["s3:GetObject"], "data/reviews.csv")],
)
def test_a_public_bucket_needs_no_keys(minio, bucket, no_keys, actions, path):
    open_to_all(minio, bucket, actions)
    plan = run_here(datasets={"reviews": f"s3://{bucket}/{path}"})
    assert Store("store").manifests(plan.tasks).keys() == plan_of().tasks.keys()


def test_a_private_bucket_asks_for_keys(bucket, no_keys):
    with pytest.raises(BadInput, match="no S3 credentials were found"):
        plan_of(datasets={"reviews": f"s3://{bucket}/reviews.csv"})


def test_public_inputs_are_not_sent_the_stores_keys(minio, bucket, monkeypatch):
    open_to_all(minio, bucket, ["s3:GetObject"])
    monkeypatch.setenv("STEMBENCH_INPUTS", f"s3://{bucket}/data")
    monkeypatch.setenv("STEMBENCH_INPUTS_ENDPOINT_URL", minio.meta.endpoint_url)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "unknown-to-that-server")
    remote = plan_of(datasets={"reviews": f"s3://{bucket}/data/reviews.csv"})
    assert remote.tasks.keys() == plan_of().tasks.keys()


def test_a_bucket_in_another_region_is_found(here, monkeypatch):
    (here / "minio/data/lab").mkdir(parents=True)
    with Minio(here / "minio", MINIO_SITE_REGION="eu-west-1") as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", server.endpoint)
        store = Store("s3://lab")
        manifest = publish(store, "key")
        assert store.fetch(manifest, "ids.npy", here).read_bytes() == b"0123456789"


def test_a_private_authority_is_asked_for_and_then_trusted(here, monkeypatch):
    for folder in ("minio/data/lab", "minio/certs"):
        Path(folder).mkdir(parents=True)
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test"
    request += " -addext subjectAltName=IP:127.0.0.1 -out public.crt -keyout private.key"
    subprocess.run(request.split(), cwd="minio/certs", check=True, capture_output=True)
    with Minio(here / "minio") as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", server.endpoint)
        with pytest.raises(BadInput, match=r"not trusted.*AWS_CA_BUNDLE"):
            Store("s3://lab").manifest("key")
        s3.connect.cache_clear()
        monkeypatch.setenv("AWS_CA_BUNDLE", "minio/certs/public.crt")
        assert publish(Store("s3://lab"), "key") == Store("s3://lab").manifest("key")


def test_google_is_refused_as_a_store(monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", "https://storage.googleapis.com")
    with pytest.raises(BadInput, match="Google Cloud Storage cannot hold a store"):
        Store("s3://lab")  # which sends nothing


def test_a_server_may_answer_404_to_deleting_what_is_gone():
    with Stubber(s3.connect()) as server:
        server.add_client_error("delete_object", "NoSuchKey", http_status_code=404)
        Store("s3://lab").files.delete("gone")
        server.assert_no_pending_responses()
