"""Text files with no columns: a text on each line, perhaps with a label at one end."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from stembench.errors import BadInput
from stembench.sources import Source
from stembench_normalise.reading.cells import FIRST_ROWS, Line, Reading
from stembench_normalise.reading.columns import looks_like_labels
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.delimited import SEPARATORS, Dialect, first_rows
from stembench_normalise.reading.files import File

SPACE_HINT = "If each line is a label, a space and a text, add --separator space."


def first_lines(file: File, encoding: str | None) -> list[str]:
    return list(islice(filter(None, map(str.strip, text_lines(file, encoding))), FIRST_ROWS))


def has_columns(lines: list[str]) -> bool:
    """Prose has commas too, but neither as many on each line nor a label beside them."""
    for mark in SEPARATORS:
        rows = [row.values for row in first_rows(lines, Dialect(mark))]
        parted = [row for row in rows if len(row) > 1]
        if len(parted) <= len(rows) / 2:
            continue
        sides = ([row[place].strip() for row in parted] for place in (0, 1, -1))
        if _are_even(rows) or any(map(looks_like_labels, sides)):
            return True
    return False


def labelled_ends(lines: list[str]) -> list[int]:
    """The ends of the lines, of 0 and -1, whose words repeat as labels do."""
    words = [line.split() for line in lines]

    def repeats(end: int) -> int:
        counts = Counter(row[end] for row in words if len(row) > 1)
        return sum(n for word, n in counts.items() if n > 1 and any(map(str.isalnum, word)))

    return [end for end in (0, -1) if repeats(end) > 0.85 * len(lines)]


def settle_spaced(lines: list[str], source: Source, origin: str) -> Reading:
    """A space parts a label from the rest of its line, unless the file is plainly a table."""
    dialect = Dialect(" ", '"' if source.quote is None else source.quote)
    rows = [row.values for row in first_rows(lines, dialect)]
    quoted = bool(dialect.quote) and sum(dialect.quote in line for line in lines) > len(lines) / 2
    text, label = source.columns("text"), source.columns("label")
    if _are_even(rows) and (quoted or {*text, *label} - {"1", "2"}):
        return {"format": "table"}
    if text == ["1"] or label == ["2"]:
        ends = [-1]
    else:
        ends = [0] if text == ["2"] or label == ["1"] else labelled_ends(lines)
    if len(ends) > 1:
        raise BadInput(
            f"{origin}: is a line's label its first word or its last? Add --text 2 for the first, "
            "or --text 1 for the last."
        )
    return {"format": "spaced"} | ({"label_last": True} if ends == [-1] else {})


def spaced_records(file: File, reading: Reading) -> Iterator[Line]:
    for number, line in enumerate(map(str.strip, text_lines(file, reading.get("encoding"))), 1):
        if line and reading.get("label_last"):
            yield Line(number, ["", *line.rsplit(maxsplit=1)][-2:])
        elif line:
            yield Line(number, [*line.split(maxsplit=1), ""][:2])


def _are_even(rows: list[list[str]]) -> bool:
    return max(Counter(map(len, rows)).values(), default=0) > 0.9 * len(rows)
