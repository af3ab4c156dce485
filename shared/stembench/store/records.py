"""The store's JSON records. Each carries a format number and a checksum of itself."""

import json
from typing import Any, Self

from pydantic import BaseModel

from stembench import checksums
from stembench.errors import BadInput

FORMAT = 1


class Record(BaseModel):
    format: int = FORMAT

    def seal(self) -> bytes:
        values = self.model_dump(mode="json")
        return json.dumps({**values, "checksum": checksums.of_json(values)}, indent=1).encode()

    @classmethod
    def unseal(cls, content: bytes) -> Self | None:
        """Return the record, or None if it is damaged."""
        try:
            values = json.loads(content)
        except ValueError:
            return None
        if not isinstance(values, dict):
            return None
        if values.pop("checksum", None) != checksums.of_json(values):
            return None
        if values["format"] > FORMAT:
            raise BadInput("a newer stembench wrote this store. Upgrade, or use another store.")
        return cls.model_validate(values)


class StoredFile(BaseModel):
    size: int
    sha256: str


class Manifest(Record):
    """What makes a task done."""

    key: str
    stage: str
    attempt: str  # the folder that holds the files
    files: dict[str, StoredFile]
    facts: dict[str, Any]
    libraries: dict[str, str]
    device: str
    seconds: float
    peak_memory: int


class Failure(Record):
    """Why a task's latest attempt failed."""

    status: int
    message: str
    traceback: str = ""


class Digest(Record):
    """An input's checksum, remembered so that planning need not read the file again."""

    sha256: str
