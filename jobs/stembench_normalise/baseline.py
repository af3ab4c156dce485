"""Stores baseline tokens, and the fingerprints by which a corpus's test texts are known."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from stembench.tokens import ArrayWriter
from stembench.workspace import Facts, save_json
from stembench_normalise.tokeniser import Tokeniser

MOST_PIECES = 1_000_000  # to remember; there are more of them than words


class Coded(NamedTuple):
    ids: bytes  # of 32 bits each
    fingerprint: int  # a hash of its tokens, parted by spaces


class Coder(dict[bytes, bytes]):
    """Numbers words. It tokenises each distinct piece once, and holds the piece's ids."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.tokeniser = tokeniser
        self.words: dict[str, int] = defaultdict(count().__next__)
        self._spelt: dict[bytes, bytes] = {}

    def code(self, text: str) -> Coded:
        if len(self) > MOST_PIECES:
            self.clear()
            self._spelt.clear()
        pieces = self.tokeniser.pieces(text)
        ids = b"".join(map(self.__getitem__, pieces))
        spelt = b"".join(map(self._spelt.__getitem__, pieces))[:-1]
        return Coded(ids, int.from_bytes(hashlib.blake2b(spelt, digest_size=8).digest()))

    def __missing__(self, piece: bytes) -> bytes:
        tokens = self.tokeniser.tokens_in(piece.decode())
        self._spelt[piece] = "".join(f"{token} " for token in tokens).encode()
        self[piece] = ids = array("I", map(self.words.__getitem__, tokens)).tobytes()
        return ids


class RememberingCoder(Coder):
    """For a dataset, whose texts are in memory and are each wanted more than once."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        super().__init__(tokeniser)
        self._coded: dict[str, Coded] = {}

    def code(self, text: str) -> Coded:
        if text not in self._coded:
            self._coded[text] = super().code(text)
        return self._coded[text]


def write_tokens(texts: Iterable[Coded], coder: Coder, out: Path) -> Facts:
    with (
        ArrayWriter(out / "ids.npy", np.uint32) as ids,
        ArrayWriter(out / "lengths.npy", np.uint32) as lengths,
        ArrayWriter(out / "fingerprints.npy", np.uint64) as fingerprints,
    ):
        for text in texts:
            own = np.frombuffer(text.ids, np.uint32)
            ids.append(own)
            lengths.append(len(own))
            fingerprints.append(text.fingerprint)
    save_json(out / "words.json", list(coder.words))
    return {"texts": lengths.length, "tokens": ids.length, "words": len(coder.words)}
