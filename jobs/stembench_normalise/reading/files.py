"""Opens a file's bytes, through whatever compression its name shows."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from backports import zstd

from stembench.errors import BadInput, unknown
from stembench.inputs import is_data

# Text packs about 3 to 10 times. Past both of these, a file is a mistake or a trap.
MOST_TIMES_UNPACKED = 200
ALWAYS_ALLOWED = 256 << 20
SUSPECT_TIMES = 20
BLOCK = 1 << 20

_UNPACKERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
    ".zstd": zstd.open,
}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


@dataclass(frozen=True)
class File:
    name: str  # its location; in a zip file, the archive's and then its own
    packed: Callable[[], AbstractContextManager[IO[bytes]]]

    @property
    def compression(self) -> str | None:
        suffix = PurePosixPath(self.name.lower()).suffix
        return suffix if suffix in _UNPACKERS else None

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(self.compression or "")).suffix

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.packed() as packed, _whole(self.name):
            if not self.compression:
                yield packed
                return
            # A trap is refused here at the speed of unpacking, not later at that of parsing.
            probe = _Unpacked(self, packed)
            while probe.read(4 * BLOCK) and probe.suspect:
                pass
            packed.seek(0)
            yield io.BufferedReader(_Unpacked(self, packed), BLOCK)

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        with self.open() as stream:
            yield io.BytesIO(stream.read()) if self.compression else stream


class _Unpacked(io.RawIOBase):
    def __init__(self, file: File, packed: IO[bytes]) -> None:
        self._name, self._packed, self._size = file.name, packed, 0
        self._source = _UNPACKERS[file.compression or ""](packed)

    @property
    def suspect(self) -> bool:
        return self._size > SUSPECT_TIMES * self._packed.tell()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self._source.readinto(buffer)
        except OSError as error:
            if error.errno:  # a fault of the disk; gzip and bzip2 give no number
                raise
            raise EOFError(error) from None
        self._size += size
        check_size(self._name, self._size, self._packed.tell())
        return size


def check_size(name: str, unpacked: int, packed: int) -> None:
    if unpacked > max(ALWAYS_ALLOWED, MOST_TIMES_UNPACKED * packed):
        raise BadInput(
            f"{name}: it unpacks to over {MOST_TIMES_UNPACKED} times its size and over "
            f"{ALWAYS_ALLOWED >> 20} MiB, unlike real text. If it is right, unpack it first."
        )


@contextmanager
def _whole(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise BadInput(
            f"{name}: the compressed data is damaged ({error}). "
            "Copy it again, or mend the end of its name."
        ) from None


def check_archive(name: str, archive: zipfile.ZipFile) -> None:
    entries = archive.infolist()
    packed = sum(entry.compress_size for entry in entries)
    check_size(name, sum(entry.file_size for entry in entries), packed)


@contextmanager
def members(file: File, pattern: str | None = None) -> Iterator[dict[str, File]]:
    """The files in a zip file, or those that a name, folder or glob picks, by their names."""

    def opened(name: str) -> IO[bytes]:
        try:
            return archive.open(name)
        except RuntimeError as error:  # it has a password, or a rare compression
            cause = "it has a password" if "password" in str(error) else error
            raise BadInput(f"{file.name}: {cause}. Unpack it first.") from None

    with file.open_seekable() as stream, zipfile.ZipFile(stream) as archive:
        check_archive(file.name, archive)
        names = sorted(name for name in archive.namelist() if name[-1:] != "/" and is_data(name))
        if pattern is not None:
            names = _picked(names, pattern, file)
        yield {name: File(f"{file.name}/{name}", partial(opened, name)) for name in names}


def _picked(names: list[str], pattern: str, file: File) -> list[str]:
    forms = (pattern, f"*/{pattern}", f"{pattern.rstrip('/')}/*")
    if picked := [name for name in names if any(fnmatch(name, form) for form in forms)]:
        return picked
    raise BadInput(f"{file.name}: {unknown('member', pattern, names[:50])}")
