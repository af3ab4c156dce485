"""Excel and OpenDocument spreadsheets."""

import zipfile
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from stembench.errors import BadInput, unknown
from stembench_normalise.reading.cells import Line, as_text
from stembench_normalise.reading.files import File, check_archive


def sheet_rows(file: File, name: str | None) -> Iterator[Line]:
    with file.open_seekable() as stream:
        if zipfile.is_zipfile(stream):
            check_archive(file.name, zipfile.ZipFile(stream))
        stream.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(stream)
            sheet = book.get_sheet_by_name(
                _choose(book, name, file), load_merged_cells=file.suffix != ".ods"
            )
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
        except CalamineError as error:
            raise BadInput(
                f"{file.name}: this cannot be read as a spreadsheet ({error}). Save it again."
            ) from None
    # A cell that is merged down several rows holds their shared value, but only the first has it.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for number, row in enumerate(rows, 1):
        values = list(map(as_text, row))
        if any(map(str.strip, values)):
            yield Line(number, values)


def _choose(book: CalamineWorkbook, given: str | None, file: File) -> str:
    names = book.sheet_names
    if given is not None:
        choices = {str(number): name for number, name in enumerate(names, 1)}
        choices |= {name.strip().casefold(): name for name in names}
        if given.strip().casefold() not in choices:
            raise BadInput(f"{file.name}: {unknown('sheet', given, names)}")
        return choices[given.strip().casefold()]
    shown = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    if len(shown) == 1:
        return shown[0]
    sheets = [book.get_sheet_by_name(one, load_merged_cells=False) for one in shown]
    filled = [sheet.name for sheet in sheets if sheet.height > 1]
    # A sheet of notes has a few lines in one column.
    filled = [
        one.name for one in sheets if one.height > 1 and (one.width > 1 or one.height > 20)
    ] or filled
    if len(filled) > 1:
        raise BadInput(
            f"{file.name}: which sheet? Name it with --sheet, or `sheet:` in a study file. "
            f"Sheets: {', '.join(map(repr, filled))}."
        )
    return (filled or names)[0]
