"""A folder for each class, holding a file for each text."""

from collections.abc import Iterable
from itertools import takewhile

from stembench.errors import BadInput
from stembench.sources import Dataset
from stembench_normalise.reading import formats
from stembench_normalise.reading.cells import Reading
from stembench_normalise.reading.files import File
from stembench_normalise.reading.sides import SPLIT_NAMES


def common_start(lists: Iterable[list[str]]) -> int:
    """How many items they all start with."""
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))))


def settle_folders(files: list[File], dataset: Dataset) -> dict[str, Reading] | None:
    """Return a reading for each text file, or None if the files are not laid out like this."""
    texts = {file.name: file for file in files if formats.by_name(file) == "lines"}
    parents = {name: name.split("/")[:-1] for name in texts}
    shared = common_start(parents.values())
    folders = {name: parts[shared:] for name, parts in parents.items()}
    deep = [name for name in texts if folders[name]]
    if dataset.text or not 2 <= len({tuple(folders[name]) for name in deep}) < len(deep):
        return None
    only_sides = all("/".join(folders[name]).casefold() in SPLIT_NAMES for name in deep)
    if only_sides and dataset.label != "1":
        return None  # `train` and `test` are no classes
    if all(formats.format_of(texts[name], dataset.encoding) != "lines" for name in deep[:20]):
        return None
    example = max(folders.values(), key=len)
    for file in files:
        if file.name not in texts and file.name.count("/") >= shared + len(example):
            raise BadInput(f"{file.name}: the folder of a class must hold only text files.")

    levels = {"label": dataset.label, "split": dataset.split, "group": dataset.group}
    if len(example) == 1:
        levels["label"] = levels["label"] or "1"
    chosen = {role: str(level) for role, level in levels.items() if level or role == "label"}
    for role, level in chosen.items():
        if level not in map(str, range(1, len(example) + 1)):
            choices = ", ".join(f"{number} for {part!r}" for number, part in enumerate(example, 1))
            raise BadInput(
                f"{'/'.join(parents[deep[0]][:shared])}: which level of folders gives the {role}? "
                f"Give --{role}, or `{role}:` in a study file, as {choices}."
            )
    return {
        name: {
            "format": "document",
            "text": None,
            "label": None,
            # A file above the classes' folders has no label.
            "folders": {role: "".join(parts[int(n) - 1 : int(n)]) for role, n in chosen.items()},
        }
        | ({"encoding": dataset.encoding} if dataset.encoding else {})
        for name, parts in folders.items()
    }
