"""Turns texts into what a neural model reads: rows of an embedding matrix, in padded batches."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

import numpy as np

from stembench.workspace import Array, save_json
from stembench_classify.problem import Problem, Vectors, load_json
from stembench_classify.spec import NetworkSettings
from stembench_classify.subwords import Subwords

PADDING, UNKNOWN, FIRST_WORD = 0, 1, 2
DROPPED = -1


class Encoder:
    def __init__(
        self,
        words: list[str],
        dimensions: int,
        kept: set[str] | None,
        subwords: Subwords | None,
        settings: NetworkSettings,
    ) -> None:
        self.words, self.width = words, settings.width
        self._dimensions, self._kept, self._subwords = dimensions, kept, subwords
        self._rows = {word: row for row, word in enumerate(words, FIRST_WORD)}
        # Any other cap is applied before the classifier sees the texts.
        self._end = slice(-settings.max_tokens if settings.max_words or self.width else 0, None)

    def encode(self, texts: list[Array], words: list[str]) -> tuple[list[Array], Array]:
        """Each text's rows, and the vectors of any rows that lie beyond the matrix."""
        rows = np.full(len(words), UNKNOWN, np.int32)
        guessed: list[Array] = []
        for index in np.flatnonzero(_counts(texts)):
            word = words[index]
            if self._kept is not None and word not in self._kept:
                rows[index] = DROPPED
            elif word in self._rows:
                rows[index] = self._rows[word]
            elif self._subwords and (vector := self._subwords.vector(word)) is not None:
                rows[index] = FIRST_WORD + len(self.words) + len(guessed)
                guessed.append(vector)
        encoded = [text[text != DROPPED][self._end] for text in map(rows.take, texts)]
        return encoded, np.array(guessed, np.float32).reshape(-1, self._dimensions)

    def save(self, stem: Path) -> None:
        save_json(Path(f"{stem}-words.json"), self.words)
        kept = None if self._kept is None else sorted(self._kept)
        rest = {"dimensions": self._dimensions, "kept": kept, "subwords": bool(self._subwords)}
        save_json(Path(f"{stem}-encoder.json"), rest)
        if self._subwords:
            self._subwords.save(stem)

    @classmethod
    def load(cls, stem: Path, settings: NetworkSettings) -> Self:
        words, rest = load_json(f"{stem}-words.json"), load_json(f"{stem}-encoder.json")
        kept = None if rest["kept"] is None else set(rest["kept"])
        subwords = Subwords.load(stem) if rest["subwords"] else None
        return cls(words, rest["dimensions"], kept, subwords, settings)


def encoder_and_matrix(
    problem: Problem, vectors: Vectors, settings: NetworkSettings
) -> tuple[Encoder, Array]:
    """The matrix has every word with a vector, for new texts, and every guessed training word."""
    values = np.asarray(vectors.values, np.float32)
    dimensions = values.shape[1]
    scaling = np.repeat(np.array([[0], [1]], np.float32), dimensions, axis=1)
    if settings.standardise and len(values):
        scaling = np.array([values.mean(axis=0), np.maximum(values.std(axis=0), 1e-6)])
    table = dict(zip(vectors.words, (values - scaling[0]) / scaling[1], strict=True))

    subwords = Subwords(vectors.ngrams, scaling) if vectors.ngrams else None
    if subwords:
        seen = {problem.words[index] for index in np.flatnonzero(_counts(problem.train.texts))}
        guesses = ((word, subwords.vector(word)) for word in sorted(seen - table.keys()))
        table |= {word: vector for word, vector in guesses if vector is not None}

    kept = _commonest(problem, settings.max_words) if settings.max_words else None
    words = [word for word in table if kept is None or word in kept]
    matrix = np.array([*np.zeros((FIRST_WORD, dimensions), np.float32), *map(table.get, words)])
    return Encoder(words, dimensions, kept, subwords, settings), matrix


def _counts(texts: list[Array]) -> Array:
    return np.bincount(np.concatenate([np.zeros(0, np.int32), *texts]))


def _commonest(problem: Problem, most: int) -> set[str]:
    counts = _counts(problem.train.texts + problem.validation.texts)
    # Ties go by spelling: ids follow first appearance, which test rows have a part in.
    ranked = sorted((-counts[index], problem.words[index]) for index in np.flatnonzero(counts))
    return {word for _, word in ranked[:most]}


def batches(
    texts: list[Array], size: int, width: int | None, random: np.random.Generator | None = None
) -> Iterator[tuple[Array, Array]]:
    """Yield row numbers and their texts, padded at the end to `width`.

    With no fixed width, texts of like length share a batch, which about halves the work.
    """
    order = random.permutation(len(texts)) if random else np.arange(len(texts))
    if width is None:
        lengths = np.array([len(texts[row]) for row in order])
        blur = random.uniform(0.9, 1.1, len(texts)) if random else 1  # new batches each epoch
        order = order[np.argsort(lengths * blur, kind="stable")]
    starts = np.arange(0, len(texts), size)
    for start in random.permutation(starts) if random else starts:
        rows = order[start : start + size]
        longest = max(1, *(len(texts[row]) for row in rows))
        padded = np.full((len(rows), width or longest), PADDING, np.int32)
        for line, row in zip(padded, rows, strict=True):
            line[: len(texts[row])] = texts[row]
        yield rows, padded
