"""The control: random vectors, for the same words that training would give one."""

import numpy as np

from stembench.workspace import Progress
from stembench_embed.corpus import Corpus
from stembench_embed.spec import Word2VecSettings
from stembench_embed.vectors import Vectors


def random(
    corpus: Corpus, settings: Word2VecSettings, seed: int, threads: int, progress: Progress
) -> Vectors:
    counts = corpus.counts(settings.min_count)
    words = [word for word, count in counts.items() if count >= settings.min_count]
    shape = len(words), settings.dimensions
    values = np.random.default_rng(seed).standard_normal(shape, np.float32)
    # About as long as trained vectors, for a classifier that does not standardise them.
    values *= 3 / settings.dimensions**0.5
    return Vectors(words, values, {"tokens": sum(counts.values())})
