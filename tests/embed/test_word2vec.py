import numpy as np
import pytest
from gensim.models import Word2Vec
from scipy.stats import chisquare

from stembench_embed import word2vec
from stembench_embed.corpus import RARE
from stembench_embed.descent import descent, negative_sample, zeros
from stembench_embed.odds import odds_of
from stembench_embed.spec import Word2VecSettings

ZIPF = 10**5 // np.arange(1, 201)


def gensim_with(counts, **settings):
    model = Word2Vec(min_count=1, workers=1, **settings)
    model.build_vocab_from_freq({str(word): int(count) for word, count in enumerate(counts)})
    assert model.wv.index_to_key == list(map(str, range(len(counts))))
    return model


def padded(values):
    matrix = zeros(*values.shape)
    matrix[:, : values.shape[1]] = values
    return matrix


def descend(skipgram, inputs, outputs, odds, window, texts, rate, negative=1):
    tokens, lengths = np.concatenate(texts).astype(np.int32), np.array(list(map(len, texts)))
    train = descent(inputs.shape[1], negative, skipgram)
    return train(inputs, outputs, odds, window, tokens, lengths, np.float32(rate), 0, zeros(2, 20))


@pytest.mark.parametrize(("negative", "rate"), [(1, 0.05), (5, 0.0002)])
@pytest.mark.parametrize("skipgram", [False, True])
def test_with_chance_taken_out_the_updates_are_those_of_gensim(skipgram, negative, rate):
    counts = np.array([10**15, *range(9, 0, -1)])  # so the negative sample is always word 0
    settings = {"window": 1, "negative": negative, "sample": 0, "alpha": rate, "min_alpha": rate}
    model = gensim_with(counts, vector_size=20, sg=skipgram, **settings)
    random = np.random.default_rng(0)
    model.wv.vectors[:], model.syn1neg[:] = random.normal(0, 0.7, (2, 10, 20))
    inputs, outputs = padded(model.wv.vectors), padded(model.syn1neg)
    before = inputs.copy(), outputs.copy()
    texts = [random.integers(RARE, 10, length) for length in (30, 1, 2, 25)]

    kept = descend(skipgram, inputs, outputs, odds_of(counts, 0), 1, texts, rate, negative)
    theirs, _ = model.train([list(map(str, text)) for text in texts], total_words=58, epochs=1)
    assert kept == theirs
    for start, ours, right in zip(
        before, (inputs, outputs), (model.wv.vectors, model.syn1neg), strict=True
    ):
        gap, moved = (np.linalg.norm(one - padded(right)) for one in (ours, start))
        assert gap < 0.02 * moved  # gensim reads its sigmoid from a coarse table


def test_words_are_skipped_and_drawn_by_the_chances_of_gensim():
    model, odds = gensim_with(ZIPF, sample=1e-3), odds_of(ZIPF, 1e-3)
    kept = model.wv.expandos["sample_int"] / 2**32
    np.testing.assert_allclose(odds.kept.clip(max=1), kept, rtol=1e-6)

    texts = [np.zeros(20_000, int)]  # it also seeds the draws below
    trained = descend(False, zeros(200, 20), zeros(200, 20), odds, 1, texts, 0)
    assert trained == pytest.approx(20_000 * kept[0], rel=0.1)
    drawn = np.bincount([negative_sample(odds.own, odds.alias) for _ in range(100_000)])
    shares = np.diff(model.cum_table, prepend=0) / model.cum_table[-1]
    assert chisquare(drawn, shares * 100_000).pvalue > 0.001


def test_a_nearer_word_is_a_neighbour_more_often():
    inputs, outputs = zeros(7, 20), zeros(7, 20)
    outputs[1, 0] = 1  # so only the neighbours of word 1 move
    odds = odds_of(np.array([10**15, *[1] * 6]), 0)
    descend(True, inputs, outputs, odds, 4, [np.arange(1, 7)] * 5000, 1e-6)
    np.testing.assert_allclose(inputs[2:, 0] / inputs[2, 0], [1, 0.75, 0.5, 0.25, 0], atol=0.03)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("train", [word2vec.cbow, word2vec.skipgram])
def test_a_word_ends_up_nearest_to_one_of_its_topic(train, threads):
    random = np.random.default_rng(0)
    texts = random.integers(5, size=(2000, 1)) * 10 + random.integers(10, size=(2000, 12))

    class Topics:
        def counts(self, min_count):
            return dict(enumerate(np.bincount(texts.ravel())))

        def numbered(self, numbers):
            return texts.astype(np.int32)

    settings = Word2VecSettings(dimensions=8, epochs=3, sample=0)
    vectors = train(Topics(), settings, 1, threads, lambda share: None)
    assert vectors.facts["tokens_trained"] == 3 * texts.size
    unit = vectors.values / np.linalg.norm(vectors.values, axis=1, keepdims=True)
    nearest = np.argsort(unit @ unit.T)[:, -2]
    assert (nearest // 10 == np.arange(50) // 10).all()


def test_the_rate_falls_evenly_over_all_passes(monkeypatch):
    class Even:
        def counts(self, min_count):
            return {"word": 20_000}

        def numbered(self, numbers):
            return np.zeros((4, 5000), np.int32)

    rates = []
    monkeypatch.setattr(word2vec, "descent", lambda *_: lambda *step: rates.append(step[6]) or 0)
    word2vec.cbow(Even(), Word2VecSettings(epochs=2, learning_rate=0.4), 1, 1, lambda share: None)
    assert rates == pytest.approx([0.4, 0.3, 0.2, 0.1], abs=1e-4)
