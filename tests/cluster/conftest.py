import pytest

from tests.cluster.release import REGISTRY, Release


@pytest.fixture(scope="session")
def installed():
    if not REGISTRY:
        pytest.exit("Use `make test-cluster`; on a cluster of yours, also give REGISTRY.")
    release = Release()
    release.install()
    yield release
    release.remove()


@pytest.fixture
def release(installed):
    """The chart with its bundled MinIO, under the restricted Pod Security level."""
    installed.install()
    yield installed
    installed.kubectl("delete", "cronworkflows,workflows", "--all")


@pytest.fixture
def other():
    """An empty namespace."""
    release = Release()
    yield release
    release.remove()
