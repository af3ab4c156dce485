"""The chances behind word2vec's two kinds of sampling."""

from typing import NamedTuple

import numpy as np

from stembench.workspace import Array


class Odds(NamedTuple):
    kept: Array  # each word's chance of being trained on; a very common word is often skipped
    # Walker's alias table. Pick a word evenly, and keep it by this chance, or else take its alias.
    own: Array
    alias: Array


def odds_of(counts: Array, sample: float) -> Odds:
    rarity = (sample or 1) * counts.sum() / counts
    noise = counts**0.75
    own, alias = (noise / noise.mean()).tolist(), list(range(len(counts)))
    short = [word for word, share in enumerate(own) if share < 1]
    rich = [word for word, share in enumerate(own) if share >= 1]
    while short and rich:
        taker, giver = short.pop(), rich[-1]
        alias[taker] = giver
        own[giver] -= 1 - own[taker]
        if own[giver] < 1:
            short.append(rich.pop())
    return Odds(np.sqrt(rarity) + rarity, np.array(own, np.float32), np.array(alias, np.uint32))
