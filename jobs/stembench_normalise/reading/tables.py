"""Settles how to read a file that has columns."""

import re
from collections.abc import Mapping
from itertools import chain, islice
from statistics import mode

from stembench.errors import BadInput
from stembench.sources import Dataset, Source, Unlabelled
from stembench_normalise.reading import annotations, delimited
from stembench_normalise.reading.cells import FIRST_ROWS, Line, Reading, Record, as_text, cell
from stembench_normalise.reading.columns import ANY_USUAL_NAME, USUAL_NAMES, Column, Columns
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.files import File
from stembench_normalise.reading.header import Top, find_top
from stembench_normalise.reading.label_cells import settle_labels
from stembench_normalise.reading.rows import ROLES, records
from stembench_normalise.reading.sides import SPLIT_COLUMN


def settle_table(file: File, reading: Reading, source: Source) -> tuple[Reading, Source] | None:
    """Return the reading, and the source with its columns filled in; or None if it has no rows."""
    given = {role: source.columns(role) for role in ROLES}
    listed = [part for name in chain(*given.values()) for part in (name, *name.split(","))]
    wanted = {name.strip().casefold() for name in listed if not re.fullmatch(r"[\d ,-]*", name)}
    if reading["format"] == "table":
        sample, layout = _delimited_sample(file, source, wanted)
    else:
        layout = {"sheet": source.sheet} if source.sheet and reading["format"] == "sheet" else {}
        sample = list(islice(records(file, reading | layout, []), FIRST_ROWS))
    if not sample:
        return None
    if isinstance(source, Dataset) and reading["format"] == "json":
        if cell(sample[0].record, SPLIT_COLUMN) and not source.has_fixed_split:
            given["split"] = [SPLIT_COLUMN]
        if annotations.is_label_studio(sample[0].record):
            layout["label_studio"] = True
            sample = _answered_tasks(file, reading | layout)

    if isinstance(sample[0].record, Mapping):
        top, found = Top(0, []), _named_columns(sample)
    else:
        top = _top(sample, source.header, wanted, file.name)
        found = _placed_columns(sample[top.skip :], top, ragged=reading["format"] == "table")
    if len(sample) == top.skip:
        return None
    layout |= {"skip": top.skip} if top.skip != 1 else {}
    if not any(column.names for column in found) and not top.headers:
        layout |= {"header": False, "width": len(found)}
    elif top.headers and len(sample[top.skip - 1].record) != len(found):
        layout["width"] = len(found)

    if isinstance(source, Dataset) and source.header is None and top.headers:
        _check_is_no_row(found, wanted, file.name)
    answers = annotations.answer_columns(found, "label_studio" in layout)
    chosen = _choose(
        Columns(file.name, found, reading["format"] == "sheet"), given, source, answers
    )
    reading = reading | layout | {"label": None, "label_index": None}
    for role, columns in chosen.items():
        keys = [column.key for column in columns]
        reading[role] = ", ".join(column.name for column in columns)
        reading[f"{role}_index"] = keys if len(keys) > 1 else keys[0]
    if isinstance(source, Dataset):
        reading |= _class_names(file, reading) or settle_labels(
            chosen["label"], source.label_separator, file.name
        )
        reading |= annotations.settle_verdicts(found, chosen["label"])
    if isinstance(source, Unlabelled):
        reading["columns"] = [column.name for column in found]
    elif reading["format"] == "table" and top.headers and _spills(found, chosen):
        reading["spill"] = True
    names = {role: given[role] or [one.name for one in chosen[role]] for role in chosen}
    return reading, source.model_copy(update=names)


def _answered_tasks(file: File, reading: Reading) -> list[Line]:
    """The first tasks of an export may all be waiting for an answer."""
    tasks = filter(annotations.has_answer, records(file, reading, []))
    if sample := list(islice(tasks, FIRST_ROWS)):
        return sample
    raise BadInput(
        f"{file.name}: no task in it has a choice or a rating. Annotate some, and export again."
    )


def _class_names(file: File, reading: Reading) -> Reading:
    if reading["format"] != "parquet" or isinstance(reading["label_index"], list):
        return {}
    from stembench_normalise.reading.parquet import class_names

    names = class_names(file, reading["label_index"])
    return {"class_names": names} if names else {}


def _delimited_sample(file: File, source: Source, wanted: set[str]) -> tuple[list[Line], Reading]:
    lines = text_lines(file, source.encoding)
    first = next(lines, "")
    separator = source.separator
    if len(first.strip("\r\n")) == 5 and first.startswith("sep="):  # Excel's way to name it
        separator = separator or first[4]
    dialect, rows = delimited.find_dialect(
        chain([first], lines), separator, source.quote, ANY_USUAL_NAME | wanted
    )
    usual = delimited.Dialect()._asdict()
    layout = {key: value for key, value in dialect._asdict().items() if value != usual[key]}
    layout |= {"trust_quotes": True} if source.quote else {}
    return [Line(row.number, row.values) for row in rows], layout


def _top(sample: list[Line], header: int | None, wanted: set[str], origin: str) -> Top:
    rows = [list(map(as_text, line.record)) for line in sample]
    if header is None:
        return find_top(rows, wanted, origin)
    if header == 0:
        return Top(0, [])
    numbers = [line.number for line in sample]
    if header not in numbers:
        raise BadInput(f"{origin}: line {header} cannot be the header: no row starts there.")
    return Top(numbers.index(header) + 1, [rows[numbers.index(header)]])


def _named_columns(sample: list[Line]) -> list[Column]:
    names = dict.fromkeys(name for _, row in sample if isinstance(row, Mapping) for name in row)
    return [
        Column(name, number, [name.strip()], [cell(record, name) for _, record in sample])
        for number, name in enumerate(names, 1)
    ]


def _placed_columns(sample: list[Line], top: Top, ragged: bool) -> list[Column]:
    if not sample:
        return []
    width = len(top.headers[-1]) if top.headers else mode(len(row) for _, row in sample)
    rows = [row for _, row in sample]
    if _has_row_names(rows, width) and top.headers:
        top, width = Top(top.skip, [["", *top.headers[-1]]]), width + 1
    if ragged:  # a row of another width would put its values in the wrong columns
        rows = [row for row in rows if len(row) == width] or rows
    return [
        Column(
            index,
            index + 1,
            [name for row in top.headers if (name := as_text(cell(row, index)).strip())],
            [cell(row, index) for row in rows],
        )
        for index in range(width)
    ]


def _has_row_names(rows: list[Record], width: int) -> bool:
    """R numbers its rows in a first column, which its header leaves out."""
    return all(len(row) == width + 1 and str(cell(row, 0)).isdecimal() for row in rows) and any(
        cell(row, width) for row in rows
    )


def _choose(
    columns: Columns, given: dict[str, list[str]], source: Source, answers: list[Column]
) -> dict[str, list[Column]]:
    chosen = {role: columns.named(given[role]) for role in ROLES if given[role]}
    chosen["text"] = columns.text(given["text"], list(chain(answers, *chosen.values())))
    if isinstance(source, Dataset):
        if len(columns.all) == 1:
            raise BadInput(
                f"{columns.origin}: it has one column, so no labels. If it has more, name what "
                "parts them with --separator. If the labels are in another file, or each file is "
                "a class, give their folder."
            )
        chosen["label"] = columns.label(given["label"], list(chain(*chosen.values())), answers)
    for role in ("label", "split"):
        if any(column in chosen["text"] for column in chosen.get(role, ())):
            raise BadInput(
                f"{columns.origin}: the texts and the {role}s must be different columns."
            )
    return chosen


def _check_is_no_row(columns: list[Column], wanted: set[str], origin: str) -> None:
    """A first row whose label is rare, or is a stand-in such as N/A, looks like a header."""

    def is_unlike_its_values(column: Column) -> bool:
        if not re.match(r"(?i)(?!n/?an?$|null$|none$|unk)[^\W\d]", column.name):
            return False
        are_numbers = all(re.fullmatch(r"[-+\d.]*", one) for one in column.values)
        have_no_capital = not column.is_text() and "".join(column.values).islower()
        return are_numbers or (have_no_capital and not column.name.islower())

    usual = wanted | USUAL_NAMES["label"]
    if any(one.has_name(usual) or is_unlike_its_values(one) for one in columns):
        return
    for column in columns:
        if (len(column.name.split()) > 3 or column.name.endswith((".", "!"))) and column.is_text():
            raise BadInput(
                f"{origin}: is {column.name[:60]!r} in a header or a row? Give the header's line "
                "with --header, or --header 0 if there is none."
            )


def _spills(columns: list[Column], chosen: dict[str, list[Column]]) -> bool:
    """Whether the columns after the text are nameless and mostly empty: the rest of some texts."""
    rest = columns[chosen["text"][-1].number :]
    return bool(rest) and not any(
        column.names
        or column in chain(*chosen.values())
        or sum(map(bool, column.values)) > len(column.values) / 5
        for column in rest
    )
