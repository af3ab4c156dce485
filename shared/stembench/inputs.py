"""Finds users' files, on disk or on S3, and knows them by their content."""

import glob
import hashlib
import io
import os
import re
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from pydantic import BaseModel

from stembench import checksums, s3
from stembench.errors import BadInput
from stembench.own_files import without_own
from stembench.s3.reader import ObjectReader
from stembench.store import Store
from stembench.store.records import Digest

# Some file systems keep times to two seconds, so a newer file can change and keep its times.
_SETTLING_SECONDS = 2
_MARKERS = ("_SUCCESS", "__MACOSX", "Thumbs.db", "desktop.ini")  # of Spark, macOS and Windows
_NOTES = re.compile(r"(readme|licen[cs]e|copying)(\.(md|txt|rst))?", re.IGNORECASE)
_QUICK_TO_HASH = 1 << 16  # bytes; remembering a smaller local file's digest costs more
_AT_ONCE = 16  # requests to S3


class Found(NamedTuple):
    location: str
    size: int
    modified: float
    stamp: str  # changes whenever the content does


class InputFile(BaseModel):
    """A file, and how to read it."""

    location: str
    sha256: str
    size: int
    reading: dict[str, Any]


def find(path: str, base: Path, latest: int | None = None) -> list[Found]:
    """List what a file, folder, glob or s3:// address stands for, in order of name."""
    found = _find_objects(path) if path.startswith(s3.SCHEME) else _find_files(path, base)
    named = path if path.startswith(s3.SCHEME) else str((base / _expanded(path)).absolute())
    # A file that is named outright is read whoever wrote it, as an export's vectors may be.
    if found[0].location != named:
        theirs = set(without_own((file.location for file in found), named, _read))
        if not (found := [file for file in found if file.location in theirs]):
            raise BadInput(f"{path}: this holds only files that stembench wrote. Name your data.")
    if latest:
        found = sorted(found, key=lambda file: (file.modified, file.location))[-latest:]
    return sorted(found)


def _expanded(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111 - Path.expanduser raises on "~$file"


def _read(location: str, size: int) -> bytes:
    with open_stream(location) as stream:
        return stream.read(size)


def is_data(relative: str) -> bool:
    """Whether a file in a folder or archive is not hidden, a program's litter or a note."""
    parts = relative.split("/")
    litter = any(part.startswith((".", "~$")) or part in _MARKERS for part in parts)
    return not litter and not _NOTES.fullmatch(parts[-1])


def _find_files(pattern: str, base: Path) -> list[Found]:
    if "://" in pattern:
        raise BadInput(f"{pattern}: an input is a local path or an s3:// address. Download it.")
    pattern = _expanded(pattern)
    path = base / pattern
    if path.is_dir():
        paths = [path / name for name in _glob("**", path) if is_data(name)]
    elif path.exists():
        paths = [path]
    else:
        paths = [base / name for name in _glob(pattern, base)]
    found = [_describe(item) for item in paths if item.is_file()]
    if not found:
        problem = "this holds no regular file" if path.exists() else "there is no such file"
        raise BadInput(f"{path}: {problem}. Check the path.")
    return found


def _glob(pattern: str, base: Path) -> list[str]:
    # Path.glob follows no links to folders, and takes no absolute pattern.
    return glob.glob(pattern, root_dir=base, recursive=True)  # noqa: PTH207


def _describe(path: Path) -> Found:
    status = path.stat()
    stamp = f"{status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
    return Found(str(path.absolute()), status.st_size, status.st_mtime, stamp)


def _find_objects(url: str) -> list[Found]:
    bucket, pattern = s3.split(url)
    prefix = "".join(takewhile(lambda character: character not in "*?[", pattern))
    folder = pattern.rstrip("/") + "/" if pattern else ""
    server = s3.client(bucket)
    try:
        listed = {item["Key"]: item for item in s3.objects(server, url, prefix)}
    except BadInput as refusal:  # a public bucket may let anyone read an object, but not list
        try:
            listed = {pattern: s3.described(server, url)}
        except (BadInput, FileNotFoundError):
            raise refusal from None

    def matches(key: str) -> bool:
        if key.startswith(folder):
            return is_data(key.removeprefix(folder))
        # As on disk, a "*" stays within one folder and only "**" goes deeper.
        return fnmatchcase(key, pattern.replace("**/", "*")) and (
            "**" in pattern or key.count("/") == pattern.count("/")
        )

    files = [key for key in listed if not key.endswith("/")]
    keys = [pattern] if pattern in files else list(filter(matches, files))
    if not keys:
        raise BadInput(f"{url}: there is no such object. Check the address.")
    return [
        Found(f"s3://{bucket}/{key}", item["Size"], item["LastModified"].timestamp(), item["ETag"])
        for key, item in ((key, listed[key]) for key in keys)
    ]


@contextmanager
def open_stream(location: str) -> Iterator[BinaryIO]:
    if location.startswith(s3.SCHEME):
        with _readable(location), io.BufferedReader(ObjectReader(location)) as stream:
            yield stream
    else:
        with _readable(location), Path(location).open("rb") as file:
            yield file


@contextmanager
def _readable(location: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise BadInput(f"{location}: cannot read it: {error.strerror}.") from None


def planned(files: list[Found], readings: Mapping[str, Any], store: Store) -> list[InputFile]:
    """Describe those of the files that have a reading."""

    def describe(file: Found) -> InputFile:
        sha256, reading = digest(file, store), readings[file.location]
        return InputFile(location=file.location, sha256=sha256, size=file.size, reading=reading)

    with ThreadPoolExecutor(_AT_ONCE if files[0].location.startswith(s3.SCHEME) else 1) as pool:
        return list(pool.map(describe, (file for file in files if file.location in readings)))


def digest(file: Found, store: Store) -> str:
    name = f"digests/{checksums.key_of(file)}.json"
    is_slow = file.size > _QUICK_TO_HASH or file.location.startswith(s3.SCHEME)
    if is_slow and (remembered := store.get(name, Digest)):
        return remembered.sha256
    settled = time.time() - file.modified > _SETTLING_SECONDS
    sha256 = hashlib.sha256()
    with open_stream(file.location) as stream:
        while block := stream.read(1 << 20):
            sha256.update(block)
    if is_slow and settled:
        store.put(name, Digest(sha256=sha256.hexdigest()))
    return sha256.hexdigest()


def planned_copies(files: list[InputFile], scratch: Path) -> Iterator[tuple[InputFile, Path]]:
    """Yield a local path for each input, and fail once it is read if it is not what was planned."""
    for file in files:
        path = Path(file.location)
        if file.location.startswith(s3.SCHEME):
            path = scratch / "input"
            with _readable(file.location):
                s3.download(s3.client(s3.split(file.location)[0]), file.location, path)
        yield file, path
        if checksums.of_file(path) != file.sha256:
            raise BadInput(f"{file.location}: it changed while the study ran. Run the study again.")
