"""Vectors for words that have none of their own, from fastText's character n-grams."""

from pathlib import Path
from typing import Self

import numpy as np

from stembench.workspace import Array, save_json
from stembench_classify.problem import Vectors, load_json


class Subwords:
    def __init__(self, ngrams: Vectors, scaling: Array) -> None:
        """`scaling` holds the mean and the spread by which the words' vectors were standardised."""
        self._ngrams, self._scaling = ngrams, scaling
        self._rows = {ngram: row for row, ngram in enumerate(ngrams.words)}
        self._lengths = sorted(set(map(len, ngrams.words)))

    def vector(self, word: str) -> Array | None:
        marked = f"<{word}>"
        ngrams = (
            marked[start : start + length]
            for length in self._lengths
            for start in range(len(marked) - length + 1)
        )
        rows = [self._rows[ngram] for ngram in ngrams if ngram in self._rows]
        if not rows:
            return None
        mean, spread = self._scaling
        return np.asarray(
            (self._ngrams.values[rows].mean(axis=0, dtype=np.float32) - mean) / spread
        )

    def save(self, stem: Path) -> None:
        save_json(Path(f"{stem}-ngrams.json"), self._ngrams.words)
        np.save(f"{stem}-ngram-vectors.npy", self._ngrams.values)
        np.save(f"{stem}-scaling.npy", self._scaling)

    @classmethod
    def load(cls, stem: Path) -> Self:
        values, scaling = (
            np.load(f"{stem}-{name}.npy", allow_pickle=False)
            for name in ("ngram-vectors", "scaling")
        )
        return cls(Vectors(load_json(f"{stem}-ngrams.json"), values), scaling)
