"""What a study found."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stembench.store.folder import Folder

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Results:
    runs: "pd.DataFrame" = field(repr=False)  # as in runs.csv
    data: dict[str, Any] = field(repr=False)  # as in results.json
    summary: str = field(repr=False)  # as the terminal shows it
    files: dict[str, bytes] = field(repr=False)  # by name; results.json comes last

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
        for name, content in self.files.items():
            Folder(Path(out)).write(name, content)
