"""Files of word vectors: word2vec's, GloVe's and fastText's, as text or binary."""

import mmap
import re
import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from stembench.errors import BadInput
from stembench.sources import Pretrained
from stembench.workspace import Array
from stembench_normalise.reading.cells import Reading
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.files import File, members
from stembench_normalise.reading.settle import at

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_FASTTEXT_HEADER = struct.Struct("<64xi24x")  # it holds the number of words, which come next
_AFTER_FASTTEXT_WORD = 10  # bytes: a zero, its count and its type
_HEADER = r"\d+ \d+\s*"  # the numbers of words and of dimensions


def check_vectors(locations: list[str], source: Pretrained) -> dict[str, Reading]:
    if len(locations) > 1:
        raise BadInput(f"{source.path}: `pretrained` is one file, and this is {len(locations)}.")
    reading = source.model_dump(exclude={"path"}, exclude_none=True)
    with _unzipped(at(locations[0]), source.member) as file:
        reading["format"] = _format_of(file)
        if reading["format"] == "text" and not list(islice(_text(file, source.encoding), 5)):
            raise BadInput(f"{file.name}: it holds no vectors.")
    return {locations[0]: reading}


def entries(file: File, reading: Reading, scratch: Path) -> Iterator[tuple[str, Array]]:
    with _unzipped(file, reading.get("member")) as plain:
        if reading["format"] == "text":
            yield from _text(plain, reading.get("encoding"))
        else:
            vectors = _binary(plain, reading, scratch / "vectors.bin")
            yield from zip(vectors.index_to_key, vectors.vectors, strict=True)


@contextmanager
def _unzipped(file: File, member: str | None) -> Iterator[File]:
    if file.suffix != ".zip":
        yield file
        return
    with members(file, member) as inside:
        if len(inside) != 1:
            raise BadInput(
                f"{file.name}: name one of its files with `member:`: {', '.join(inside)}."
            )
        yield from inside.values()


def _format_of(file: File) -> str:
    if file.suffix != ".bin":
        return "text"
    with file.open() as stream:
        start = stream.readline(100)
    if start.startswith(_FASTTEXT_MAGIC):
        return "fasttext"
    if re.fullmatch(_HEADER.encode(), start):
        return "word2vec"
    raise BadInput(f"{file.name}: this is neither word2vec's binary form nor fastText's.")


def _text(file: File, encoding: str | None) -> Iterator[tuple[str, Array]]:
    lines = ((n, line) for n, line in enumerate(text_lines(file, encoding), 1) if line.strip())
    top = list(islice(lines, 2))
    lacking = 0
    if top and re.fullmatch(_HEADER, top[0][1]):
        lacking = int(top.pop(0)[1].split()[0])
    size = len(top[0][1].split()) - 1 if top else 0
    for number, line in chain(top, lines):
        # From the right, as some of GloVe's words hold spaces.
        word, *values = re.sub(r"^\s", "_", line).rsplit(maxsplit=size)
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if not 0 < len(vector) == size or not np.isfinite(vector).all():
            raise BadInput(
                f"{file.name}, line {number}: this is not a word and then its vector, as long as "
                "the first. A binary file's name must end in .bin."
            )
        lacking -= 1
        yield word, vector
    if lacking > 0:
        raise BadInput(
            f"{file.name}: it is cut short, with {lacking:,} fewer words than its first line says. "
            "Copy it again or, if you shortened it, delete that line."
        )


def _binary(file: File, reading: Reading, copy: Path) -> Any:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with file.open() as stream, copy.open("wb") as plain:  # gensim reads only from paths
        shutil.copyfileobj(stream, plain)
    encoding = reading.get("encoding", "utf-8")
    try:
        if reading["format"] == "fasttext":
            _check_fasttext_words(copy)
            return load_facebook_vectors(str(copy), encoding)
        # word2vec cuts long words at a byte, perhaps within a letter. Cleaning drops those.
        options = {"encoding": encoding, "unicode_errors": "replace"}
        limit = 5 * reading["max_words"]  # many entries are phrases or other cases of one word
        return KeyedVectors.load_word2vec_format(str(copy), binary=True, limit=limit, **options)
    except (EOFError, ValueError, AssertionError, NotImplementedError, struct.error) as error:
        raise BadInput(
            f"{file.name}: these vectors cannot be read ({error}). "
            "If the file was cut short, copy it again."
        ) from None


def _check_fasttext_words(path: Path) -> None:
    """gensim waits for ever for the end of a word that the file lacks."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        [words], place = _FASTTEXT_HEADER.unpack(file.read(_FASTTEXT_HEADER.size)), file.tell()
        for _ in range(words):
            if (end := content.find(b"\0", place)) < 0:
                raise EOFError("it ends among its words")
            place = end + _AFTER_FASTTEXT_WORD
