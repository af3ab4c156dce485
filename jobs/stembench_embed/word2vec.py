"""CBOW and Skip-gram, through gensim."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from gensim.models.word2vec import MAX_WORDS_IN_BATCH, Word2Vec

from stembench.workspace import Facts, Progress
from stembench_embed.corpus import Corpus
from stembench_embed.spec import Word2VecSettings
from stembench_embed.vectors import Vectors

TOKENS_TO_TRAIN_ON = 50_000_000
FEWEST_PASSES, MOST_PASSES = 5, 25


def passes_for(tokens: int) -> int:
    return max(FEWEST_PASSES, min(MOST_PASSES, round(TOKENS_TO_TRAIN_ON / tokens)))


class Sentences:
    """A corpus in pieces that gensim trains whole: it silently ignores a longer one's end."""

    def __init__(self, texts: Iterable[list[str]], total: int, progress: Progress) -> None:
        self._texts, self._total, self._progress = texts, total, progress
        self._given = 0
        self.error: Exception | None = None

    def __iter__(self) -> Iterator[list[str]]:
        try:
            for text in self._texts:
                for start in range(0, len(text), MAX_WORDS_IN_BATCH):
                    yield text[start : start + MAX_WORDS_IN_BATCH]
                self._given += len(text)
                self._progress(self._given / self._total)
        except Exception as error:  # raised in gensim's thread, it would hang the training
            self.error = error


def fit(
    kind: type[Word2Vec],
    options: dict[str, Any],
    corpus: Corpus,
    counts: dict[str, int],
    settings: Word2VecSettings,
    progress: Progress,
) -> tuple[Any, Facts]:
    tokens = sum(counts.values())
    epochs = settings.epochs or passes_for(tokens)
    model = kind(
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        negative=settings.negative,
        sample=settings.sample,
        alpha=settings.learning_rate,
        **options,
    )
    model.build_vocab_from_freq(counts)
    sentences = Sentences(corpus, tokens * epochs, progress)
    trained, _ = model.train(sentences, total_words=tokens, epochs=epochs)
    if sentences.error:
        raise sentences.error
    return model, {"tokens": tokens, "epochs": epochs, "tokens_trained": int(trained)}


def train(
    corpus: Corpus,
    settings: Word2VecSettings,
    seed: int,
    threads: int,
    progress: Progress,
    skipgram: bool,
) -> Vectors:
    options = {"sg": int(skipgram), "seed": seed, "workers": threads}
    counts = corpus.counts(settings.min_count)
    model, facts = fit(Word2Vec, options, corpus, counts, settings, progress)
    return Vectors(list(model.wv.index_to_key), model.wv.vectors, facts)


cbow = partial(train, skipgram=False)
skipgram = partial(train, skipgram=True)
