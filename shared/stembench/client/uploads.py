"""Puts a study's local inputs where a cluster's pods can read them."""

from collections.abc import Callable
from os.path import commonpath
from pathlib import Path
from typing import Any

from stembench import checksums, inputs, s3, specs
from stembench.store import Store
from stembench.study import Study


def check_local_datasets(study: Study, base: Path) -> None:
    """Find a wrong column here and now, rather than after an upload."""
    for dataset in study.datasets.values():
        if not dataset.path.startswith(s3.SCHEME):
            locations = [file.location for file in inputs.find(dataset.path, base)]
            specs.service("check-input")({"rows": locations}, dataset)


def upload_inputs(
    study: Study, base: Path, store: Store, tell: Callable[[str], None]
) -> dict[str, Any]:
    """Return the study's keys, with each local path replaced by its copy in the store."""

    def move(path: str, latest: int | None) -> str:
        if path.startswith(s3.SCHEME):
            return path
        files = [Path(file.location) for file in inputs.find(path, base, latest)]
        # Named by content, so an edit never changes what an earlier workflow is reading.
        # Folders stay, as they may name classes.
        top = commonpath(file.parent for file in files)
        names = {file.relative_to(top).as_posix(): file for file in files}
        contents = [(name, checksums.of_file(file)) for name, file in names.items()]
        folder = f"uploads/{checksums.key_of(contents)}"
        there = store.files.list(folder)
        for name, file in names.items():
            if name not in there:
                tell(f"Uploading {file}")
                store.files.upload(f"{folder}/{name}", file)
        return f"{store.location}/{folder}"

    return study.relocated(move)
