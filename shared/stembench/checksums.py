"""SHA-256 of files and of JSON values."""

import hashlib
import json
from pathlib import Path
from typing import Any


def of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def of_json(value: Any) -> str:
    return of_bytes(json.dumps(value, sort_keys=True).encode())


def key_of(value: Any) -> str:
    """A name for a value: 80 bits, so short enough to list by the thousand and still unique."""
    return of_json(value)[:20]
