from concurrent.futures import ThreadPoolExecutor

import pytest

from stembench import checksums
from stembench.errors import BadInput, Missing
from stembench.store import Store
from stembench.store.records import Manifest, StoredFile


@pytest.fixture
def store(location):
    return Store(location)


@pytest.fixture
def publish(store, tmp_path):
    def publish(attempt="first", content=b"0123456789"):
        file = tmp_path / attempt / "result.npy"
        file.parent.mkdir()
        file.write_bytes(content)
        manifest = Manifest(
            key="key",
            stage="embed",
            attempt=attempt,
            files={file.name: StoredFile(size=len(content), sha256=checksums.of_file(file))},
            facts={"words": 3},
            libraries={},
            device="cpu",
            seconds=1,
            peak_memory=1,
        )
        store.publish(manifest, file.parent)
        return manifest

    return publish


def test_a_published_task_is_done_and_reads_back(store, publish, tmp_path):
    assert store.manifest("key") is None
    manifest = publish()
    assert store.manifests(["key", "other"]) == {"key": manifest}
    assert store.fetch(manifest, "result.npy", tmp_path).read_bytes() == b"0123456789"


def test_files_without_a_manifest_are_not_done(store):
    store.files.write("tasks/key/first/result.npy", b"0123456789")
    assert store.manifest("key") is None


def test_the_first_attempt_stays_and_the_second_is_cleared(store, publish):
    publish("first")
    publish("second", b"other")
    assert store.manifest("key").attempt == "first"
    assert set(store.files.list("tasks/key")) == {"manifest.json", "first/result.npy"}


def test_a_manifest_that_is_sent_twice_keeps_its_files(store, publish, tmp_path):
    manifest = publish()
    (tmp_path / "first/result.npy").write_bytes(b"0123456789")
    store.publish(manifest, tmp_path / "first")
    assert store.manifest("key") == manifest


def test_one_of_many_racing_writers_wins(store):
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda n: store.files.create("race", b"%d" % n), range(8)))
    assert won.count(True) == 1
    assert store.files.read("race") == b"%d" % won.index(True)


@pytest.mark.parametrize("content", [b"01234", b"0123456780", b"", None])
def test_a_damaged_file_is_never_handed_out_and_undoes_its_task(store, publish, tmp_path, content):
    manifest = publish()
    if content is None:
        store.files.delete("tasks/key/first/result.npy")
    else:
        store.files.write("tasks/key/first/result.npy", content)
    with pytest.raises(Missing, match="damaged"):
        store.fetch(manifest, "result.npy", tmp_path)
    assert store.files.list("tasks/key") == {}


def test_a_truncated_file_is_noticed_before_anyone_reads_it(store, publish):
    publish()
    store.files.write("tasks/key/first/result.npy", b"01234")
    assert store.manifest("key") is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-20],
        lambda content: content.replace(b'"words": 3', b'"words": 4'),
        lambda content: b"\xff\xfe\xfd",
        lambda content: b"[]",
    ],
)
def test_a_damaged_manifest_makes_way_for_a_new_one(store, publish, damage):
    store.files.write("tasks/key/manifest.json", damage(publish().seal()))
    assert store.manifest("key") is None
    assert publish("second") == store.manifest("key")


def test_a_slow_reader_does_not_undo_a_task_that_was_remade(store, publish, tmp_path):
    old = publish()
    store.files.delete("tasks/key/first/result.npy")
    assert store.manifest("key") is None
    new = publish("second")
    with pytest.raises(Missing):
        store.fetch(old, "result.npy", tmp_path)
    assert store.manifest("key") == new


def test_a_newer_format_is_refused_and_left_alone(store, publish):
    newer = publish().model_copy(update={"format": 2}).seal()
    store.files.write("tasks/key/manifest.json", newer)
    with pytest.raises(BadInput, match="newer stembench"):
        store.manifest("key")
    assert store.files.read("tasks/key/manifest.json") == newer


def test_a_file_of_several_upload_parts_reads_back(store, publish, tmp_path):
    content = bytes(range(256)) * 40_000
    assert store.fetch(publish(content=content), "result.npy", tmp_path).read_bytes() == content


def test_a_missing_bucket_is_bad_input(minio):
    with pytest.raises(BadInput, match="bucket does not exist"):
        Store("s3://no-such-bucket/x").manifest("key")
