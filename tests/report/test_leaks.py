import random

import pytest

from stembench.store import Store
from stembench_report.report import report
from tests.helpers import reviews, run_here, write_csv
from tests.normalise.test_near_copies import WORDS, notes, passed_on
from tests.report.staged import staged_report


def studied(rows, **changes):
    write_csv("reviews.csv", rows)
    return report(run_here(folds=5, **changes), Store("store"))


def accuracies(results):
    return dict(zip(results.runs.method, results.runs.accuracy, strict=True))


def test_coin_flips_that_are_passed_on_score_as_chance_does(here):
    results = studied(passed_on(notes(200)))
    assert 0.38 < accuracies(results)["none"] < 0.62
    assert "800 rows are near copies, in 200 sets" in " ".join(results.summary.split())


def test_near_copies_are_not_taken_for_more_evidence(here):
    def pair(rows):
        write_csv("reviews.csv", rows)
        verdict = staged_report(lambda cell: 2).data["verdicts"]["reviews"]  # never wrong
        return verdict["tables"][0]["pairs"][0]

    once, often = pair(notes(100)), pair(passed_on(notes(100)))
    assert often["high"] == pytest.approx(once["high"])
    assert often["remedy"].endswith("labelled rows")


@pytest.mark.parametrize("words", [12, 0])
def test_only_social_reads_a_face(here, words):
    draw = random.Random(0)
    rows = [
        (f"{text} {''.join(draw.sample(faces, 2))}", mood)
        for text, _ in notes(100, words)
        for mood, faces in {"glad": "😀😃😄😁😊🙂😍😎", "angry": "😡😠🤬👿💢😤😾🙁"}.items()
    ]
    scores = accuracies(studied(rows, methods=["social", "stopwords"]))
    assert scores["social"] > 0.95
    assert scores["none"] == pytest.approx(0.5, abs=0.05)


def test_texts_of_digits_can_be_learnt(here):
    rows = [(f"{n % 2} {n + 100}", ("even", "odd")[n % 2]) for n in range(100)]
    assert accuracies(studied(rows, cleaning={"keep_digits": True}))["none"] == 1


def opening(rows, **changes):
    write_csv("reviews.csv", rows)
    results = staged_report(lambda cell: 0.9, **changes)
    return results.data["recommendation"]["paragraphs"][0], results


def marked(mark):
    """`mark(words, label, number)` gives each row's text."""
    names = {"x": "sunny", "y": "rainy"}
    return [
        (mark(text.split(), names[label], number), names[label])
        for number, (text, label) in enumerate(notes(300))
    ]


FINER = {"sunny": ["hot", "dry"], "rainy": ["wet", "damp"]}


def amid(words, word, number):
    return " ".join([*words[: number % 12], word, *words[number % 12 :]])


@pytest.mark.parametrize(
    ("mark", "words"),
    [
        (lambda w, label, n: f"{' '.join(w)} [rated {label}]", ["sunny", "rainy"]),
        (lambda w, label, n: " ".join(w) + f" #{label}" * (n % 3 > 0), ["sunny", "rainy"]),
        (
            lambda w, label, n: amid(w, label + "ab"[n % 2], n),
            ["sunnya", "sunnyb", "rainya", "rainyb"],
        ),
        (lambda w, label, n: f"{FINER[label][n % 2]} {' '.join(w)}", ["hot", "dry", "wet", "damp"]),
        (lambda w, label, n: amid(w, "wire" * (label == "sunny"), n), ["wire"]),
    ],
)
def test_the_opening_names_the_words_that_give_the_label_away(here, mark, words):
    sentence = opening(marked(mark))[0].partition(". ")[0]
    assert "given away" in sentence
    assert sentence.count("“") == len(words)
    assert all(f"“{word}”" in sentence for word in words)


def test_without_texts_the_words_that_give_the_label_away_are_in_no_file(here):
    rows = marked(lambda words, label, n: f"secret{label[0]} {' '.join(words)}")
    paragraph, results = opening(rows, quote_texts=False)
    assert "given away" in paragraph
    assert not any(b"secret" in content for content in results.files.values())


@pytest.mark.parametrize(
    "rows",
    [
        list(reviews(300)),
        [
            (f"the {dish} was {view}", label)
            for dish in WORDS[:40]
            for view, label in (("good", "x"), ("bad", "y"))
        ],
        marked(lambda words, label, n: amid(words, FINER[label][n % 2], n)),
        marked(lambda words, label, n: amid(words, label * (n % 3 > 0), n)),
        [(text, "rare" if n < 8 else "usual") for n, (text, _) in enumerate(notes(300))],
        [
            (f"{text}{' alarm' * (n % 5 == 0)}", ["alarm", *"bcde"][n % 5])
            for n, (text, _) in enumerate(notes(300))
        ],
    ],
    ids=["noisy", "toy", "sure cues", "topic words", "skewed", "one topic of many"],
)
def test_honest_cues_give_nothing_away(here, rows):
    assert "given away" not in opening(rows)[0]
