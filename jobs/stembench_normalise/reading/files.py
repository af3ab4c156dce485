"""Opens a file's bytes, through whatever compression its name shows."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import IO, Any

from backports import zstd

from stembench.errors import BadInput, unknown
from stembench.inputs import is_data
from stembench.own_files import without_own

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


@dataclass
class _Archive:
    """What a zip file's members unpack to, through all their layers. They share its limit."""

    size: int  # as it is stored
    members: dict[str, int]

    def __post_init__(self) -> None:
        self.total = sum(self.members.values())
        self.times_packed = self.total / self.size

    def count(self, member: str, unpacked: int) -> None:
        self.total = self.total_with(member, unpacked)
        self.members[member] = max(self.members[member], unpacked)

    def total_with(self, member: str, unpacked: int) -> int:
        return self.total + max(0, unpacked - self.members[member])


@dataclass(frozen=True)
class File:
    name: str  # its location; in a zip file, the archive's and then its own
    packed: Callable[[], AbstractContextManager[IO[bytes]]]
    archive: _Archive | None = field(default=None, compare=False)

    @property
    def compression(self) -> str | None:
        suffix = PurePosixPath(self.name.lower()).suffix
        return suffix if suffix in _UNPACKERS else None

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(self.compression or "")).suffix

    @cached_property
    def size(self) -> int:
        """Of the outermost layer, against which all the others are measured."""
        if self.archive:
            return self.archive.size
        with self.packed() as packed:
            return packed.seek(0, io.SEEK_END)

    def fits(self, unpacked: int) -> bool:
        total = self.archive.total_with(self.name, unpacked) if self.archive else unpacked
        return total <= ALWAYS_ALLOWED or total <= most_unpacked(self.size)

    def check_size(self, unpacked: int) -> None:
        """Count what any of its layers unpacks to."""
        if not self.fits(unpacked):
            raise _too_large(self.name)
        if self.archive:
            self.archive.count(self.name, unpacked)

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
        self._file, self._packed, self._size = file, packed, 0
        self._source = _UNPACKERS[file.compression or ""](packed)

    @property
    def suspect(self) -> bool:
        outer = self._file.archive.times_packed if self._file.archive else 1
        return self._size * outer > SUSPECT_TIMES * self._packed.tell()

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
        check_size(self._file.name, self._size, self._packed.tell())  # so far, which is quicker
        self._file.check_size(self._size)
        return size


def check_size(name: str, unpacked: int, packed: int) -> None:
    if unpacked > most_unpacked(packed):
        raise _too_large(name)


def most_unpacked(packed: int) -> int:
    return max(ALWAYS_ALLOWED, MOST_TIMES_UNPACKED * packed)


def _too_large(name: str) -> BadInput:
    return BadInput(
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
        sizes = {f"{file.name}/{one.filename}": one.file_size for one in archive.infolist()}
        shared = _Archive(file.size, sizes)
        file.check_size(shared.total)
        names = sorted(name for name in archive.namelist() if name[-1:] != "/" and is_data(name))
        if pattern not in names:
            names = without_own(names, pattern or "", partial(_start_of, archive, opened))
        if pattern is not None:
            names = _picked(names, pattern, file)
        yield {name: File(f"{file.name}/{name}", partial(opened, name), shared) for name in names}


def _start_of(
    archive: zipfile.ZipFile, opened: Callable[[str], IO[bytes]], name: str, size: int
) -> bytes:
    if name not in archive.NameToInfo:
        return b""
    with opened(name) as member:
        return member.read(size)


def _picked(names: list[str], pattern: str, file: File) -> list[str]:
    forms = (pattern, f"*/{pattern}", f"{pattern.rstrip('/')}/*")
    if picked := [name for name in names if any(fnmatch(name, form) for form in forms)]:
        return picked
    raise BadInput(f"{file.name}: {unknown('member', pattern, names[:50])}")
