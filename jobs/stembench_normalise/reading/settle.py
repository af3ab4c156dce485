"""Decides, from their first rows, how the files of a dataset or corpus are read."""

from contextlib import ExitStack
from functools import partial

from stembench.errors import BadInput
from stembench.inputs import open_stream
from stembench.sources import Dataset, Source
from stembench_normalise.reading import formats
from stembench_normalise.reading.cells import Reading
from stembench_normalise.reading.files import File, members
from stembench_normalise.reading.folders import settle_folders
from stembench_normalise.reading.line_files import settle_line_files
from stembench_normalise.reading.lines import (
    SPACE_HINT,
    first_lines,
    has_columns,
    labelled_ends,
    settle_spaced,
)
from stembench_normalise.reading.tables import settle_table


def at(location: str) -> File:
    return File(location, partial(open_stream, location))


def settle(locations: dict[str, list[str]], source: Source) -> dict[str, dict[str, Reading]]:
    """Return, for each role such as `test`, how to read each of its files that has rows."""
    settler = _Settler(source)
    readings = {role: settler.settle(list(map(at, listed))) for role, listed in locations.items()}
    for role, found in readings.items():
        if not found:
            raise BadInput(f"{locations[role][0]}: the file is empty, or has only a header.")
    return readings


def _check_is_not_spaced(file: File, lines: list[str]) -> None:
    """It is only asked, as questions too start with the same few words."""
    if labelled_ends(lines) and not has_columns(lines):
        raise BadInput(f"{file.name}: it has no columns. {SPACE_HINT}")


class _Settler:
    def __init__(self, source: Source) -> None:
        self.given = source
        self.first: tuple[str, tuple[bool, int | None]] | None = None
        self.source = (
            source  # the first file fills in the columns, so no other can use different ones
        )

    def settle(self, files: list[File]) -> dict[str, Reading]:
        with ExitStack() as archives:
            inside = {
                file.name: archives.enter_context(members(file, self.source.member))
                for file in files
                if file.suffix == ".zip"
            }
            flat = [one for file in files for one in inside.get(file.name, {"": file}).values()]
            found = None
            if isinstance(self.given, Dataset):
                found = settle_folders(flat, self.given) or settle_line_files(flat, self.given)
            found = found or {file.name: own for file in flat if (own := self._reading(file))}

        for name, zipped in inside.items():
            if held := {
                key: found.pop(one.name) for key, one in zipped.items() if one.name in found
            }:
                first = next(iter(held.values()))
                columns = {key: first[key] for key in first if key in ("text", "label", "split")}
                found[name] = {"format": "zip", **columns, "members": held}
        return found

    def _reading(self, file: File) -> Reading | None:
        source = self.source
        kind = formats.format_of(file, source.encoding)
        if kind == "lines":
            if not (top := first_lines(file, source.encoding)):
                return None
            if isinstance(source, Dataset) and not source.separator:
                _check_is_not_spaced(file, top)
            if isinstance(source, Dataset) or source.separator or self._is_header(top[0]):
                kind = "table"
        reading: Reading = {"format": kind, "text": None, "label": None}
        if kind == "table" and source.separator == " ":
            reading |= settle_spaced(first_lines(file, source.encoding), source, file.name)
        if source.encoding and kind not in ("sheet", "parquet"):
            reading["encoding"] = source.encoding
        if kind in ("lines", "fasttext"):
            for role in ("split", "group"):
                if source.columns(role):
                    raise BadInput(f"{file.name}: fastText lines have no column for `{role}`.")
            return reading
        if not (settled := settle_table(file, reading, source)):
            return None
        reading, self.source = settled
        self._check_is_alike(file, reading)
        return reading

    def _check_is_alike(self, file: File, reading: Reading) -> None:
        """Columns that were chosen by their place in one file may lie elsewhere in another."""
        layout = reading.get("header", True), reading.get("width")
        name, first = self.first = self.first or (file.name, layout)
        if not first[0] and layout != first:
            raise BadInput(
                f"{file.name}: it is not laid out as {name} is, which has no header. "
                "Give each file a header."
            )

    def _is_header(self, line: str) -> bool:
        names = {name.strip(' "').casefold() for name in line.replace(";", ",").split(",")}
        wanted = {name.casefold() for name in self.given.columns("text")}
        return len(names) > 1 and bool(wanted & names) and all(len(n.split()) <= 3 for n in names)
