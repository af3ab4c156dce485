"""What a study found."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from stembench.store.backend import Backend
from stembench.store.folder import Folder

if TYPE_CHECKING:
    import pandas as pd

PAPER = "report-paper"  # not "paper", which a user may have already


@dataclass(frozen=True)
class Results:
    runs: "pd.DataFrame" = field(repr=False)  # as in runs.csv
    data: dict[str, Any] = field(repr=False)  # as in results.json
    summary: str = field(repr=False)  # as the terminal shows it
    files: dict[str, bytes] = field(repr=False)  # the output files, by name

    @property
    def missing(self) -> list[dict[str, Any]]:
        return list(self.data["missing"])

    @property
    def recommended(self) -> str:
        """The method to use."""
        return str(self.data["recommendation"]["method"])

    def __str__(self) -> str:
        return self.summary

    def write(self, out: str | Path) -> None:
        write_report(self.files, Folder(Path(out)))


def read_results(place: Backend, name: str) -> dict[str, Any] | None:
    try:
        results = json.loads(place.read(name))
    except (FileNotFoundError, ValueError):
        return None
    return results if isinstance(results, dict) else None


def write_report(files: Mapping[str, bytes], place: Backend, prefix: str = "") -> None:
    """Write a report, and remove the tables and figures of an earlier one that it has not."""
    earlier = read_results(place, f"{prefix}results.json") or {}
    for name in (f"{PAPER}/{PurePosixPath(name).name}" for name in earlier.get("paper_files", ())):
        if name not in files:
            place.delete(prefix + name)
    # results.json goes last, so whoever finds a new one finds the rest too.
    for name in sorted(files, key=lambda name: name == "results.json"):
        place.write(prefix + name, files[name])
