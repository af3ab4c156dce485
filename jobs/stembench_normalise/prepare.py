"""The prepare stage: turns a dataset, or some files of a corpus, into baseline tokens."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from stembench.errors import BadInput
from stembench.folds import Role, tested_rows
from stembench.inputs import open_stream, planned_copies
from stembench.tokens import ArrayWriter
from stembench.workspace import Array, Facts, Workspace, save_json
from stembench_normalise import splits
from stembench_normalise.examples import examples_of, fingerprint, relabelled, role_in_split
from stembench_normalise.reading.cells import Row
from stembench_normalise.reading.files import File
from stembench_normalise.reading.rows import rows
from stembench_normalise.selection import Selection, select
from stembench_normalise.tokeniser import tokeniser


def prepare(workspace: Workspace) -> Facts:
    tokenise = tokeniser(**workspace.settings.get("cleaning", {}))
    if "corpus" not in workspace.task.files:
        return _prepare_dataset(workspace, tokenise)
    documents = (tokenise(row.text) for row in _rows(workspace, "corpus"))
    facts = _write_tokens(filter(None, documents), workspace.out)
    if not facts["texts"]:
        raise BadInput(f"{_origin(workspace, 'corpus')}: no text has a word. Check its `text:`.")
    return facts


def _origin(workspace: Workspace, role: str) -> str:
    first, *others = workspace.task.files.get(role) or workspace.task.files["rows"]
    return first.location + f" and {len(others)} more" * bool(others)


def _rows(workspace: Workspace, role: str) -> Iterator[Row]:
    for file, path in planned_copies(workspace.task.files.get(role, []), workspace.scratch):
        yield from rows(File(file.location, partial(open_stream, str(path))), file.reading)


def _write_tokens(texts: Iterable[list[str]], out: Path) -> Facts:
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    with (
        ArrayWriter(out / "ids.npy", np.uint32) as ids,
        ArrayWriter(out / "lengths.npy", np.uint32) as lengths,
        ArrayWriter(out / "fingerprints.npy", np.uint64) as fingerprints,
    ):
        for words in texts:
            ids.append(list(map(vocabulary.__getitem__, words)))
            lengths.append(len(words))
            fingerprints.append(fingerprint(words))
    save_json(out / "words.json", list(vocabulary))
    return {"texts": lengths.length, "tokens": ids.length, "words": len(vocabulary)}


def _rows_and_roles(workspace: Workspace) -> Iterator[tuple[Row, Role | None]]:
    origin, by_column = _origin(workspace, "rows"), workspace.settings.get("split")
    for row in _rows(workspace, "rows"):
        yield row, role_in_split(row, origin) if by_column else Role.TRAIN
    for row in _rows(workspace, "test"):
        yield row, Role.TEST


def _prepare_dataset(workspace: Workspace, tokenise: Callable[[str], list[str]]) -> Facts:
    origin, out = _origin(workspace, "rows"), workspace.out
    examples = examples_of(_rows_and_roles(workspace), tokenise)
    if "labels" in workspace.settings:
        examples = relabelled(examples, workspace.settings["labels"], origin)
    if not any(one.role == Role.TEST for one in examples.all):
        # A split into only training and validation rows holds the second out.
        examples.all[:] = [one._replace(role=one.role and Role.TEST) for one in examples.all]
    selection = select(examples, origin)
    kept, labels = selection.kept, _labels(selection, examples.multi_label)

    facts: Facts = {}
    groups = None
    if workspace.settings.get("group"):
        names = [one.group or f" {one.fingerprint}" for one in kept]  # a blank one stands alone
        groups = np.unique(np.array(names, object), return_inverse=True)[1]
        np.save(out / "groups.npy", groups.astype(np.int32))
        facts["groups"] = int(groups.max() + 1)
    if examples.multi_label:
        facts |= {"multi_label": True, "rare_labels": [examples.names[n] for n in selection.rare]}

    is_fixed = "test" in workspace.task.files or workspace.settings.get("split")
    folds = splits.split(
        labels,
        np.array([one.fingerprint for one in kept], np.uint64),
        workspace.settings["folds"] or splits.default_folds(len(kept)),
        np.array([one.role for one in kept]) if is_fixed else None,
        groups,
    )
    classes = [examples.names[name] for name in selection.classes]
    _check_split(workspace, folds, splits.memberships(labels), classes)

    np.save(out / "labels.npy", labels)
    np.save(out / "folds.npy", folds)
    np.save(out / "rows.npy", [one.row for one in kept])
    save_json(out / "texts.json", [one.text for one in kept])
    return {
        **_write_tokens((tokenise(one.text) for one in kept), out),
        "rows_read": len(examples.all),
        "dropped": selection.dropped,
        "classes": classes,
        "class_sizes": splits.memberships(labels).sum(axis=0).tolist(),
        "folds": [
            {role.name.lower(): int((fold == role).sum()) for role in Role} for fold in folds
        ],
        **facts,
    }


def _labels(selection: Selection, multi_label: bool) -> Array:
    numbers = {name: number for number, name in enumerate(selection.classes)}
    own = [[numbers[n] for n in one.classes or () if n in numbers] for one in selection.kept]
    if not multi_label:
        return np.array(own, np.int32).ravel()
    labels = np.zeros((len(own), len(numbers)), np.int8)
    for line, present in zip(labels, own, strict=True):
        line[present] = 1
    return labels


def _check_split(workspace: Workspace, folds: Array, members: Array, classes: list[str]) -> None:
    origin, unit = _origin(workspace, "rows"), "groups" if "group" in workspace.settings else "rows"
    if members[tested_rows(folds)].any(axis=0).sum() < 2:
        raise BadInput(
            f"{_origin(workspace, 'test')}: the test rows need two classes that the training rows "
            "have too. Spell the labels alike, and check `split` and `group`."
        )
    if not all((folds == role).any(axis=1).all() for role in Role):
        raise BadInput(f"{origin}: it has too few {unit} to split. Use more, or lower `folds`.")
    for training in (members[fold == Role.TRAIN] for fold in folds):
        for lacking in np.flatnonzero(~training.any(axis=0) | training.all(axis=0)):
            raise BadInput(
                f"{origin}: the class {classes[lacking]!r} is in too few {unit} to be both trained "
                "and tested. Drop or merge it with `labels:`."
            )
