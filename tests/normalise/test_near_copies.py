import random
from collections import defaultdict
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from stembench.errors import BadInput
from stembench.folds import Role
from stembench.store import Store
from stembench.task_runner import run_task
from stembench_normalise.similarity import near_pairs
from tests.helpers import outputs, plan_of, reviews, write_csv
from tests.normalise.test_prepare import prepared, texts_with

WORDS = ["".join(letters) for letters in product("bdgklm", "aeiou", "nprst", "aeiou")]
FOOTER = " ".join(f"footer{word}" for word in WORDS[:30])


def notes(count, words=12):
    """Unrelated texts, whose labels are coin flips."""
    draw = random.Random(0)
    return [(" ".join(draw.sample(WORDS, words)), draw.choice("xy")) for _ in range(count)]


def passed_on(rows, signature="via app"):
    forms = ("{}", "RT {}", "{} " + signature, "Fwd: {} thanks")
    return [(form.format(text), label) for text, label in rows for form in forms]


def roles_of_each(dataset, key):
    """For each fold and each key of the rows' places in the file, the roles that they have."""
    roles = defaultdict(set)
    for number, fold in enumerate(dataset.array("folds.npy")):
        for row, role in zip(dataset.array("rows.npy"), fold, strict=True):
            roles[number, key(row - 1)].add(role)
    return roles


def are_together(dataset, key):
    return all(len(roles) == 1 for roles in roles_of_each(dataset, key).values())


@pytest.mark.parametrize(
    ("words", "signature"), [(12, "via app"), (4, "via app"), (12, FOOTER), (4, FOOTER)]
)
def test_near_copies_stay_on_one_side_and_are_counted(here, words, signature):
    dataset = prepared(passed_on(notes(100, words), signature), folds=5)
    assert are_together(dataset, lambda row: row // 4)
    assert (dataset.facts["near_copies"]["rows"], dataset.facts["near_copies"]["sets"]) == (
        400,
        100,
    )
    assert all(72 <= fold["test"] <= 88 for fold in dataset.facts["folds"])


def test_a_shared_footer_makes_no_near_copies(here):
    facts = prepared([(f"{text} {FOOTER}", label) for text, label in notes(100)]).facts
    assert facts["near_copies"] == {"rows": 0, "sets": 0, "templated": 0}


def test_neither_the_order_of_rows_nor_cleaning_changes_what_is_near(here):
    rows = passed_on(notes(40))
    rows += [(f"{text.upper()} {n}!", label) for n, (text, label) in enumerate(rows[:30])]
    first = prepared(rows, folds=3)
    second = prepared(random.Random(0).sample(rows, len(rows)), folds=3)
    for role, fold in product(Role, range(3)):
        assert texts_with(first, role, fold) == texts_with(second, role, fold)
    kept = dict.fromkeys(("keep_case", "keep_digits", "keep_punctuation"), True)
    assert prepared(rows, cleaning=kept).facts["near_copies"] == first.facts["near_copies"]


def test_a_fixed_split_loses_the_near_copies_of_what_it_holds_out(here):
    parts = ["train"] * 400
    parts[:80:4], parts[1:120:4] = ["test"] * 20, ["dev"] * 30
    rows = [(*row, part) for row, part in zip(passed_on(notes(100)), parts, strict=True)]
    dataset = prepared(rows, ["text", "label", "part"], {"split": "part"})
    assert are_together(dataset, lambda row: row // 4)
    assert dataset.facts["folds"] == [{"train": 280, "validation": 10, "test": 20}]
    assert dataset.facts["dropped"] == {"near copy held out": 90}


def test_a_test_file_of_near_copies_of_all_the_training_rows_is_refused(here):
    write_csv("test.csv", [(f"RT {text}", label) for text, label in notes(50)])
    with pytest.raises(BadInput, match="50 near copies of held-out texts"):
        prepared(notes(50), keys={"test": "test.csv"})


@pytest.mark.parametrize(("authors", "dropped"), [(400, 0), (7, 300)])
def test_near_copies_in_different_groups_part_neither(here, authors, dropped):
    rows = [(*row, n % authors) for n, row in enumerate(passed_on(notes(100)) + notes(300)[100:])]
    dataset = prepared(rows, ["text", "label", "by"], {"group": "by"}, folds=3)
    assert are_together(dataset, lambda row: row // 4 if row < 400 else row)
    assert are_together(dataset, lambda row: row % authors)
    assert dataset.facts["dropped"].get("near copy in another group", 0) == dropped


@pytest.mark.parametrize("keys", [{}, {"split": "part"}])
def test_templated_texts_still_split(here, keys):
    views = {"x": WORDS[:4], "y": WORDS[4:8]}
    texts = [
        (f"on {day} we ordered the {dish} and found it {view} enough", label)
        for label in views
        for view, dish, day in product(views[label], WORDS[10:20], WORDS[20:25])
    ]
    rows = [(*row, "train" if n % 7 else "test") for n, row in enumerate(texts)]
    facts = prepared(rows, ["text", "label", "part"], {"label": "label", **keys}).facts
    assert (facts["texts"], facts["near_copies"]["templated"]) == (400, 400)
    assert facts["folds"][0]["test"] == (58 if keys else 80)


def test_a_class_that_is_one_template_still_splits(here):
    codes = [(f"Your code is {number}", "code") for number in range(10)]
    dataset = prepared(passed_on(notes(50)) + codes, folds=5)
    assert dataset.facts["near_copies"] == {"rows": 200, "sets": 50, "templated": 10}
    assert len(texts_with(dataset, Role.TEST) & dict(codes).keys()) == 2


def test_rows_that_some_method_could_tell_apart_are_all_kept(here):
    alike = ["fine 😀", "fine 😡", "fine :)", "Fine", "fine 1", "fine 2"]
    wordless = ["😀", "😡", "10/10", "1/10", ":("]
    dataset = prepared(
        [(text, "positive") for text in alike + wordless] + list(reviews(60)), folds=5
    )
    assert dataset.facts["dropped"] == {}
    assert dataset.facts["near_copies"] == {"rows": len(alike), "sets": 1, "templated": 0}


def test_a_corpus_keeps_its_emoji_for_social_and_still_loses_every_test_text(here):
    rows = [(f"{text} {face}", face) for text, _ in notes(30) for face in "😀😡"]
    write_csv("reviews.csv", rows)
    write_csv("corpus.csv", [[text] for text, _ in rows] + [["😀"], ["other words"]], ["text"])
    changes = {"classifiers": ["lstm"], "embeddings": ["random"], "seeds": 1}
    plan = plan_of(corpus="corpus.csv", methods=["social"], word2vec={"min_count": 1}, **changes)
    for task in (task for task in plan.tasks.values() if task.stage != "classify"):
        run_task(task, Store("store"), print)
    [dataset, *corpora] = outputs(plan, "prepare")
    assert [corpus.facts["texts"] for corpus in corpora] == [61, 62]
    skipped = {vectors.facts["test_texts_skipped"] for vectors in outputs(plan, "embed")}
    assert skipped == {dataset.facts["folds"][0]["test"]}


def test_the_pairs_found_are_those_that_comparing_all_would_find():
    draw, texts = random.Random(0), []
    for _ in range(100):
        text = draw.sample(range(1, 10_000), draw.randint(3, 40))
        texts += [text, [draw.randint(1, 10_000) if draw.random() < 0.15 else n for n in text]]
    shingles = [set(pairwise(text)) for text in texts]
    near = {
        (a, b)
        for a, b in combinations(range(len(texts)), 2)
        if len(shingles[a] & shingles[b]) >= max(2, len(shingles[a] | shingles[b]) / 2)
    }
    pairs = np.vstack(near_pairs([np.array(text, np.uint32).tobytes() for text in texts]))
    found = set(map(tuple, pairs.tolist()))
    assert 40 < len(near) < 90
    assert found <= near
    assert len(near - found) <= 1


def test_the_pairs_of_a_huge_set_grow_only_as_its_texts_do():
    texts = [np.array([*range(1, 8), n], np.uint32).tobytes() for n in range(10, 5_010)]
    pairs = np.vstack(near_pairs(texts))
    assert len(np.unique(pairs)) == len(texts)
    assert len(pairs) < 50 * len(texts)


@pytest.mark.parametrize("near", [3, 6])
def test_a_fixed_split_keeps_a_small_class_whose_rows_are_near_its_test_rows(here, near):
    ordinary, asks = notes(112), [text for text, _ in notes(112)[100:]]
    training = ordinary[:70] + [(f"{text} in rome", "z") for text in asks[:6]]
    tested = [*asks[:near], *asks[6 + near :]]
    write_csv("test.csv", ordinary[70:100] + [(f"{text} in oslo", "z") for text in tested])
    facts = prepared(training, keys={"test": "test.csv"}).facts
    assert (facts["classes"], facts["dropped"]) == (["x", "y", "z"], {})
    assert facts["near_copies"]["templated"] == 2 * near
