"""Splits CSV and TSV lines into fields, whether or not their writer knew about quoting."""

import csv
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, tee
from typing import Any, NamedTuple, Self

from stembench_normalise.reading.cells import FIRST_ROWS
from stembench_normalise.reading.decoding import LONGEST_FIELD

SEPARATORS = ",;\t|"


class Dialect(NamedTuple):
    separator: str = ","
    quote: str = '"'  # "" if quotes are only text
    spaced: bool = False  # a space follows each separator

    @property
    def is_often_unquoted(self) -> bool:
        """Texts seldom hold a tab or a pipe, so many programs write such files with no quoting."""
        return self.separator not in ",;"

    def split(self, line: str) -> list[str]:
        """Split with no regard to quotes, but for a pair around a whole value."""
        values = line.rstrip("\r\n").split(self.separator)
        return [one[1:-1] if one[:1] == one[1:][-1:] == self.quote else one for one in values]


class Fields(NamedTuple):
    number: int  # of its first line
    values: list[str]
    lines: int
    stray_quote: bool  # its quotes did not match, so they were taken as text

    @property
    def is_filled(self) -> bool:
        return any(map(str.strip, self.values))


# Whether lines that a pair of quotes would join into one row are rows themselves.
AreRows = Callable[[int, list[str], list[str]], bool]


class _Feed:
    """Lines for a CSV parser, which can be taken back when it reads them wrongly."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._returned: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self.taken[-1]

    def take_back(self, keep: int) -> None:
        self._returned.extendleft(reversed(self.taken[keep:]))
        del self.taken[keep:]


def split(lines: Iterable[str], dialect: Dialect, are_rows: AreRows) -> Iterator[Fields]:
    """Yield every row. An empty line has no values."""
    csv.field_size_limit(LONGEST_FIELD)
    feed, number = _Feed(lines), 1
    options: dict[str, Any] = {
        "delimiter": dialect.separator,
        "quotechar": dialect.quote or None,
        "quoting": csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        "skipinitialspace": dialect.spaced,
        "strict": True,
    }
    doubled, escaped = csv.reader(feed, **options), csv.reader(feed, **options, escapechar="\\")

    def parse(parser: Iterator[list[str]]) -> list[str] | None:
        try:
            return next(parser, [])
        except csv.Error:
            return None

    while (values := parse(doubled)) != [] or feed.taken:
        if values is None and f"\\{dialect.quote}" in feed.taken[-1]:  # as Spark and MySQL write
            feed.take_back(0)
            values = parse(escaped)
        stray = values is None or (len(feed.taken) > 1 and are_rows(number, feed.taken, values))
        if values is None or stray:
            feed.take_back(1)
            values = dialect.split(feed.taken[0])
        yield Fields(number, values, len(feed.taken), stray)
        number += len(feed.taken)
        feed.taken = []


def first_rows(lines: Iterable[str], dialect: Dialect) -> list[Fields]:
    """A sample, for use before the columns are known."""

    def are_rows(number: int, joined: list[str], values: list[str]) -> bool:
        widths = {len(dialect.split(line)) for line in joined}
        return widths == {len(values)} and len(values) > 1 and dialect.is_often_unquoted

    return list(
        islice((row for row in split(lines, dialect, are_rows) if row.is_filled), FIRST_ROWS)
    )


def find_dialect(
    lines: Iterable[str], separator: str | None, quote: str | None, names: set[str]
) -> tuple[Dialect, list[Fields]]:
    """Choose the separator that gives the evenest rows. `names` are likely names of columns."""
    separators = separator or SEPARATORS
    *copies, spare = tee(lines, len(separators) + 1)
    plain = [Dialect(mark, '"' if quote is None else quote) for mark in separators]
    samples = {one: first_rows(copy, one) for one, copy in zip(plain, copies, strict=True)}
    dialect = max(samples, key=lambda one: _evenness(one, samples[one], names))

    values = [value for row in samples[dialect] for value in row.values]
    later = [value for row in samples[dialect] for value in row.values[1:] if value]
    if quote is None and _single_quoted(samples[dialect], values):
        dialect = dialect._replace(quote="'")
    if later and all(value[0] == " " for value in later) and any(v[:2] == ' "' for v in later):
        dialect = dialect._replace(spaced=True)
    return dialect, samples.get(dialect) or first_rows(spare, dialect)


def _evenness(dialect: Dialect, rows: list[Fields], names: set[str]) -> tuple[bool, float, bool]:
    widths = Counter(len(row.values) for row in rows)
    if not rows:
        return False, 0, False
    [(usual, count)] = widths.most_common(1)
    top = [value.strip().casefold() for value in rows[0].values]
    named = len(top) > 1 and not names.isdisjoint(top) and widths[1] < len(rows) / 2
    is_comma = dialect.separator == ","
    if usual == 1 and not named:
        return False, 0, is_comma
    # Texts have commas, so of two that do equally well the other one is the separator.
    return named, count / len(rows), not is_comma


def _single_quoted(rows: list[Fields], values: list[str]) -> bool:
    """Whether ' opens and closes fields, in a file that " plays no such part in."""
    values = [value for value in values if value != "'"]  # which would count as both
    opened = sum(value.startswith("'") for value in values)
    closed = sum(value.endswith("'") for value in values)
    uneven = len({len(row.values) for row in rows}) > 1
    return opened == closed > 0 and (opened >= len(rows) or (uneven and opened > len(rows) / 10))
