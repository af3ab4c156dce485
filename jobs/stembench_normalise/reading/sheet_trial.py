"""Loads a workbook in a process of its own, which `sheets` ends if it takes too much memory.

Calamine fills in every empty cell and copies each repeated text, with no way to stop it, and a few
bytes can ask for gigabytes. This file imports little, so that it starts quickly.
"""

import sys
from contextlib import suppress
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum


def candidates(book: CalamineWorkbook, given: str | None) -> list[str]:
    """The sheet with this name or number, or else all that are shown."""
    if given is None:
        return [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    choices = {str(number): [name] for number, name in enumerate(book.sheet_names, 1)}
    choices |= {name.strip().casefold(): [name] for name in book.sheet_names}
    return choices.get(given.strip().casefold(), [])


if __name__ == "__main__":
    with suppress(CalamineError):  # the real reading reports it
        workbook = CalamineWorkbook.from_filelike(BytesIO(sys.stdin.buffer.read()))
        names = candidates(workbook, next(iter(sys.argv[1:]), None))
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names]
