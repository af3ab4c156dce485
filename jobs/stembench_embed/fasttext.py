"""fastText's Skip-gram, through gensim: a word is also the sum of its character n-grams."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from gensim.models.fasttext import FastText
from gensim.models.fasttext_inner import compute_ngrams, ft_hash_bytes

from stembench.workspace import Progress
from stembench_embed.corpus import Corpus, passes_for
from stembench_embed.spec import FastTextSettings
from stembench_embed.vectors import Vectors

BUCKETS_PER_WORD = 10
MOST_BUCKETS = 2_000_000  # fastText's own number


class Sentences:
    def __init__(self, corpus: Corpus, total: int, progress: Progress) -> None:
        self._corpus, self._total, self._progress = corpus, total, progress
        self._given = 0
        self.error: Exception | None = None

    def __iter__(self) -> Iterator[list[str]]:
        try:
            for sentence in self._corpus.spelt():
                yield sentence
                self._given += len(sentence)
                self._progress(self._given / self._total)
        except Exception as error:  # raised in gensim's thread, it would hang the training
            self.error = error


def fasttext(
    corpus: Corpus, settings: FastTextSettings, seed: int, threads: int, progress: Progress
) -> Vectors:
    counts = corpus.counts(settings.min_count)
    tokens = sum(counts.values())
    epochs = settings.epochs or passes_for(tokens)
    lengths = {"min_n": settings.shortest_ngram, "max_n": settings.longest_ngram}
    buckets = min(MOST_BUCKETS, BUCKETS_PER_WORD * max(len(counts), 1000))
    model = FastText(
        sg=1,
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        negative=settings.negative,
        sample=settings.sample,
        alpha=settings.learning_rate,
        bucket=buckets,
        seed=seed,
        workers=threads,
        **lengths,
    )
    model.build_vocab_from_freq(counts)
    sentences = Sentences(corpus, tokens * epochs, progress)
    trained, _ = model.train(sentences, total_words=tokens, epochs=epochs)
    if sentences.error:
        raise sentences.error
    facts = {"tokens": tokens, "epochs": epochs, "tokens_trained": int(trained)}

    words = list(model.wv.index_to_key)
    uses = Counter(
        ngram for word in words for ngram in dict.fromkeys(compute_ngrams(word, *lengths.values()))
    )
    # An n-gram of just one word says little of any other, and they are most of the n-grams.
    ngrams = [ngram for ngram, count in uses.items() if count > 1]
    rows = np.array([ft_hash_bytes(ngram.encode()) % buckets for ngram in ngrams], int)
    shared = model.wv.vectors_ngrams[rows].astype(np.float16)
    return Vectors(words, model.wv.vectors, facts, (ngrams, shared))
