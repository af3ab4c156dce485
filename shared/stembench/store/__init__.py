"""The store: finished tasks by key, in a folder or on S3. Nothing damaged is ever handed out."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

from pydantic import ValidationError

from stembench import checksums, s3
from stembench.errors import BadInput, NotStored
from stembench.store.backend import Backend
from stembench.store.bucket import Bucket
from stembench.store.folder import Folder
from stembench.store.read_only import ReadOnly
from stembench.store.records import Failure, Manifest, Record

Kind = TypeVar("Kind", bound=Record)
MANIFEST = "manifest.json"
FAILURE = "failure.json"


class Store:
    def __init__(self, location: str | Path, s3_client: Any = None) -> None:
        location = str(location)
        self.files: Backend
        if location.startswith(s3.SCHEME):
            self.files = Bucket(location, s3_client)
        elif "://" in location or Path(location).is_file():
            raise BadInput(f"{location}: a store is a folder or an s3:// address.")
        else:
            self.files = Folder(Path(location))
        self.location = self.files.location

    def read_only(self) -> Self:
        """The same store, but one that remembers nothing and leaves damage where it is."""
        view = copy(self)
        view.files = ReadOnly(self.files)
        return view

    def put(self, name: str, record: Record) -> None:
        self.files.write(name, record.seal())

    def get(self, name: str, kind: type[Kind]) -> Kind | None:
        """Return a record, or None if it is absent. A damaged one is removed."""
        try:
            record = kind.unseal(self.files.read(name))
        except FileNotFoundError:
            return None
        if record is None:
            self.files.delete(name)
        return record

    def peek(self, name: str, kind: type[Kind]) -> Kind | None:
        """The same, for a file that may not be ours: whatever it holds, it stays."""
        with suppress(FileNotFoundError, ValidationError):
            return kind.unseal(self.files.read(name))
        return None

    def manifest(self, key: str) -> Manifest | None:
        """Return a task's manifest, if the task is done and its files look whole."""
        name = f"tasks/{key}/{MANIFEST}"
        manifest = self.get(name, Manifest)
        if manifest is None:
            return None
        if manifest.key != key:
            self.files.delete(name)
            return None
        if not self._looks_whole(manifest):
            self._discard(manifest)
            return None
        return manifest

    def manifests(self, keys: Iterable[str]) -> dict[str, Manifest]:
        with ThreadPoolExecutor(8) as pool:
            return {found.key: found for found in pool.map(self.manifest, keys) if found}

    def fetch(self, manifest: Manifest, name: str, scratch: Path) -> Path:
        """Return a local path to one of a task's files. Damage undoes the task."""
        with suppress(FileNotFoundError):
            path = self.files.fetch(place_of(manifest, name), scratch)
            if checksums.of_file(path) == manifest.files[name].sha256:
                return path
        self._discard(manifest)
        raise NotStored(
            f"{self.location}/{place_of(manifest, name)} was damaged and is removed. "
            "Run the study again to remake it."
        )

    def publish(self, manifest: Manifest, folder: Path) -> None:
        """Store an attempt's files and then its manifest. The first attempt to finish stays."""
        self.put(receipt_of(manifest), manifest)
        for name in manifest.files:
            self.files.upload(place_of(manifest, name), folder / name)
        name = f"tasks/{manifest.key}/{MANIFEST}"
        if not self.files.create(name, manifest.seal()):
            # Not a plain delete: a request that was sent twice loses to itself.
            winner = self.get(name, Manifest)
            if winner is None or winner.attempt != manifest.attempt:
                self._delete_files(manifest)
        self.files.delete(receipt_of(manifest))

    def withdraw(self, manifest: Manifest) -> None:
        """Make a task not done. Its files stay for now, with a receipt that says whose they are."""
        self.put(receipt_of(manifest), manifest)
        self.files.delete(f"tasks/{manifest.key}/{MANIFEST}")

    def reinstate(self, manifest: Manifest) -> None:
        """Undo `withdraw`. If the task was remade meanwhile, the receipt stays for `gc`."""
        if self.files.create(f"tasks/{manifest.key}/{MANIFEST}", manifest.seal()):
            self.files.delete(receipt_of(manifest))

    def remove(self, manifest: Manifest) -> None:
        self.withdraw(manifest)
        self._delete_files(manifest)
        self.files.delete(f"tasks/{manifest.key}/{FAILURE}")
        self.files.delete(receipt_of(manifest))

    def record_failure(self, key: str, failure: Failure) -> None:
        self.put(f"tasks/{key}/{FAILURE}", failure)

    def failure(self, key: str) -> Failure | None:
        return self.get(f"tasks/{key}/{FAILURE}", Failure)

    def _looks_whole(self, manifest: Manifest) -> bool:
        """Compare sizes, and checksum only the files that changed after the manifest."""
        entries = self.files.list(f"tasks/{manifest.key}")
        for name, expected in manifest.files.items():
            entry = entries.get(f"{manifest.attempt}/{name}")
            if entry is None or entry.size != expected.size or MANIFEST not in entries:
                return False
            if entry.modified > entries[MANIFEST].modified:
                with TemporaryDirectory() as scratch:
                    try:
                        self.fetch(manifest, name, Path(scratch))
                    except NotStored:
                        return False
        return True

    def _discard(self, manifest: Manifest) -> None:
        name = f"tasks/{manifest.key}/{MANIFEST}"
        if self.get(name, Manifest) == manifest:  # another run may have remade the task already
            self.files.delete(name)
        self._delete_files(manifest)

    def _delete_files(self, manifest: Manifest) -> None:
        for name in manifest.files:
            self.files.delete(place_of(manifest, name))


def receipt_of(manifest: Manifest) -> str:
    """Where a copy of a manifest lies while its files come or go, so that none is ever unnamed."""
    return f"tasks/{manifest.key}/{manifest.attempt}.json"


def place_of(manifest: Manifest, name: str) -> str:
    return f"tasks/{manifest.key}/{manifest.attempt}/{name}"
