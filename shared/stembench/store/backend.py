"""What a store needs from the place that holds its files."""

from pathlib import Path
from typing import NamedTuple, Protocol


class Entry(NamedTuple):
    size: int
    modified: float  # the last change of any kind, which no program can backdate
    written: float  # when its content was written, which a copy of the store may keep
    linked: bool = False  # reached through a symbolic link, so perhaps outside the store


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

    def delete(self, name: str) -> None:
        """Remove a file if it is there, and the folders that this empties."""
