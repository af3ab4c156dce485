"""Reads a CSV or TSV file's rows, and mends those of the wrong width where only one way fits."""

import re
from collections.abc import Iterable, Iterator
from itertools import tee
from statistics import fmean

from stembench.errors import BadInput
from stembench.labels import class_of
from stembench_normalise.reading import delimited
from stembench_normalise.reading.cells import Line, Reading, keys_in
from stembench_normalise.reading.delimited import Dialect, Fields


def table(lines: Iterable[str], name: str, reading: Reading) -> Iterator[Line]:
    """Blank rows are passed over, unless the reading is for `predict`, which gives all back."""
    dialect = Dialect(**{key: reading[key] for key in Dialect._fields if key in reading})
    top, lines = tee(lines)
    sample = delimited.first_rows(top, dialect)
    del top  # or it would hold the whole file
    kind = _Verbatim if "columns" in reading else _Table
    yield from kind(name, reading, dialect, sample).rows(lines)


class _Table:
    def __init__(self, name: str, reading: Reading, dialect: Dialect, sample: list[Fields]) -> None:
        self.name, self.reading, self.dialect = name, reading, dialect
        self.skip = reading.get("skip", 1)
        self.width: int = reading.get("width") or len(sample[self.skip - 1].values)
        self.texts, self.labels = (
            [int(key) for key in keys_in(reading[f"{role}_index"])] for role in ("text", "label")
        )
        whole = [row for row in sample[self.skip :] if len(row.values) == self.width]
        self.can_mend = len(self.texts) == 1 and not any(
            self._is_prose([row.values[column] for row in whole])
            for column in range(self.width)
            if column not in self.texts and not reading.get("spill")
        )
        self.known = {
            one for row in whole if not row.stray_quote for one in self._labels(row.values)
        }
        # By first line: quoted lines that would be rows if their labels turned up further down.
        self.suspects: dict[int, tuple[int, list[list[str]]]] = {}
        self.ends_empty = 2 * sum(not row.values[-1] for row in whole) > len(whole) and (
            self.width - 1 not in self.texts + self.labels
        )

    def rows(self, lines: Iterable[str]) -> Iterator[Line]:
        # A mended row must have a label that some sound row has, perhaps one far below it.
        doubts: dict[str, Fields] = {}
        for place, row in enumerate(self._split(lines)):
            if place < self.skip:
                yield Line(row.number, row.values)
                continue
            values = self._fitted(row.values)
            if values is None:
                raise self._refusal(row)
            if row.stray_quote or len(row.values) < self.width or self._overflows(row.values):
                for label in self._labels(values):
                    doubts.setdefault(label, row)
            else:
                self.known.update(self._labels(values))
            if self.reading.get("spill"):
                text = self.texts[-1]
                values[text] = self.dialect.separator.join(filter(None, values[text:]))
            yield Line(row.number, values)
        for number, (count, labels) in self.suspects.items():
            if self._are_known(labels):
                raise self._ambiguity(number, count)
        for label, row in doubts.items():
            if label not in self.known and self._is_misshapen(row):
                raise self._refusal(row)

    def _split(self, lines: Iterable[str]) -> Iterator[Fields]:
        return (
            row for row in delimited.split(lines, self.dialect, self._are_rows) if row.is_filled
        )

    def _is_misshapen(self, row: Fields) -> bool:
        """In a file that never quotes, a quote is no reason to doubt a row of the right width."""
        return len(row.values) != self.width or not self.dialect.is_often_unquoted

    def _labels(self, values: list[str]) -> list[str]:
        return [class_of(values[column]) for column in self.labels]

    def _is_prose(self, values: list[str]) -> bool:
        wordy = bool(values) and fmean(len(value.split()) for value in values) >= 3
        return wordy or any(self.dialect.separator in value for value in values)

    def _overflows(self, values: list[str]) -> bool:
        """Empty fields at the end are no fault, unless they were pushed there."""
        return len(values) > self.width and any(values[self.width - self.ends_empty :])

    def _fitted(self, values: list[str]) -> list[str] | None:
        if len(values) < self.width:  # some programs leave out a row's last, empty fields
            has_all = self.labels and len(values) > max(self.texts + self.labels)
            return values + [""] * (self.width - len(values)) if has_all else None
        if not self._overflows(values):
            return values[: self.width]
        if not self.can_mend:
            return None
        start = self.texts[0]
        stop = start + len(values) - self.width + 1
        return [*values[:start], self.dialect.separator.join(values[start:stop]), *values[stop:]]

    def _are_rows(self, number: int, lines: list[str], _: list[str]) -> bool:
        unquoted = self.dialect.is_often_unquoted
        if self.reading.get("trust_quotes") or not (self.labels or unquoted):
            return False
        split = [self.dialect.split(line) for line in lines if line.strip()]
        wide = [
            row for values in split if len(values) >= self.width and (row := self._fitted(values))
        ]
        if len(wide) < 2 or len(wide) <= len(split) / 2 or self.width == 1:
            return False
        if not self.labels:
            return all(len(values) == self.width for values in split)
        # In prose, a space follows a comma.
        labels = [self._labels(row) for row in wide if unquoted or row[self.labels[0]][:1] != " "]
        if not self._are_known(labels):
            if len(labels) > 1:
                self.suspects[number] = len(lines), labels
            return False
        if not unquoted:
            raise self._ambiguity(number, len(lines))
        return True

    def _are_known(self, labels: list[list[str]]) -> bool:
        return sum(all(row) and self.known.issuperset(row) for row in labels) > 1

    def _ambiguity(self, number: int, lines: int) -> BadInput:
        return BadInput(
            f"{self.name}, line {number}: a quote opens here and takes in {lines - 1:,} more "
            "lines, which look like rows. If they are rows, add --quote none; if they are one "
            "text, add --quote '\"'."
        )

    def _refusal(self, row: Fields) -> BadInput:
        if row.stray_quote:
            return BadInput(
                f"{self.name}, line {row.number}: the quotes do not match. "
                'Put quotes around the text, and write each quote inside it as "".'
            )
        fields = f"{len(row.values)} field{'s' * (len(row.values) > 1)}"
        return BadInput(
            f"{self.name}, line {row.number}: it has {fields} and the table has {self.width}. "
            f"Quote texts that hold {self.dialect.separator!r} or a line break, or remove the line."
        )


class _Verbatim(_Table):
    """A table whose every value is given back, and which has no labels to confirm a mending."""

    def __init__(self, name: str, reading: Reading, dialect: Dialect, sample: list[Fields]) -> None:
        super().__init__(name, reading, dialect, sample)
        self.start = sample[self.skip - 1].number if self.skip else 0
        self.is_spaced = dialect.spaced or all(one[:1] == " " for one in sample[0].values[1:])
        self.joined: tuple[int, int] | None = None  # the first lines that may be rows or one text

    def _split(self, lines: Iterable[str]) -> Iterator[Fields]:
        quotes_well = quotes_badly = False
        for row in delimited.split(lines, self.dialect, self._are_rows):
            if row.is_filled:
                quotes_badly |= row.stray_quote or len(row.values) > self.width
                quotes_well |= row.lines == 1 and self.dialect.separator in "".join(row.values)
                yield row
            # In a table of one column, an empty line is an empty text.
            elif row.number > self.start and (len(row.values) > 1 or self.width == 1):
                yield row._replace(values=row.values + [""] * (self.width - len(row.values)))
        # A program that quotes separators, and all of them, also meant its quoted line breaks.
        if self.joined and (quotes_badly or not quotes_well):
            raise self._ambiguity(*self.joined)

    def _are_rows(self, number: int, lines: list[str], _: list[str]) -> bool:
        mark = re.escape(self.dialect.separator)
        if not (self.dialect.is_often_unquoted or self.is_spaced):
            mark += "(?! )"  # in prose, a space follows a comma
        filled = list(filter(str.strip, lines))
        wide = [line for line in filled if len(re.findall(mark, line)) >= self.width - 1]
        if len(wide) > max(1, len(filled) / 2) and not self.reading.get("trust_quotes"):
            self.joined = self.joined or (number, len(lines))
            rows = filter(None, (self._fitted(self.dialect.split(line)) for line in wide))
            self.suspects[number] = len(lines), list(filter(None, map(self._labels, rows)))
        return False

    def _labels(self, values: list[str]) -> list[str]:
        """The other columns stand in for labels: a mended row's must look like a sound row's."""
        return [
            f"{column} {re.sub('[0-9]+', '0', value)}"
            for column, value in enumerate(values)
            if column not in self.texts
        ]

    def _overflows(self, values: list[str]) -> bool:
        return len(values) > 1 if self.width == 1 else super()._overflows(values)
