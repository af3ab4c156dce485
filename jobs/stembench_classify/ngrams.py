"""What a linear model reads: which words and pairs of words each text has."""

import numpy as np
from scipy.sparse import csr_matrix

from stembench.workspace import Array

NO_NGRAM = np.zeros(1, np.int64)


def ngram_codes(text: Array, ngrams: int) -> Array:
    """A text's distinct n-grams: a word is its id + 1, and a pair has its first word above that."""
    words = text.astype(np.int64) + 1
    pairs = words[:-1] << 32 | words[1:]
    return np.unique(np.concatenate([words, pairs]) if ngrams == 2 else words)


def is_pair(codes: Array) -> Array:
    return codes >> 32 > 0


def features_of(texts: list[Array], rare_words: bool, rare_pairs: bool) -> Array:
    """The codes to learn from, in order. Never empty, which scikit-learn would refuse.

    A word or pair is rare if only one text has it.
    """
    codes, counts = np.unique(np.concatenate(texts), return_counts=True)
    common = codes[(counts > 1) | np.where(is_pair(codes), rare_pairs, rare_words)]
    return common if len(common) else NO_NGRAM


def presence(texts: list[Array], features: Array) -> csr_matrix:
    """Which features each text has. N-grams that training never saw are left out."""
    codes = np.concatenate([NO_NGRAM[:0], *texts])
    distinct, inverse = np.unique(codes, return_inverse=True)
    columns = np.searchsorted(features, distinct).clip(max=len(features) - 1)[inverse]
    known = (features[columns] == codes).astype(np.float64)
    starts = np.cumsum([0, *map(len, texts)])
    matrix = csr_matrix((known, columns, starts), shape=(len(texts), len(features)))
    matrix.eliminate_zeros()
    return matrix


def weigh(rows: csr_matrix, ratios: Array) -> csr_matrix:
    """Scale each feature by its ratio, and then each row to unit length."""
    lengths = np.sqrt(rows @ np.square(ratios, dtype=np.float64))
    lengths[lengths == 0] = 1
    values = ratios[rows.indices] / np.repeat(lengths, np.diff(rows.indptr))
    return csr_matrix((values, rows.indices, rows.indptr), rows.shape)


def inverse_frequency(rows: csr_matrix) -> Array:
    """Smoothed IDF. An n-gram that no row has counts for nothing."""
    texts = np.bincount(rows.indices, minlength=rows.shape[1])
    return np.where(texts, 1 + np.log((1 + rows.shape[0]) / (1 + texts)), 0)


def log_count_ratios(rows: csr_matrix, members: Array, smoothing: float) -> Array:
    """Naive Bayes' evidence, from each n-gram, that a row is one of the members."""
    inside, outside = (smoothing + side @ rows for side in (members * 1.0, ~members * 1.0))
    return np.asarray(np.log(inside / inside.sum()) - np.log(outside / outside.sum()))
