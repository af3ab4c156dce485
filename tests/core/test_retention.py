import os
from pathlib import Path

import pytest

from stembench.argo.finish import finish
from stembench.argo.retention import expire
from stembench.argo.run import Run
from stembench.errors import BadInput
from stembench.plan import Plan
from stembench.store import Store
from tests.core.workflows import planned, worked
from tests.helpers import plan_of, write_reviews

pytestmark = pytest.mark.usefixtures("here")
FOLDERS = ("tasks", "plans", "digests", "runs", "reports")


def night(number, store="store", keep=2, **changes):
    """A run of the schedule, on a file that is new, and large enough to have a digest."""
    write_reviews("reviews.csv", seed=number, rows=900)
    os.utime("reviews.csv", (1e9, 1e9))
    worked(f"night-{number}", store, keep=keep, methods=[], **changes)
    expire(Store(store), f"night-{number}")


def counts(store="store"):
    return {folder: len(Store(store).files.list(folder)) for folder in FOLDERS}


def runs(store="store"):
    return sorted(name.removesuffix(".json") for name in Store(store).files.list("runs"))


def is_whole(plan, store="store"):
    return Store(store).manifests(plan.tasks).keys() == plan.tasks.keys()


def plan_of_run(uid, store="store"):
    return Plan.load(Store(store), Run.load(Store(store), uid).plan)


def test_the_store_stops_growing(location):
    sizes = []
    for number in range(4):
        night(number, location)
        sizes.append(counts(location))
    assert all(sizes[0][folder] < sizes[1][folder] for folder in FOLDERS)
    assert sizes[1] == sizes[2] == sizes[3]
    assert runs(location) == ["night-2", "night-3"]
    assert all(is_whole(plan_of_run(uid, location), location) for uid in runs(location))


def test_nights_with_no_news_leave_nothing_more_and_lose_nothing():
    sizes = []
    for uid in "abcd":
        assert bool(worked(uid, keep=1, methods=[])) == (uid == "a")
        expire(Store("store"), uid)
        sizes.append(counts())
    assert sizes[1] == sizes[2] == sizes[3]


def test_what_another_study_names_stays_however_old_it_is():
    night(0, keep=1)
    same_study_by_hand = plan_of(methods=[])
    os.utime(f"store/plans/{same_study_by_hand.save(Store('store'))}.json", (1e9, 1e9))
    night(1, keep=1, name="other")
    night(2, keep=0)
    night(3, keep=1)
    assert runs() == ["night-1", "night-2", "night-3"]
    assert all(map(is_whole, [same_study_by_hand, *map(plan_of_run, runs())]))


def test_a_run_that_may_be_under_way_is_spared_until_its_deadline():
    night(0, keep=1)
    slow = planned("slow", keep=1, methods=[])
    planned("killed", keep=1, methods=[], most_seconds=0)
    night(1, keep=1)
    assert runs() == ["night-1", "slow"]
    assert is_whole(slow)


def test_a_study_that_starts_during_the_removal_keeps_its_tasks(monkeypatch):
    night(0, keep=1)
    late, withdraw = plan_of(methods=[]), Store.withdraw
    monkeypatch.setattr(Store, "withdraw", lambda *both: (late.save(both[0]), withdraw(*both)))
    night(1, keep=1)
    assert runs() == ["night-1"]
    assert is_whole(late)


def test_two_schedules_that_expire_together_leave_no_shared_task_behind():
    sizes = []
    for number in range(2):
        write_reviews("reviews.csv", seed=number)
        for name in "ab":
            worked(f"{name}-{number}", keep=1, methods=[], name=name)
        expire(Store("store"), f"a-{number}")  # while b's old plans are still there
        sizes.append(counts()["tasks"])
    assert sizes[0] == sizes[1]
    assert runs() == ["a-1", "b-0", "b-1"]


def test_a_study_that_is_refused_every_night_leaves_one_plan():
    for uid in "abc":
        with pytest.raises(BadInput, match="pods"):
            planned(uid, keep=1, most_pods=1, most_seconds=0)
        expire(Store("store"), uid)
    assert counts()["plans"] == 1


def test_failed_runs_never_push_out_the_last_good_one():
    night(0, keep=1)
    for uid in ("failed-1", "failed-2"):
        planned(uid, keep=1)
        finish(Store("store"), uid, False, Path(uid))
        expire(Store("store"), uid)
    assert runs() == ["failed-2", "night-0"]
    assert is_whole(plan_of_run("night-0"))


def test_files_that_someone_changed_or_added_stay():
    night(0, keep=1)
    folder = Path("store", Run.load(Store("store"), "night-0").report)
    for name in ("report.md", "notes.txt"):
        (folder / name).write_text("mine")
    night(1, keep=1)
    assert sorted(path.name for path in folder.rglob("*")) == ["notes.txt", "report.md"]


@pytest.mark.parametrize("killed_at", ["tasks/", "plans/", "reports/", "runs/"])
def test_the_next_run_finishes_a_removal_that_was_killed(killed_at, monkeypatch):
    night(0, keep=1)
    before, store = counts(), Store("store")
    write_reviews("reviews.csv", seed=1)
    worked("night-1", keep=1, methods=[])
    delete = store.files.delete
    monkeypatch.setattr(
        store.files, "delete", lambda name: 1 / 0 if name.startswith(killed_at) else delete(name)
    )
    with pytest.raises(ZeroDivisionError):
        expire(store, "night-1")
    night(2, keep=1)
    assert counts() == before
