"""Takes data from Python: DataFrames, which go in the store as inputs, and columns of texts."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from typing import Any

from stembench.errors import BadInput
from stembench.store import Store


def is_frame(value: Any) -> bool:
    return hasattr(value, "to_json") and hasattr(value, "columns")


def with_plain_paths(value: Any, store: Store) -> Any:
    """Return a study's keys with a path, as text, for each Path and DataFrame."""
    if isinstance(value, Mapping):
        return {key: with_plain_paths(item, store) for key, item in value.items()}
    if is_frame(value):
        return _stored(value, store)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _stored(frame: Any, store: Store) -> str:
    frame = frame.set_axis(list(map(str, frame.columns)), axis="columns")
    if not frame.columns.is_unique:
        raise BadInput("two columns of the DataFrame have one name. Rename one.")
    options = {"lines": True, "date_format": "iso", "default_handler": str}
    content = frame.to_json(orient="records", **options).encode()
    name = f"frames/{hashlib.sha256(content).hexdigest()[:20]}/DataFrame.jsonl"
    store.files.write(name, content)
    return f"{store.location}/{name}"


def listed_texts(texts: Iterable[Any]) -> list[str]:
    """One text or a whole table would be taken apart in silence, into letters or columns' names."""
    if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
        raise BadInput("give a list of texts, or one column of them.")
    return [text if isinstance(text, str) else _from_a_cell(text) for text in texts]


def _from_a_cell(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode()
    return "" if value is None or str(value) in ("nan", "<NA>") else str(value)
