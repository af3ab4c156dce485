"""The files that a task was planned with."""

from collections.abc import Iterator
from functools import partial

from stembench.inputs import open_stream, planned_copies
from stembench.workspace import Workspace
from stembench_normalise.reading.cells import Reading, Row
from stembench_normalise.reading.files import File
from stembench_normalise.reading.rows import all_rows


def origin_of(workspace: Workspace, role: str) -> str:
    first, *others = workspace.task.files.get(role) or workspace.task.files["rows"]
    return first.location + f" and {len(others)} more" * bool(others)


def files_of(workspace: Workspace, role: str) -> Iterator[tuple[File, Reading]]:
    for file, path in planned_copies(workspace.task.files.get(role, []), workspace.scratch):
        yield File(file.location, partial(open_stream, str(path))), file.reading


def rows_of(workspace: Workspace, role: str) -> Iterator[Row]:
    return all_rows(files_of(workspace, role))
