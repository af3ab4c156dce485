"""The stored form of tokenised text, which is written and read a piece at a time.

words.json         the vocabulary
ids.npy            every token, as an index into the vocabulary
lengths.npy        the number of tokens in each text
fingerprints.npy   a hash of each text's baseline tokens, by which a corpus's test texts are known
from_end.npy       for a dataset, if a method drops, adds or joins tokens: for each token, how many
                   baseline tokens follow the one that it came from
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from stembench.workspace import Array, Output

PIECE = 1 << 20


class ArrayWriter:
    """Writes a one-dimensional .npy file whose length is not known in advance."""

    def __init__(self, path: Path, dtype: DTypeLike) -> None:
        self._file = path.open("wb")
        self._dtype = np.dtype(dtype)
        self.length = 0
        self._write_header()

    def append(self, values: ArrayLike) -> None:
        piece = np.asarray(values, self._dtype)
        self._file.write(piece.tobytes())
        self.length += piece.size

    def _write_header(self) -> None:
        # NumPy pads a header so that the length can grow in place.
        header = {"descr": self._dtype.str, "fortran_order": False, "shape": (self.length,)}
        np.lib.format.write_array_header_1_0(self._file, header)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with self._file:
            self._file.seek(0)
            self._write_header()


def _read_range(path: Path, start: int, stop: int) -> Array:
    # A map that is dropped at once, so that memory holds one piece and not all that were read.
    return np.array(np.load(path, mmap_mode="r")[start:stop])


def pieces(path: Path) -> Iterator[Array]:
    for start in range(0, len(np.load(path, mmap_mode="r")), PIECE):
        yield _read_range(path, start, start + PIECE)


def texts(output: Output, name: str = "ids.npy") -> Iterator[Array]:
    """Yield the word ids of each text, or its part of another file with a value per token."""
    start = 0
    for lengths in pieces(output.path("lengths.npy")):
        ends = np.cumsum(lengths, dtype=np.int64)
        cuts = np.flatnonzero(np.diff(ends // PIECE)) + 1
        for group in np.split(lengths, cuts):
            bounds = [0, *np.cumsum(group, dtype=np.int64).tolist()]
            ids = _read_range(output.path(name), start, start + bounds[-1])
            start += bounds[-1]
            for first, last in pairwise(bounds):
                yield ids[first:last]
