"""Stores baseline tokens, and the fingerprints by which copies of a text are known."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import numpy as np

from stembench.tokens import ArrayWriter
from stembench.workspace import Facts, save_json


def fingerprint(words: list[str]) -> int:
    return int.from_bytes(hashlib.blake2b(" ".join(words).encode(), digest_size=8).digest())


def write_tokens(texts: Iterable[list[str]], out: Path) -> Facts:
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    with (
        ArrayWriter(out / "ids.npy", np.uint32) as ids,
        ArrayWriter(out / "lengths.npy", np.uint32) as lengths,
        ArrayWriter(out / "fingerprints.npy", np.uint64) as fingerprints,
    ):
        for words in texts:
            ids.append(list(map(vocabulary.__getitem__, words)))
            lengths.append(len(words))
            fingerprints.append(fingerprint(words))
    save_json(out / "words.json", list(vocabulary))
    return {"texts": lengths.length, "tokens": ids.length, "words": len(vocabulary)}
