"""Parquet, a batch of rows at a time."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, count
from typing import Any

import pyarrow
from pyarrow.parquet import ParquetFile

from stembench.errors import BadInput
from stembench_normalise.reading.cells import FIRST_ROWS, Key, Line, flattened
from stembench_normalise.reading.files import File, most_unpacked

# Python has no nanoseconds without pandas, no year past 9999, and only the machine's time zones.
_BEYOND_PYTHON = (ValueError, OverflowError, KeyError)


@contextmanager
def _opened(file: File) -> Iterator[ParquetFile]:
    with file.open_seekable() as stream:
        try:
            yield ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (pyarrow.ArrowException, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise BadInput(f"{file.name}: this cannot be read as Parquet ({error})") from None


def parquet_records(file: File, keys: list[Key]) -> Iterator[Line]:
    """Read the columns that hold `keys`, or all of them."""
    with _opened(file) as table:
        wanted = [
            name
            for name in table.schema_arrow.names
            if not keys or any(f"{key}.".startswith(f"{name}.") for key in keys)
        ]
        if twice := [name for name, uses in Counter(wanted).items() if uses > 1]:
            raise BadInput(f"{file.name}: several columns are named {twice[0]!r}. Rename one.")
        numbers = count(1)
        for batch in _batches(file, table, wanted):
            yield from (Line(next(numbers), flattened(row)) for row in _rows(batch))


def class_names(file: File, key: str) -> list[str] | None:
    """The names that Hugging Face keeps for a column's numbers."""
    with _opened(file) as table:
        notes = table.schema_arrow.metadata or {}
        if key in table.schema_arrow.names and "string" in str(table.schema_arrow.field(key).type):
            return None  # the numbers have been replaced since
    try:
        features = flattened(json.loads(notes[b"huggingface"])["info"]["features"])
        if isinstance(features.get(key), list):  # one way to write a list of labels
            features = flattened({key: features[key][0]})
    except (LookupError, ValueError, TypeError, AttributeError, RecursionError):
        return None
    names = features.get(f"{key}.names") or features.get(f"{key}.feature.names")
    return list(map(str, names)) if isinstance(names, list) else None


def _batches(file: File, table: ParquetFile, columns: list[str]) -> Iterator[Any]:
    """A value is stored once however many rows repeat it, so only reading shows the true size."""
    groups = list(map(table.metadata.row_group, range(table.metadata.num_row_groups)))
    values = (one.column(n).num_values for one in groups for n in range(one.num_columns))
    sizes = [one.total_byte_size for one in groups]
    file.check_size(max(sum(sizes), sum(values)))
    allowed = most_unpacked(file.size)
    at_once = min(FIRST_ROWS, allowed // max([1, *sizes]))  # each row may be its group's size
    read = partial(table.iter_batches, at_once, columns=columns, use_threads=False)
    rows, measured = table.metadata.num_rows, False
    for batch in read():
        if not measured and _size(*batch.columns) * rows > allowed * len(batch):
            # At this rate it is too large. Arrow finds that out far sooner than Python would.
            for size in accumulate(_size(*one.columns) for one in read()):
                file.check_size(size)
            measured = True
        yield batch


def _size(*arrays: Any) -> int:
    """In bytes, with each repeat of a value counted."""
    size = 0
    for array in arrays:
        if isinstance(array, pyarrow.DictionaryArray):
            uses = Counter(array.indices.drop_null().to_pylist())
            size += sum(n * array.dictionary.slice(at, 1).nbytes for at, n in uses.items())
        elif isinstance(array, pyarrow.StructArray):
            size += _size(*map(array.field, range(array.type.num_fields)))
        elif hasattr(array, "values"):
            size += _size(array.values)
        else:
            size += array.nbytes
    return size


def _rows(batch: Any) -> list[dict[str, Any]]:
    try:
        return list(batch.to_pylist())
    except _BEYOND_PYTHON:
        return list(map(_value, batch.to_struct_array()))


def _value(scalar: Any) -> Any:
    """A time that Python cannot hold is given as the number that the file has."""
    if scalar.is_valid and isinstance(scalar, pyarrow.StructScalar):
        return {name: _value(part) for name, part in scalar.items()}
    if scalar.is_valid and isinstance(scalar, pyarrow.ListScalar):
        return list(map(_value, scalar.values))
    try:
        return scalar.as_py()
    except _BEYOND_PYTHON:
        if not pyarrow.types.is_temporal(scalar.type):
            raise
        return scalar.value
