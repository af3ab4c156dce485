"""CBOW and Skip-gram with negative sampling, straight from stored token ids."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np
from joblib import Parallel, delayed

from stembench.workspace import Array, Progress
from stembench_embed.corpus import LONGEST, Corpus, passes_for
from stembench_embed.descent import descent, zeros
from stembench_embed.odds import odds_of
from stembench_embed.spec import Word2VecSettings
from stembench_embed.vectors import Vectors

LAST_RATE = 0.0001


def train(
    corpus: Corpus,
    settings: Word2VecSettings,
    seed: int,
    threads: int,
    progress: Progress,
    skipgram: bool,
) -> Vectors:
    counts = corpus.counts(settings.min_count)
    tokens, dimensions = sum(counts.values()), settings.dimensions
    epochs = settings.epochs or passes_for(tokens)
    counts = {word: count for word, count in counts.items() if count >= settings.min_count}
    numbers = {word: number for number, word in enumerate(counts)}
    odds = odds_of(np.array(list(counts.values())), settings.sample)

    random = np.random.default_rng(seed)
    inputs, outputs = zeros(len(counts), dimensions), zeros(len(counts), dimensions)
    random.random(dtype=np.float32, out=inputs)
    inputs -= 0.5
    inputs *= 2 / dimensions
    inputs[:, dimensions:] = 0
    descend = descent(inputs.shape[1], settings.negative, skipgram)

    def steps() -> Iterator[tuple[Array, Array, np.float32, int]]:
        given = 0
        for batch in _batches(chain.from_iterable(corpus.numbered(numbers) for _ in range(epochs))):
            ids, lengths = np.concatenate(batch), np.array(list(map(len, batch)))
            rate = np.interp(given, [0, tokens * epochs], [settings.learning_rate, LAST_RATE])
            yield ids, lengths, np.float32(rate), int(random.integers(1 << 32))
            given += len(ids)
            progress(given / (tokens * epochs))

    # Threads write to the same vectors with no lock, as in every word2vec.
    each = Parallel(threads, backend="threading", return_as="generator")(
        delayed(descend)(inputs, outputs, odds, settings.window, *step, zeros(2, dimensions))
        for step in steps()
    )
    facts = {"tokens": tokens, "epochs": epochs, "tokens_trained": sum(each)}
    return Vectors(list(counts), inputs[:, :dimensions], facts)


def _batches(sentences: Iterable[Array]) -> Iterator[list[Array]]:
    batch: list[Array] = []
    size = 0
    for sentence in sentences:
        if size + len(sentence) > LONGEST:
            yield batch
            batch, size = [], 0
        batch.append(sentence)
        size += len(sentence)
    yield batch


cbow = partial(train, skipgram=False)
skipgram = partial(train, skipgram=True)
