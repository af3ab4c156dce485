"""A view of a store's files that ignores every change."""

from pathlib import Path

from stembench.store.backend import Backend, Entry


class ReadOnly:
    def __init__(self, files: Backend) -> None:
        self._files = files
        self.location = files.location

    def read(self, name: str) -> bytes:
        return self._files.read(name)

    def fetch(self, name: str, scratch: Path) -> Path:
        return self._files.fetch(name, scratch)

    def list(self, folder: str) -> dict[str, Entry]:
        return self._files.list(folder)

    def write(self, name: str, content: bytes) -> None:
        pass

    def create(self, name: str, content: bytes) -> bool:
        return False

    def upload(self, name: str, path: Path) -> None:
        pass

    def delete(self, name: str) -> None:
        pass
