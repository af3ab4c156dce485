import os
import shutil
import uuid
from urllib.parse import urlsplit

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from stembench import s3
from tests.helpers import write_reviews
from tests.servers import Minio, free_port

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws constants from whatever a worker has imported, which varies from run to run.
pytest.MonkeyPatch().setattr(providers, "_get_local_constants", providers.Constants)


def pytest_make_parametrize_id(val, argname):
    """Workers must agree on a test's name, and the bytes of a gzip or a zip hold the time."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def own_s3_settings():
    """No test may use the developer's credentials, or reach anything but this machine."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in {
            "AWS_ACCESS_KEY_ID": "stembench-test",
            "AWS_SECRET_ACCESS_KEY": uuid.uuid4().hex,
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{free_port()}",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "NO_PROXY": "127.0.0.1",
        }.items():
            patch.setenv(name, value)
        yield


def skip_unless_in_ci(reason):
    if os.environ.get("STEMBENCH_TEST_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def minio(own_s3_settings, tmp_path_factory):
    if not shutil.which("minio"):
        skip_unless_in_ci("the S3 tests need `minio` on the PATH (conda-forge: minio-server)")
    with Minio(tmp_path_factory.mktemp("minio"), urlsplit(os.environ["AWS_ENDPOINT_URL"]).port):
        yield s3.connect()


@pytest.fixture
def new_clients(minio):
    """For a test that changes what S3 clients are made from."""
    s3.connect.cache_clear()
    yield
    s3.connect.cache_clear()


@pytest.fixture
def bucket(minio):
    name = f"test-{uuid.uuid4().hex}"
    minio.create_bucket(Bucket=name)
    return name


@pytest.fixture(params=["folder", "minio"])
def location(request, tmp_path):
    """The address of an empty store, of each kind."""
    if request.param == "folder":
        return str(tmp_path / "store")
    return f"s3://{request.getfixturevalue('bucket')}/some/prefix"


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current folder, but for reviews.csv."""
    monkeypatch.chdir(tmp_path)
    write_reviews(tmp_path / "reviews.csv")
    return tmp_path
