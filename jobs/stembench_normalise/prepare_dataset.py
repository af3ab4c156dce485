"""Prepares a dataset: its tokens, its labels and its split."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from stembench.errors import BadInput
from stembench.folds import Role, tested_rows
from stembench.workspace import Array, Facts, Workspace, save_json
from stembench_normalise import splits
from stembench_normalise.baseline import Coder, RememberingCoder, write_tokens
from stembench_normalise.examples import Example, examples_of, relabelled, role_in_split
from stembench_normalise.near_copies import groups_of
from stembench_normalise.reading.cells import Row
from stembench_normalise.reading.planned import origin_of, rows_of
from stembench_normalise.selection import Selection, select
from stembench_normalise.tokeniser import Tokeniser


def _rows_and_roles(workspace: Workspace) -> Iterator[tuple[Row, Role | None]]:
    origin, by_column = origin_of(workspace, "rows"), workspace.settings.get("split")
    for row in rows_of(workspace, "rows"):
        yield row, role_in_split(row, origin) if by_column else Role.TRAIN
    for row in rows_of(workspace, "test"):
        yield row, Role.TEST


def prepare_dataset(workspace: Workspace, tokeniser: Tokeniser) -> Facts:
    origin, out = origin_of(workspace, "rows"), workspace.out
    coder: Coder = RememberingCoder(tokeniser)
    examples = examples_of(_rows_and_roles(workspace), coder)
    if "labels" in workspace.settings:
        examples = relabelled(examples, workspace.settings["labels"], origin)
    if not any(one.role == Role.TEST for one in examples.all):
        # A split into only training and validation rows holds the second out.
        examples.all[:] = [one._replace(role=one.role and Role.TEST) for one in examples.all]
    selection = select(examples, coder, origin)
    kept, labels = selection.kept, _labels(selection, examples.multi_label)

    facts: Facts = {"near_copies": _near_copies(selection)}
    groups = None
    if workspace.settings.get("group") or facts["near_copies"]["rows"]:
        groups = groups_of(kept, selection.near_copies)
        np.save(out / "groups.npy", groups.astype(np.int32))
        if workspace.settings.get("group"):
            facts["groups"] = int(groups.max() + 1)
    if examples.merged:
        facts["merged_labels"] = examples.merged
    if examples.multi_label:
        facts |= {"multi_label": True, "rare_labels": [examples.names[n] for n in selection.rare]}

    is_fixed = "test" in workspace.task.files or workspace.settings.get("split")
    folds = splits.split(
        labels,
        _ranks(kept),
        workspace.settings["folds"] or splits.default_folds(len(kept)),
        np.array([one.role for one in kept]) if is_fixed else None,
        groups,
    )
    classes = [examples.names[name] for name in selection.classes]
    members = splits.memberships(labels)
    _check_split(workspace, folds, members, classes)

    np.save(out / "labels.npy", labels)
    np.save(out / "folds.npy", folds)
    np.save(out / "rows.npy", [one.row for one in kept])
    save_json(out / "texts.json", [one.text for one in kept])
    coder = Coder(tokeniser)  # a new one, which knows no word of a row that was left out
    return {
        **write_tokens((coder.code(one.text) for one in kept), coder, out),
        "rows_read": len(examples.all),
        "dropped": selection.dropped,
        "classes": classes,
        "class_sizes": members.sum(axis=0).tolist(),
        "folds": [
            {role.name.lower(): int((fold == role).sum()) for role in Role} for fold in folds
        ],
        **facts,
    }


def _near_copies(selection: Selection) -> Facts:
    rows, (sets, templated) = [one.row for one in selection.kept], selection.near_copies
    sizes = [size for size in Counter(sets[row] for row in rows).values() if size > 1]
    return {"rows": sum(sizes), "sets": len(sizes), "templated": len(templated.intersection(rows))}


def _ranks(examples: list[Example]) -> Array:
    """A shuffled order that the texts alone decide."""
    keys = [(one.fingerprint, one.text) for one in examples]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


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
    origin, unit = (
        origin_of(workspace, "rows"),
        "groups" if "group" in workspace.settings else "rows",
    )
    if members[tested_rows(folds)].any(axis=0).sum() < 2:
        raise BadInput(
            f"{origin_of(workspace, 'test')}: the test rows need two classes that the training "
            "rows have too. Spell the labels alike, and check `split` and `group`."
        )
    if not all((folds == role).any(axis=1).all() for role in Role):
        raise BadInput(f"{origin}: it has too few {unit} to split. Use more, or lower `folds`.")
    for training in (members[fold == Role.TRAIN] for fold in folds):
        for lacking in np.flatnonzero(~training.any(axis=0) | training.all(axis=0)):
            raise BadInput(
                f"{origin}: the class {classes[lacking]!r} is in too few {unit} to be both trained "
                "and tested. Drop or merge it with `labels:`."
            )
