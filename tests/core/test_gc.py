import json
import tarfile
import time
import uuid
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from stembench import earlier
from stembench.cli.common import plan_file
from stembench.client.uploads import upload_inputs
from stembench.errors import BadInput
from stembench.frames import with_plain_paths
from stembench.garbage import needs
from stembench.garbage.survey import Survey
from stembench.garbage.sweep import sweep
from stembench.store import Store
from stembench.store.records import Digest, Failure
from stembench.study_file import parse_study
from tests.core.made_up import command, finished, publish
from tests.helpers import plan_of, study, write_reviews, write_study

pytestmark = pytest.mark.usefixtures("here")
KEY = "ab" * 10


@pytest.fixture
def a_week_passes(monkeypatch):
    def a_week_passes():
        time.sleep(0.03)
        then = time.time() + 7 * 86400
        monkeypatch.setattr(needs, "time", SimpleNamespace(time=lambda: then))
        time.sleep(0.03)

    return a_week_passes


def gc(location, *options):
    return json.loads(command("gc", write_study(), f"--store={location}", "--json", *options))


def kinds(answer):
    return sorted(item["kind"] for item in answer["items"])


def contents(location):
    files = Store(location).files
    return {
        f"{top}/{name}": entry
        for top in ("tasks", "plans", "digests", "frames", "uploads", "reports", "inputs", "argo")
        for name, entry in files.list(top).items()
    }


def test_only_delete_deletes_and_only_what_is_old_and_not_needed(location, a_week_passes):
    finished(location)
    needed = contents(location)
    other = finished(location, methods=["lancaster"])
    Store(location).record_failure(other.cells[-1].key, Failure(status=1, message="no"))
    before = contents(location)
    assert gc(location, "--delete")["items"] == []

    a_week_passes()
    listed = gc(location)
    assert contents(location) == before
    assert kinds(listed) == ["failure", "plan", "task", "task"]
    assert listed["items"][0]["name"] == "classify reviews lancaster linear"
    assert listed["bytes"] == sum(before[name].size for name in before.keys() - needed.keys())
    assert "--delete deletes it" in command("gc", "study.yaml", f"--store={location}")

    assert gc(location, "--delete") == listed | {"deleted": True}
    assert contents(location).keys() == needed.keys()
    assert all(any(folder.iterdir()) for folder in Path().glob("store/**/"))


def test_saving_a_plan_again_spares_its_tasks(location, a_week_passes):
    other = finished(location, methods=["lancaster"])
    a_week_passes()
    other.save(Store(location))
    assert gc(location)["items"] == []


def test_files_that_are_not_ours_stay(location, a_week_passes):
    store = Store(location)
    manifest = publish(store, KEY)
    theirs = {
        f"tasks/{KEY}/notes.txt": b"mine",
        f"tasks/{KEY}/failure.json": b"{}",
        f"tasks/{KEY}/{manifest.attempt}/scores.npy": b"mine",
        f"tasks/{KEY}/{'0' * 12}/ids.npy": b"0123456789",
        f"tasks/{KEY}/{'0' * 12}.json": manifest.seal(),
        f"tasks/{KEY}/.notes.draft": b"mine",
        f"tasks/{'0' * 20}/manifest.json": manifest.seal(),
        f"tasks/{plan_of(location).cells[0].key}/manifest.json": b"mine",
        "plans/holiday.json": b"{}",
        f"plans/{KEY}.json": plan_of(location, methods=["lancaster"]).seal(),
        f"digests/{KEY}.json": b'{"sha256": ""}',
        f"frames/{KEY}/DataFrame.jsonl": b"{}",
        f"uploads/{KEY}/reviews.csv": b"mine",
        "reports/study/latest/report.html": b"report",
        "inputs/reviews.csv": b"mine",
        "argo/main.log": b"log",
    }
    for name, content in theirs.items():
        store.files.write(name, content)
    a_week_passes()
    assert kinds(gc(location, "--delete")) == ["task"]
    assert {name: store.files.read(name) for name in contents(location)} == theirs


def test_a_file_that_was_edited_to_the_same_size_stays(location, a_week_passes):
    store = Store(location)
    name = f"tasks/{KEY}/{publish(store, KEY).attempt}/ids.npy"
    store.files.write(name, b"9876543210")
    a_week_passes()
    assert kinds(gc(location, "--delete")) == ["task"]
    assert list(contents(location)) == [name]


@pytest.mark.parametrize("link", ["tasks", "tasks/{key}", "tasks/{key}/{attempt}"])
def test_nothing_is_deleted_through_a_link(link, a_week_passes):
    link = Path("store", link.format(key=KEY, attempt=publish(Store("store"), KEY).attempt))
    link.symlink_to(link.rename("outside").absolute())
    outside = list(Path("outside").rglob("*"))
    a_week_passes()
    gc("store", "--delete")
    assert link.is_symlink()
    assert list(Path("outside").rglob("*")) == outside


def test_killed_attempts_and_drafts_go_once_they_are_old(location, a_week_passes, monkeypatch):
    store, key = Store(location), finished(location).cells[0].key
    needed = contents(location)

    def kill():
        monkeypatch.setattr(store.files, "create", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            publish(store, key)
        store.files.write(f"tasks/{key}/.{uuid.uuid4().hex}.draft", b"half")
        return contents(location).keys()

    old = kill() - needed.keys()
    a_week_passes()
    both = kill()
    assert kinds(gc(location, "--delete")) == ["attempt", "draft"]
    assert (len(old), contents(location).keys()) == (3, both - old)


def test_copies_of_inputs_go_when_nothing_reads_them(location, a_week_passes):
    store = Store(location)
    upload_inputs(parse_study(study()), Path(), store, print)
    needed = contents(location)
    Path("news/more").mkdir(parents=True)
    write_reviews("news/more/a.csv", seed=1)
    write_reviews("news/z.csv", seed=2)
    upload_inputs(parse_study(study(corpus="news")), Path(), store, print)
    with_plain_paths(pd.DataFrame({"text": ["unused"]}), store)
    store.put(f"digests/{KEY}.json", Digest(sha256="0" * 64))
    frame = with_plain_paths(pd.read_csv("reviews.csv"), store)
    a_week_passes()
    plan = plan_of(location, datasets={"frame": frame})
    saved = f"plans/{plan.save(store)}.json"
    assert kinds(gc(location, "--delete")) == ["digest", "frame", "upload"]
    assert contents(location).keys() == {*needed, saved, frame.removeprefix(f"{store.location}/")}


def test_a_run_that_starts_meanwhile_keeps_its_tasks(location, a_week_passes, monkeypatch):
    store, plan = Store(location), finished(location)
    before = contents(location)
    a_week_passes()
    spared = needs.Needs([], store)
    items, withdraw = Survey(spared, store).items(), store.withdraw
    assert len(items) == 6
    monkeypatch.setattr(store, "withdraw", lambda manifest: (plan.save(store), withdraw(manifest)))
    assert sweep(items, spared, store) == []
    assert contents(location).keys() == before.keys()
    assert store.manifests(plan.tasks).keys() == plan.tasks.keys()


def test_a_newer_stembenchs_store_is_refused(a_week_passes):
    store = Store("store")
    publish(store, KEY)
    store.put(f"digests/{KEY}.json", Digest(format=99, sha256=""))
    a_week_passes()
    with pytest.raises(BadInput, match="a newer stembench"):
        gc("store", "--delete")
    assert store.manifest(KEY)


def test_the_plan_that_a_report_falls_back_on_stays(here, a_week_passes):
    with tarfile.open(Path(__file__).parents[1] / "report/earlier_store.tar.xz") as archive:
        archive.extractall(here, filter="data")
    a_week_passes()
    before = contents("store")
    command("gc", "study.yaml", "--store=store", "--delete")
    assert contents("store") == before
    today, store = plan_file(Path("study.yaml"), "store")
    assert earlier.fullest(today, store) is not today
    assert (
        json.loads(command("plan", "study.yaml", "--store=store", "--json"))["untimed"] == 2
    )  # linear

    write_reviews("reviews.csv", seed=9)
    gc("store", "--delete")
    assert {name.split("/")[0] for name in contents("store")} == {"digests"}  # of today's plan
