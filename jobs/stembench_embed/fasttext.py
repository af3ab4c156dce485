"""fastText's Skip-gram, through gensim: a word is also the sum of its character n-grams."""

from collections import Counter

import numpy as np
from gensim.models.fasttext import FastText
from gensim.models.fasttext_inner import compute_ngrams, ft_hash_bytes

from stembench.workspace import Progress
from stembench_embed.corpus import Corpus
from stembench_embed.spec import FastTextSettings
from stembench_embed.vectors import Vectors
from stembench_embed.word2vec import fit

BUCKETS_PER_WORD = 10
MOST_BUCKETS = 2_000_000  # fastText's own number


def fasttext(
    corpus: Corpus, settings: FastTextSettings, seed: int, threads: int, progress: Progress
) -> Vectors:
    counts = corpus.counts(settings.min_count)
    lengths = {"min_n": settings.shortest_ngram, "max_n": settings.longest_ngram}
    buckets = min(MOST_BUCKETS, BUCKETS_PER_WORD * max(len(counts), 1000))
    options = {"sg": 1, "bucket": buckets, "seed": seed, "workers": threads, **lengths}
    model, facts = fit(FastText, options, corpus, counts, settings, progress)

    words = list(model.wv.index_to_key)
    uses = Counter(
        ngram for word in words for ngram in dict.fromkeys(compute_ngrams(word, *lengths.values()))
    )
    # An n-gram of just one word says little of any other, and they are most of the n-grams.
    ngrams = [ngram for ngram, count in uses.items() if count > 1]
    rows = np.array([ft_hash_bytes(ngram.encode()) % buckets for ngram in ngrams], int)
    shared = model.wv.vectors_ngrams[rows].astype(np.float16)
    return Vectors(words, model.wv.vectors, facts, (ngrams, shared))
