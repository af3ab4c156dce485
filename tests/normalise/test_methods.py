from collections import Counter

import pytest
import Stemmer
from nltk.stem import LancasterStemmer, PorterStemmer, SnowballStemmer

from stembench import tokens
from stembench.study import Cleaning
from stembench_normalise.method import normalise_lines
from stembench_normalise.steps import stemmers
from stembench_normalise.steps.english import wordnet
from stembench_normalise.steps.spec import SNOWBALL_LANGUAGES
from tests.helpers import outputs, reviews, run_here


def normalised(text, method, language="english", **keep):
    cleaning = Cleaning(**keep).for_language(language)
    [line] = normalise_lines([text.encode()], method, language, cleaning)
    return line


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("none", "she was running generously past better mice"),
        ("porter", "she wa run gener past better mice"),
        ("lancaster", "she was run gen past bet mic"),
        ("snowball", "she was run generous past better mice"),
        ("lemma", "she be run generously past good mouse"),
        ("lemma-noun", "she wa running generously past better mouse"),
    ],
)
def test_examples(method, expected):
    assert normalised("She was running, generously, past better mice.", method) == expected


@pytest.mark.parametrize(
    ("method", "stemmer"),
    [
        ("porter", PorterStemmer()),
        ("lancaster", LancasterStemmer()),
        ("snowball", SnowballStemmer("english")),
    ],
)
def test_stemmers_agree_with_nltk_on_wordnet_adverbs(method, stemmer):
    words = [word for word in wordnet().all_lemma_names("r") if word.isalpha()]
    assert len(words) > 3000
    assert normalised(" ".join(words), method).split() == list(map(stemmer.stem, words))


def test_snowball_has_the_languages_that_it_declares():
    assert set(SNOWBALL_LANGUAGES) <= set(Stemmer.algorithms())
    assert normalised("Die Häuser", "snowball", "german") == "die haus"


def test_the_stage_stems_each_distinct_word_once_and_matches_the_command(here, monkeypatch):
    calls, stem = Counter(), PorterStemmer().stem
    expected = [normalised(text, "porter") for text, _ in reviews()]
    monkeypatch.setattr(
        stemmers, "porter", lambda _: lambda word: calls.update([word]) or stem(word)
    )
    porter = outputs(run_here(), "normalise")[1]
    words = porter.json("words.json")
    assert [" ".join(words[i] for i in text) for text in tokens.texts(porter)] == expected
    assert set(calls.values()) == {1}
    assert porter.facts["words"] == len(set(" ".join(expected).split()))


def test_lemma_leaves_alone_the_words_that_only_look_like_plurals():
    assert normalised("let us do as its boss does", "lemma") == "let us do as its boss do"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("french", "Les élèves chantaient", "le élev chant"),
        ("russian", "Красивые КНИГИ", "красив книг"),
        ("greek", "ΟΙ ΆΝΘΡΩΠΟΙ", "οι ανθρωπ"),
        ("hindi", "लड़कियों", "लड़क"),
        ("turkish", "IŞIKLAR İyidir", "ışık i"),
    ],
)
def test_other_languages(language, text, expected):
    assert normalised(text, "snowball", language) == expected


@pytest.mark.parametrize("method", ["none", "porter", "snowball", "lancaster", "lemma"])
def test_no_method_gains_by_folding_a_case_that_the_study_keeps(method):
    keep = {"keep_case": True, "keep_digits": True, "keep_punctuation": True}
    stem = normalised("running", method)
    expected = f"{stem.title()} {stem.upper()} {stem} 1990s !"
    assert normalised("Running RUNNING running 1990s!", method, **keep) == expected
