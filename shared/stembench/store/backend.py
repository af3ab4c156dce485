"""What a store needs from the place that holds its files."""

from pathlib import Path
from typing import NamedTuple, Protocol


class Entry(NamedTuple):
    size: int
    modified: float


class Backend(Protocol):
    """Names are relative, with "/". Reading an absent name raises FileNotFoundError."""

    location: str

    def read(self, name: str) -> bytes: ...

    def write(self, name: str, content: bytes) -> None:
        """Write a file, which appears whole or not at all."""

    def create(self, name: str, content: bytes) -> bool:
        """The same, unless the file exists. Return whether this call made it."""

    def upload(self, name: str, path: Path) -> None:
        """Copy a local file in."""

    def fetch(self, name: str, scratch: Path) -> Path:
        """Return a local path to read, which is under `scratch` if a copy is needed."""

    def list(self, folder: str) -> dict[str, Entry]:
        """Every file below a folder, by its name from there."""

    def delete(self, name: str) -> None: ...
