import pytest

from stembench.store import Store
from stembench_report.report import report
from tests.helpers import TINY_MODELS, output, reviews, run_here, write_csv

STUDY = {"embeddings": "cbow", "seeds": 1, **TINY_MODELS}
OPPOSITES = {"positive": "universal", "negative": "university"}  # Porter makes both "univers"


@pytest.fixture
def rows(here):
    rows = [(f"{text} {OPPOSITES[label]}", label) for text, label in reviews(400)]
    write_csv("reviews.csv", rows)
    return rows


def test_what_a_method_merges_and_what_that_costs(rows):
    plan = run_here(classifiers="nbsvm")
    results = report(plan, Store("store"))
    none, porter = results.data["vocabulary"]
    assert (none["quotes"]["merges"], none["quotes"]["clashes"]) == ([], [])
    merges = {merge["becomes"]: set(merge["words"]) for merge in porter["quotes"]["merges"]}
    assert merges["univers"] == set(OPPOSITES.values())
    [clash] = porter["quotes"]["clashes"]
    assert (clash["toward"], clash["shares"]) == (OPPOSITES[clash["class"]], [1, 0])

    before, after = (output(cell.key).array("predictions.npy") for cell in plan.cells)
    assert results.runs.accuracy[0] == 1
    assert (porter["fixed"], porter["broken"]) == (0, (before != after).sum())
    assert porter["quotes"]["broken"]
    assert {(one["text"], one["label"]) for one in porter["quotes"]["broken"]} <= set(rows)


def test_vectors_and_the_tokens_that_lack_one(here):
    letters = "abcdefghijklmnopqrst"
    once = (f"zz{a}{b}" for a in letters for b in letters)
    write_csv(
        "reviews.csv",
        [
            (f"{word} a {OPPOSITES[label]} film", label)
            for word, (_, label) in zip(once, reviews(400), strict=True)
        ],
    )
    [none] = report(run_here(**STUDY, methods=[]), Store("store")).data["vocabulary"]
    assert (none["words_with_a_vector"], none["test_tokens_without_a_vector"]) == (4, 0.25)
    assert set(none["quotes"]["neighbours"]["universal"]) == {"a", "film", "university"}


def test_no_texts_leaves_every_word_out_of_every_file(rows):
    for quote in (True, False):
        files = report(run_here(**STUDY, quote_texts=quote), Store("store")).files
        everything = b" ".join(files.values())
        assert [word in everything for word in (b"univers", b"delight")] == [quote, quote]


@pytest.mark.parametrize("quote", [True, False])
def test_a_method_that_drops_and_joins_tokens(here, quote):
    rows = [
        ("whom is not happy universal", "positive"),
        ("not happy universal whom is", "positive"),
        ("university films those are", "negative"),
        ("those are university films", "negative"),
    ]
    letters = "abcdefghijklmnopqrst"
    once = (f"zz{a}{b}" for a in letters for b in letters)
    labelled = zip(once, rows * 100, strict=True)
    write_csv("reviews.csv", [(f"{word} {text}", label) for word, (text, label) in labelled])
    plan = run_here(
        **STUDY | {"lstm": {"units": 2, "epochs": 1}},
        classifiers="lstm",
        methods="negation+stopwords+porter",
        quote_texts=quote,
    )
    results = report(plan, Store("store"))
    _, entry = results.data["vocabulary"]
    assert entry["tokens_kept"] == pytest.approx(6 / 11)
    assert entry["test_tokens_without_a_vector"] == pytest.approx(1 / 3)
    everything = b" ".join(results.files.values())
    assert [word in everything for word in (b"whom", b"unhappi", b"univers")] == [quote] * 3
    if quote:
        quotes = entry["quotes"]
        assert {one["word"] for one in quotes["dropped"]} >= {"whom", "those", "are"}
        assert {"words": "not happy", "becomes": "unhappi", "times": 200} in quotes["rewrites"]
        assert [one["becomes"] for one in quotes["merges"] + quotes["clashes"]] == ["univers"] * 2
