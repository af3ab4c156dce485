import os
import shutil
from collections import Counter
from pathlib import Path

import pytest

from stembench import inputs, specs
from stembench.errors import BadInput, Missing
from stembench.store import Store
from stembench.task_runner import run_task
from tests.helpers import plan_of, write_reviews

pytestmark = pytest.mark.usefixtures("here")
BOTH = {"classifiers": ["nbsvm", "lstm"], "seeds": 2}


def new_tasks(before, after):
    return Counter(task.stage for key, task in after.tasks.items() if key not in before.tasks)


def write_corpus(files):
    Path("news").mkdir(exist_ok=True)
    for number in files:
        Path(f"news/{number:04}.txt").write_text(f"article {number}\n")


def test_a_classifier_with_no_randomness_runs_once_and_needs_no_vectors():
    stages = Counter(task.stage for task in plan_of(seeds=5).tasks.values())
    assert stages == {"prepare": 1, "normalise": 2, "classify": 2}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"name": "renamed"}, {}),
        ({"datasets": {"other": {"path": "reviews.csv", "text": "REVIEW", "label": 2}}}, {}),
        ({"seeds": 3}, {"embed": 2, "classify": 2}),
        ({"methods": ["lemma", "porter"]}, {"normalise": 1, "embed": 2, "classify": 3}),
        ({"lstm": {"units": 3}}, {"classify": 4}),
        ({"nbsvm": {"c": 3}}, {"classify": 2}),
        ({"word2vec": {"window": 3}}, {"embed": 4, "classify": 4}),
        ({"folds": 3}, {"prepare": 1, "normalise": 2, "embed": 4, "classify": 6}),
    ],
)
def test_a_change_makes_only_its_own_tasks(change, expected):
    assert new_tasks(plan_of(**BOTH), plan_of(**BOTH | change)) == expected


def test_a_file_counts_by_its_content_not_its_place():
    shutil.copy("reviews.csv", "moved.csv")
    assert not new_tasks(plan_of(), plan_of(datasets={"reviews": "moved.csv"}))


def test_an_edit_that_keeps_the_size_and_modification_time_is_seen(monkeypatch):
    monkeypatch.setattr(inputs, "_SETTLING_SECONDS", -1)
    before, path = plan_of(), Path("reviews.csv")
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"loved", b"liked"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert before.tasks.keys().isdisjoint(plan_of().tasks)


def test_a_digest_is_remembered(monkeypatch):
    monkeypatch.setattr(inputs, "_QUICK_TO_HASH", 0)
    monkeypatch.setattr(inputs, "_SETTLING_SECONDS", -1)
    [found] = inputs.find("reviews.csv", Path())
    first = inputs.digest(found, Store("store"))
    Path("reviews.csv").unlink()
    assert inputs.digest(found, Store("store")) == first


def test_a_new_corpus_file_prepares_alone_and_leaves_nbsvm_done():
    write_corpus(range(3))
    before = plan_of(**BOTH, corpus="news")
    write_corpus([3])
    expected = {"prepare": 1, "normalise": 2, "embed": 4, "classify": 4}
    assert new_tasks(before, plan_of(**BOTH, corpus="news")) == expected


def test_many_small_files_share_tasks_and_a_new_one_changes_one_batch():
    write_corpus(range(0, 1600, 2))
    before = plan_of(**BOTH, corpus="news")
    batches = [task.files["corpus"] for task in before.tasks.values() if "corpus" in task.files]
    assert 1 < len(batches) < 20
    assert sum(map(len, batches)) == 800
    write_corpus([1])
    assert new_tasks(before, plan_of(**BOTH, corpus="news"))["prepare"] == 1


def test_a_new_dataset_retrains_the_vectors_of_a_corpus():
    write_corpus([0])
    write_reviews("more.csv", seed=1)
    before = plan_of(**BOTH, corpus="news")
    after = plan_of(**BOTH, corpus="news", datasets={"a": "reviews.csv", "b": "more.csv"})
    assert new_tasks(before, after)["embed"] == 4


def test_a_new_release_of_a_stemmer_reruns_that_method_and_old_plans_are_refused(monkeypatch):
    before = plan_of()
    monkeypatch.setattr(specs.metadata, "version", lambda name: "99")
    assert new_tasks(before, plan_of()) == {"normalise": 1, "classify": 1}
    [porter] = [task for task in before.tasks.values() if task.settings.get("method") == "porter"]
    with pytest.raises(Missing, match=r"planned for .* nltk==3"):
        run_task(porter, Store("store"), print)


def test_a_file_that_changes_after_planning_is_not_stored_under_the_old_key():
    prepare = next(iter(plan_of().tasks.values()))
    write_reviews("reviews.csv", seed=1)
    with pytest.raises(BadInput, match="changed while the study ran"):
        run_task(prepare, Store("store"), print)
    assert Store("store").manifest(prepare.key) is None


def test_a_wrong_positive_class_is_found_at_planning():
    with pytest.raises(BadInput, match="Did you mean 'positive'"):
        plan_of(datasets={"reviews": {"path": "reviews.csv", "positive": "positve"}})


def test_a_cross_validated_dataset_cannot_be_the_corpus():
    with pytest.raises(BadInput, match="Leave out `corpus`"):
        plan_of(corpus="reviews.csv", folds=5)
