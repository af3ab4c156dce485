import gzip
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from stembench import earlier
from stembench.errors import BadInput
from stembench.sources import Pretrained
from stembench.store import Store
from stembench.task_runner import run_task
from stembench_normalise.reading.settle import at
from stembench_normalise.reading.vectors import check_vectors, entries
from tests.helpers import output, plan_of, reviews

pytestmark = pytest.mark.usefixtures("here")
SMALL = {"dimensions": 8, "epochs": 1}
GLOVE = "Loved 9 9\nloved 1 0\n. . . 5 5\nloving 0 3\nParis 2 2\nloves.com 7 7\nthe 4 4\n"


def embedded(**changes):
    """The first set of vectors for each cell, by its method and embedding."""
    plan = plan_of(**{"methods": [], "classifiers": "lstm", "seeds": 1} | changes)
    for task in plan.tasks.values():
        if task.stage != "classify":
            run_task(task, Store("store"), lambda share: None)
    return {
        (cell.method, cell.embedding): output(plan.tasks[cell.key].needs["vectors"][0])
        for cell in plan.cells
    }


def by_word(vectors):
    return dict(
        zip(vectors.json("words-0.json"), vectors.array("vectors-0.npy").tolist(), strict=True)
    )


def test_pretrained_vectors_are_mapped_through_the_method():
    Path("glove.txt").write_text(GLOVE)
    found = embedded(pretrained="glove.txt", methods=["stopwords+porter"])
    expected = {"loved": [1, 0], "loving": [0, 3], "paris": [2, 2], "the": [4, 4]}
    assert by_word(found["none", "pretrained"]) == expected
    stemmed = by_word(found["stopwords+porter", "pretrained"])
    assert stemmed == {"love": pytest.approx([2 / 3, 1]), "pari": [2, 2]}  # by rank, 2 to 1


@pytest.mark.parametrize("name", ["w2v.bin", "w2v.vec", "sswe.txt.gz", "fasttext.bin"])
def test_each_form_of_file_gives_the_same_vectors(name):
    model = FastText([["good", "bad", "café"]], vector_size=4, min_count=1, bucket=50, workers=1)
    vectors = {word: model.wv[word].tolist() for word in model.wv.index_to_key}
    if name == "fasttext.bin":
        save_facebook_model(model, name)
    elif name.endswith("gz"):
        lines = ("\t".join([word, *map(str, row)]) + "\r\n" for word, row in vectors.items())
        Path(name).write_bytes(gzip.compress("".join(lines).encode()))
    else:
        KeyedVectors.save_word2vec_format(model.wv, name, binary=name.endswith("bin"))
    found = by_word(embedded(pretrained=name)["none", "pretrained"])
    assert found == {word: pytest.approx(row, abs=1e-6) for word, row in vectors.items()}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", "good 1 2\nbad 1\n", "line 2: this is not a word and then its vector"),
        ("v.vec", "3 2\ngood 1 2\nbad 3 4\n", "cut short, with 1 fewer words"),
        ("v.vec", "3 2\n", "cut short, with 3 fewer words"),
        ("v.txt", "", "it holds no vectors"),
        ("v.bin", "good 1 2\n", "neither word2vec's binary form nor fastText's"),
        ("v.bin", "3 4\ngood cut", "these vectors cannot be read"),
    ],
)
def test_a_faulty_file_of_vectors_is_refused(name, content, message):
    Path(name).write_text(content)
    with pytest.raises(BadInput, match=message):
        embedded(pretrained=name)


@pytest.mark.parametrize("name", ["fasttext.bin", "w2v.bin", "w2v.vec"])
def test_a_file_that_is_cut_anywhere_before_its_last_number_is_refused(name, here):
    model = FastText([["good", "bad", "café"]], vector_size=2, min_count=1, bucket=5, workers=1)
    if name == "fasttext.bin":
        save_facebook_model(model, name)
        unread = 17 + model.syn1neg.nbytes  # the output layer
    else:
        KeyedVectors.save_word2vec_format(model.wv, name, binary=name.endswith("bin"))
        unread = 0 if name.endswith("bin") else len(Path(name).read_text().split()[-1])
    whole = Path(name).read_bytes()

    def read(size):
        Path(name).write_bytes(whole[:size])
        [reading] = check_vectors([name], Pretrained(path=name)).values()
        return dict(entries(at(name), reading, here))

    assert len(read(len(whole))) == 3
    for size in range(len(whole) - unread):
        with pytest.raises(BadInput):
            read(size)


def test_random_and_fasttext_cover_the_words_that_word2vec_does():
    found = embedded(embeddings=["cbow", "random", "fasttext"], word2vec=SMALL, fasttext=SMALL)
    cbow, random, fasttext = (
        by_word(found["none", name]) for name in ("cbow", "random", "fasttext")
    )
    assert cbow.keys() == random.keys() == fasttext.keys()
    assert abs(np.mean(list(random.values()))) < 0.2 < np.std(list(random.values()))
    ngrams = found["none", "fasttext"].json("ngrams-0.json")
    assert "<lov" in ngrams
    assert found["none", "fasttext"].array("ngram-vectors-0.npy").shape == (len(ngrams), 8)


def test_a_method_can_apply_to_the_corpus_or_the_dataset_alone():
    Path("corpus.txt").write_text("".join(f"{text} not happy\n" for text, _ in reviews(seed=1)))
    study = {"methods": ["negation"], "apply_to": ["both", "corpus", "dataset"], "word2vec": SMALL}
    found = embedded(corpus="corpus.txt", **study)
    has_antonym = {method: "unhappy" in by_word(one) for (method, _), one in found.items()}
    assert has_antonym == {
        "none": False,
        "negation": True,
        "negation@corpus": True,
        "negation@dataset": False,
    }
    plan = plan_of(corpus="corpus.txt", **study)
    on_dataset = {
        cell.method: plan.tasks[plan.tasks[cell.key].needs["tokens"][0]].settings["method"]
        for cell in plan.cells
    }
    assert (on_dataset["negation@corpus"], on_dataset["negation@dataset"]) == ("none", "negation")
    assert [cell.method for cell in plan.cells if cell.classifier == "linear"] == [
        "none",
        "negation",
    ]


def test_a_report_never_falls_back_on_runs_with_other_pretrained_vectors(monkeypatch):
    plans = []
    for content in (GLOVE, GLOVE + "more 1 1\n"):
        Path("glove.txt").write_text(content)
        plans.append(plan_of(pretrained="glove.txt"))
    plans[0].save(Store("store"))
    monkeypatch.setattr(earlier, "finished_runs", lambda plan, _: int(plan is not plans[1]))
    assert earlier.fullest(plans[1], Store("store")) is plans[1]
