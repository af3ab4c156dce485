"""The thesis's way: NLTK token by token, gensim on lists of strings, and Keras's `fit`."""

import os
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import chain, compress
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

CORES = len(os.sched_getaffinity(0))
METHODS = ("porter", "lancaster", "snowball", "lemma-noun")
_UNWANTED = re.compile(r"<[^>]*>|[^\w\s]|\d")

Tokens = list[list[str]]


def read(files: list[Path], column: str) -> list[str]:
    import pandas as pd

    return [text for file in files for text in pd.read_csv(file)[column]]


@cache
def stemmer(method: str) -> Callable[[str], str]:
    from nltk import stem

    if method == "lemma-noun":  # NLTK's own lemmatiser would need a download
        from stembench_normalise.steps.lemmas import lemma_noun

        return lemma_noun("english")
    kinds = {"porter": stem.PorterStemmer, "lancaster": stem.LancasterStemmer}
    function: Callable[[str], str] = kinds.get(method, stem.snowball.EnglishStemmer)().stem
    return function


def _normalised(methods: tuple[str, ...], text: str) -> Tokens:
    from nltk import word_tokenize

    # With the punctuation gone there are no sentences to find, which would need a download too.
    words = word_tokenize(_UNWANTED.sub("", text.lower()), preserve_line=True)
    return [words if one == "none" else list(map(stemmer(one), words)) for one in methods]


def normalised(texts: list[str], methods: tuple[str, ...]) -> list[Tokens]:
    start = time.monotonic()
    with get_context("spawn").Pool(CORES) as pool:
        by_text = pool.map(partial(_normalised, methods), texts, chunksize=100)
    seconds, tokens = time.monotonic() - start, sum(len(forms[0]) for forms in by_text)
    print(f"plain: normalised {tokens:,} tokens in {seconds:.0f} s", file=sys.stderr)
    return [list(own) for own in zip(*by_text, strict=True)]


def vectors(corpus: Tokens, seed: int) -> Any:
    from gensim.models import Word2Vec

    return Word2Vec(corpus, vector_size=300, window=5, min_count=5, workers=CORES, seed=seed).wv


def accuracy(texts: Tokens, labels: list[str], tested: Any, known: Any, seed: int) -> float:
    import keras

    keras.utils.set_random_seed(seed)
    truth = np.array(labels) == max(labels)
    train, test = list(compress(texts, ~tested)), list(compress(texts, tested))
    common = Counter(chain.from_iterable(train)).most_common(5000)
    rows = {word: row for row, (word, _) in enumerate(common, 1)}
    matrix = np.zeros((len(rows) + 1, 300), np.float32)
    for word in filter(known.__contains__, rows):
        matrix[rows[word]] = known[word]

    def padded(some: Tokens) -> Any:
        coded = [[rows[word] for word in text if word in rows] for text in some]
        return keras.utils.pad_sequences(coded, maxlen=100, padding="post")

    embedding = keras.layers.Embedding(*matrix.shape, weights=matrix, trainable=False)
    model = keras.Sequential([embedding, keras.layers.LSTM(128), keras.layers.Dense(1, "sigmoid")])
    model.compile("adam", "binary_crossentropy", metrics=["accuracy"])
    model.fit(padded(train), truth[~tested], 128, epochs=6, validation_split=0.1, verbose=0)
    return float(model.evaluate(padded(test), truth[tested], 128, verbose=0)[1])


def tokens_job(corpus: list[Path]) -> None:
    normalised(read(corpus, "content"), METHODS)


def embed_job(lines: Path, seeds: int) -> None:
    with lines.open(encoding="utf-8") as file:
        corpus = [line.split() for line in file]
    for seed in range(seeds):
        vectors(corpus, seed).save(f"{lines}.{seed}")


def saved_vectors(lines: Path, seed: int) -> dict[str, Any]:
    from gensim.models import KeyedVectors

    saved = KeyedVectors.load(f"{lines}.{seed}")
    return dict(zip(saved.index_to_key, saved.vectors, strict=True))


def lstm_job(
    lines: Path, labels: list[str], tested: Any, known: dict[str, Any], seeds: int
) -> float:
    texts = [line.split() for line in lines.read_text(encoding="utf-8").split("\n")[:-1]]
    return float(np.mean([accuracy(texts, labels, tested, known, seed) for seed in range(seeds)]))


def study_job(corpus: list[Path], dataset: Path, seeds: int) -> float:
    methods, labels = ("none", *METHODS), read([dataset], "sentiment")
    corpora = normalised(read(corpus, "content"), methods)
    reviews = normalised(read([dataset], "review"), methods)
    tested = np.random.default_rng(42).permutation(len(labels)) < len(labels) / 5
    scores = [
        accuracy(texts, labels, tested, vectors(own, seed), seed)
        for own, texts in zip(corpora, reviews, strict=True)
        for seed in range(seeds)
    ]
    return float(np.mean(scores))
