from pathlib import Path

import numpy as np
import pytest

from stembench.errors import BadInput
from stembench.folds import Role
from stembench.store import Store
from stembench.task_runner import run_task
from stembench_embed import word2vec
from stembench_embed.corpus import passes_for
from stembench_embed.fasttext import fasttext
from stembench_embed.spec import FastTextSettings
from tests.helpers import outputs, plan_of, reviews, write_csv

pytestmark = pytest.mark.usefixtures("here")
EVERY_WORD = {"dimensions": 8, "min_count": 1, "epochs": 1, "sample": 0}


def embedded(**changes):
    plan = plan_of(
        **{"methods": [], "classifiers": "lstm", "seeds": 1, "word2vec": EVERY_WORD} | changes
    )
    for task in plan.tasks.values():
        if task.stage != "classify":
            run_task(task, Store("store"), lambda share: None)
    return outputs(plan, "prepare")[0], *outputs(plan, "embed")


def marked_reviews():
    """Reviews that each start with a word of their own."""
    marks = [f"mark{a}{b}" for a in "abcdefghij" for b in "abcdefghij"]
    rows = [
        (f"{mark} {text}", label) for mark, (text, label) in zip(marks, reviews(), strict=False)
    ]
    write_csv("reviews.csv", rows)
    return np.array(marks), rows


def test_each_fold_has_vectors_that_never_saw_its_test_rows():
    marks, _ = marked_reviews()
    dataset, vectors = embedded(folds=3)
    for number, fold in enumerate(dataset.array("folds.npy")):
        assert set(vectors.json(f"words-{number}.json")) & set(marks) == set(
            marks[fold != Role.TEST]
        )


def test_corpus_documents_that_are_test_texts_are_skipped():
    marks, rows = marked_reviews()
    Path("corpus.txt").write_text("".join(f"<p>{text.upper()}</p>\n" for text, _ in rows))
    dataset, vectors = embedded(corpus="corpus.txt")
    [fold] = dataset.array("folds.npy")
    assert set(vectors.json("words-0.json")) & set(marks) == set(marks[fold != Role.TEST])
    assert vectors.facts["test_texts_skipped"] == 20


@pytest.mark.parametrize("embedding", ["cbow", "fasttext"])
def test_every_token_of_a_long_document_is_trained(embedding):
    Path("corpus.txt").write_text("many words on one line " * 7000)
    _, vectors = embedded(corpus="corpus.txt", embeddings=embedding, fasttext=EVERY_WORD)
    assert vectors.facts["sets"][0]["tokens_trained"] == 35_000


def test_cutting_a_corpus_into_files_changes_nothing():
    lines = [f"{text}\n" for text, _ in reviews(seed=1)]
    for name, part in {
        "whole.txt": lines,
        "part1.txt": lines[:70],
        "part2.txt": lines[70:],
    }.items():
        Path(name).write_text("".join(part))
    whole, parts = (embedded(corpus=path)[1] for path in ("whole.txt", "part*.txt"))
    assert np.array_equal(whole.array("vectors-0.npy"), parts.array("vectors-0.npy"))


def test_each_seed_and_model_gives_other_vectors():
    _, *sets = embedded(seeds=2, embeddings=["cbow", "skipgram"])
    assert len({vectors.array("vectors-0.npy").tobytes() for vectors in sets}) == 4


def test_a_smaller_corpus_gets_more_passes():
    assert [passes_for(n) for n in (10**4, 2 * 10**6, 10**9)] == [25, 25, 5]


def test_a_corpus_too_small_for_any_vector_is_bad_input():
    with pytest.raises(BadInput, match=r"lower word2vec\.min_count"):
        embedded(word2vec={"min_count": 10**6})


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("train", [word2vec.cbow, fasttext])
def test_a_read_that_fails_during_training_fails_the_task(train, threads):
    class Unreadable:
        def counts(self, min_count):
            return {"word": 10}

        def spelt(self, *_):
            yield from ()
            raise OSError("the disk went away")

        def numbered(self, numbers):
            yield from [np.zeros(5000, np.int32)] * 20
            yield from self.spelt()

    with pytest.raises(OSError, match="went away"):
        train(Unreadable(), FastTextSettings(epochs=1), 1, threads, print)
