"""The texts that vectors are trained on, streamed from stored tokens."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from stembench import tokens
from stembench.errors import BadInput
from stembench.workspace import Array, Output

RARE = -1  # the number of a word that gets no vector
LONGEST = 10_000  # tokens that are trained at once. gensim would ignore any more.
TOKENS_TO_TRAIN_ON = 50_000_000
FEWEST_PASSES, MOST_PASSES = 5, 25


def passes_for(tokens: int) -> int:
    return max(FEWEST_PASSES, min(MOST_PASSES, round(TOKENS_TO_TRAIN_ON / tokens)))


@dataclass
class Part:
    tokens: Output
    used: Array  # for each text, whether it is trained on

    def words(self) -> list[str]:
        return list(self.tokens.json("words.json"))

    def sentences(self) -> Iterator[Array]:
        """The ids of each text, with a long one cut into several."""
        for ids in compress(tokens.texts(self.tokens), self.used):
            for start in range(0, len(ids), LONGEST):
                yield ids[start : start + LONGEST]


@dataclass
class Corpus:
    parts: list[Part]

    def spelt(self) -> Iterator[list[str]]:
        for part in self.parts:
            words = np.array(part.words(), dtype=object)
            yield from (words[ids].tolist() for ids in part.sentences())

    def numbered(self, numbers: dict[str, int]) -> Iterator[Array]:
        for part in self.parts:
            own = np.array([numbers.get(word, RARE) for word in part.words()], np.int32)
            yield from map(own.take, part.sentences())

    def counts(self, min_count: int) -> dict[str, int]:
        """Each word's count, commonest first, in an order that no split into files changes."""
        counts: Counter[str] = Counter()
        for part in self.parts:
            words = part.words()
            own = np.zeros(len(words), np.int64)
            for ids in part.sentences():
                np.add.at(own, ids, 1)
            counts.update({word: n for word, n in zip(words, own.tolist(), strict=True) if n})
        if not any(part.used.any() for part in self.parts):
            raise BadInput("every text of the corpus is a test text. Use another corpus, or none.")
        if max(counts.values(), default=0) < min_count:
            raise BadInput(
                f"no word occurs {min_count} times, so none gets a vector. "
                "Use more text, or lower word2vec.min_count (or fasttext.min_count)."
            )
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
