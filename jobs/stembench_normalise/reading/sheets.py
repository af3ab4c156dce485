"""Excel and OpenDocument spreadsheets."""

import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from tempfile import TemporaryFile
from typing import Any

import psutil
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from stembench.errors import BadInput, unknown
from stembench_normalise.reading import sheet_trial
from stembench_normalise.reading.cells import Line, as_text
from stembench_normalise.reading.files import ALWAYS_ALLOWED, MOST_TIMES_UNPACKED, File

CELL_BYTES = 32  # what Calamine takes for a cell, even an empty one
POLL_SECONDS = 0.01


def sheet_rows(file: File, name: str | None, verbatim: bool = False) -> Iterator[Line]:
    """With `verbatim`, blank rows below the first filled one are kept, and errors such as #N/A."""
    sheet = _load(file, name)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=verbatim)
    # A cell that is merged down several rows holds their shared value, but only the first has it.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if file.suffix != ".ods" else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    first = sheet.start[0] if sheet.start else 0
    for number, row in enumerate(rows[first:], first + 1):
        values = [one.value if isinstance(one, CellError) else as_text(one) for one in row]
        if verbatim or any(map(str.strip, values)):
            yield Line(number, values)


def _load(file: File, name: str | None) -> CalamineSheet:
    with file.open() as stream:
        content = stream.read()
        if zipfile.is_zipfile(BytesIO(content)):
            parts = zipfile.ZipFile(BytesIO(content)).infolist()
            file.check_size(sum(part.file_size for part in parts))
    _try_loading(file, content, name)
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        sheet = _choose(book, name, file)
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise _too_large(file) from None
        raise BadInput(
            f"{file.name}: this cannot be read as a spreadsheet ({error}). Save it again."
        ) from None
    bottom, right = sheet.end or (0, 0)
    if not file.fits((bottom + 1) * (right + 1) * CELL_BYTES):
        raise _too_large(file)
    return sheet


def _try_loading(file: File, content: bytes, name: str | None) -> None:
    command = [sys.executable, "-P", sheet_trial.__file__, *([] if name is None else [name])]
    with TemporaryFile() as copy:
        copy.write(content)
        copy.seek(0)
        trial = subprocess.Popen(command, stdin=copy, stderr=subprocess.DEVNULL)
    try:
        while trial.poll() is None:
            with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                if not file.fits(psutil.Process(trial.pid).memory_info().rss):
                    break
                trial.wait(POLL_SECONDS)
    finally:
        trial.kill()
    if trial.wait() < 0:  # ended by us, or for want of memory
        raise _too_large(file)


def _too_large(file: File) -> BadInput:
    return BadInput(
        f"{file.name}: its cells, with the empty ones between them, take over "
        f"{MOST_TIMES_UNPACKED} times its size and over {ALWAYS_ALLOWED >> 20} MiB. "
        "Delete any cell far from the table (Ctrl+End finds the last), or save it as CSV."
    )


def _choose(book: CalamineWorkbook, given: str | None, file: File) -> CalamineSheet:
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=file.suffix != ".ods")
        for name in sheet_trial.candidates(book, given)
    ]
    if not sheets and given is not None:
        raise BadInput(f"{file.name}: {unknown('sheet', given, book.sheet_names)}")
    filled = [sheet for sheet in sheets if sheet.height > 1]
    # A sheet of notes has a few lines in one column.
    filled = [sheet for sheet in filled if sheet.width > 1 or sheet.height > 20] or filled
    if len(filled) > 1 or not sheets:
        names = [sheet.name for sheet in filled] or book.sheet_names
        raise BadInput(
            f"{file.name}: which sheet? Name it with --sheet, or `sheet:` in a study file. "
            f"Sheets: {', '.join(map(repr, names))}."
        )
    return (filled or sheets)[0]
