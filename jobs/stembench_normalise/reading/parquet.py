"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from itertools import count

import pyarrow
from pyarrow.parquet import ParquetFile

from stembench.errors import BadInput
from stembench_normalise.reading.cells import FIRST_ROWS, Key, Line, flattened
from stembench_normalise.reading.files import File, check_size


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
                yield from (Line(next(numbers), flattened(row)) for row in batch.to_pylist())
        except (pyarrow.ArrowException, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise BadInput(f"{file.name}: this cannot be read as Parquet ({error})") from None
