"""Turns texts into what a neural model reads: rows of an embedding matrix, in padded batches."""

from collections.abc import Iterator

import numpy as np

from stembench.workspace import Array
from stembench_classify.problem import Problem, Vectors
from stembench_classify.spec import LstmSettings

PADDING, UNKNOWN, FIRST_WORD = 0, 1, 2
DROPPED = -1


class Encoder:
    def __init__(self, problem: Problem, vectors: Vectors, settings: LstmSettings) -> None:
        self._max_tokens = settings.max_tokens
        values = vectors.values
        if settings.standardise:
            values = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-6)

        kept = _commonest(problem, settings.max_words) if settings.max_words else None
        chosen = [row for row, word in enumerate(vectors.words) if kept is None or word in kept]
        self.words = [vectors.words[row] for row in chosen]
        self.matrix = np.vstack(
            [np.zeros_like(values, shape=(FIRST_WORD, values.shape[1])), values[chosen]]
        )

        rows = {word: row for row, word in enumerate(self.words, FIRST_WORD)}
        # A word with no vector keeps its place, so max_tokens cuts each method's text alike.
        self._rows = np.array(
            [
                rows.get(word, UNKNOWN) if kept is None or word in kept else DROPPED
                for word in problem.words
            ],
            np.int32,
        )

    def encode(self, texts: list[Array]) -> list[Array]:
        """Keep each text's end, where writers tend to sum up."""
        return [rows[rows != DROPPED][-self._max_tokens :] for rows in map(self._rows.take, texts)]


def _commonest(problem: Problem, most: int) -> set[str]:
    counts = np.bincount(np.concatenate(problem.train.texts + problem.validation.texts))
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
