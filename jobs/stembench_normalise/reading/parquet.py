"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import pyarrow
from pyarrow.parquet import ParquetFile

from stembench.errors import BadInput
from stembench_normalise.reading.cells import FIRST_ROWS, Key, Line, flattened
from stembench_normalise.reading.files import File, check_size

# Python has no nanoseconds without pandas, no year past 9999, and only the machine's time zones.
_BEYOND_PYTHON = (ValueError, OverflowError, KeyError)


def parquet_records(file: File, keys: list[Key]) -> Iterator[Line]:
    """Read the columns that hold `keys`, or all of them."""
    with file.open_seekable() as stream:
        try:
            table = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.metadata.num_row_groups))
            check_size(file.name, sum(one.total_byte_size for one in groups), stream.seek(0, 2))
            wanted = [
                name
                for name in table.schema_arrow.names
                if not keys or any(f"{key}.".startswith(f"{name}.") for key in keys)
            ]
            numbers = count(1)
            for batch in table.iter_batches(FIRST_ROWS, columns=wanted, use_threads=False):
                yield from (Line(next(numbers), flattened(row)) for row in _rows(batch))
        except (pyarrow.ArrowException, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise BadInput(f"{file.name}: this cannot be read as Parquet ({error})") from None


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
