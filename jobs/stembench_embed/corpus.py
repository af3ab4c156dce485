"""The texts that vectors are trained on, streamed from stored tokens."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from stembench import tokens
from stembench.errors import BadInput
from stembench.workspace import Array, Output


@dataclass
class Part:
    tokens: Output
    used: Array  # for each text, whether it is trained on

    def texts(self) -> Iterator[list[str]]:
        words = np.array(self.tokens.json("words.json"), dtype=object)
        for ids in compress(tokens.texts(self.tokens), self.used):
            yield words[ids].tolist()


@dataclass
class Corpus:
    parts: list[Part]

    def __iter__(self) -> Iterator[list[str]]:
        for part in self.parts:
            yield from part.texts()

    def counts(self, min_count: int) -> dict[str, int]:
        """Each word's count, commonest first, in an order that no split into files changes."""
        counts: Counter[str] = Counter()
        for text in self:
            counts.update(text)
        if not counts:
            raise BadInput("every text of the corpus is a test text. Use another corpus, or none.")
        if max(counts.values()) < min_count:
            raise BadInput(
                f"no word occurs {min_count} times, so none gets a vector. "
                "Use more text, or lower word2vec.min_count (or fasttext.min_count)."
            )
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
