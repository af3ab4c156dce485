"""What a study found."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stembench.output_folder import OutputFolder
from stembench.store.backend import Backend
from stembench.store.folder import Folder

if TYPE_CHECKING:
    import pandas as pd

PAPER = "report-paper"  # not "paper", which a user may have already
RESULTS = "results.json"
PAGES = ("report.html", "report.md", "runs.csv", RESULTS)
REPORT = re.compile("|".join([*map(re.escape, PAGES), f"{PAPER}/[^/]+"]))
# What a report may put in PAPER. The names are known for sure only once the study has run.
PAPER_FILE = re.compile(
    r"methods\.(txt|tex)"
    r"|\d+-(.+-)?(verdicts|pairs|scores|classes|vocabulary|ablation|places|controls)\.(csv|tex)"
    r"|\d+-(.+-)?(gains|seeds|(lstm|cnn)-[a-z]+)\.(svg|pdf)"
)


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
        """Write the report's files. Raises BadInput rather than overwrite a file of yours."""
        write_report(self.files, report_in(out))


def read_results(place: Backend, name: str) -> dict[str, Any] | None:
    try:
        results = json.loads(place.read(name))
    except (FileNotFoundError, ValueError):
        return None
    return results if isinstance(results, dict) else None


def report_in(out: str | Path) -> OutputFolder:
    return OutputFolder(Folder(Path(out)), REPORT, "--out")


def check_report_folder(out: str | Path) -> None:
    """Refuse a folder that a report could not be written to, before there is work to lose."""
    there = (path.name for path in Path(out, PAPER).expanduser().glob("*"))
    tables = (f"{PAPER}/{name}" for name in ("methods.txt", *there) if PAPER_FILE.fullmatch(name))
    report_in(out).check([*PAGES, *tables])


def write_report(files: Mapping[str, bytes], folder: OutputFolder) -> None:
    """results.json goes last, so whoever finds a new one finds the rest too."""
    folder.write({name: files[name] for name in sorted(files, key=lambda name: name == RESULTS)})
