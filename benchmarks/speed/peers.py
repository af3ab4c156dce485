"""The four-method job in fast libraries. Each tokenises once, and stems each distinct word once."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.speed import plain
from stembench_normalise.slim_nltk import import_nltk


def _forms(words: list[str]) -> Iterator[list[str]]:
    import Stemmer

    import_nltk()  # as quickly as stembench does
    for algorithm in ("porter", "english"):
        yield Stemmer.Stemmer(algorithm).stemWords(words)
    for method in ("lancaster", "lemma-noun"):  # PyStemmer lacks these
        yield list(map(plain.stemmer(method), words))


def _renumbered(words: list[str], ids: np.ndarray) -> list[np.ndarray]:
    def numbers(forms: list[str]) -> np.ndarray:
        seen: dict[str, int] = {}
        return np.array([seen.setdefault(form, len(seen)) for form in forms], np.uint32)

    return [numbers(forms)[ids] for forms in _forms(words)]


def bm25s_job(corpus: list[Path]) -> None:
    import bm25s

    ids, vocabulary = bm25s.tokenize(
        plain.read(corpus, "content"), stopwords=[], show_progress=False
    )
    _renumbered(list(vocabulary), np.concatenate([np.array(text, np.uint32) for text in ids]))


def polars_job(corpus: list[Path]) -> None:
    import polars as pl

    texts = pl.concat(pl.read_csv(file, columns=["content"]) for file in corpus).lazy()
    words = pl.col("content").str.to_lowercase().str.extract_all(r"\p{L}+(?:'\p{L}+)*")
    tokens = texts.select(words.explode().drop_nulls()).collect(engine="streaming").to_series()
    distinct = tokens.unique()
    _renumbered(distinct.to_list(), tokens.cast(pl.Enum(distinct)).to_physical().to_numpy())
