"""The prepare stage: turns a dataset, or some files of a corpus, into baseline tokens."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import numpy as np

from stembench.errors import BadInput
from stembench.folds import Role, tested_rows
from stembench.inputs import open_planned
from stembench.labels import class_names, class_of
from stembench.tokens import ArrayWriter
from stembench.workspace import Facts, Workspace, save_json
from stembench_normalise import reader, splits
from stembench_normalise.selection import Example, select
from stembench_normalise.tokeniser import tokenise


def prepare(workspace: Workspace) -> Facts:
    if "corpus" not in workspace.task.files:
        return _prepare_dataset(workspace)
    documents = (tokenise(row.text) for row in _rows(workspace, "corpus"))
    facts = _write_tokens(filter(None, documents), workspace.out)
    if not facts["texts"]:
        raise BadInput(f"{_origin(workspace, 'corpus')}: no text has a word. Check its `text:`.")
    return facts


def fingerprint(words: list[str]) -> int:
    return int.from_bytes(hashlib.blake2b(" ".join(words).encode(), digest_size=8).digest())


def _origin(workspace: Workspace, role: str) -> str:
    first, *others = workspace.task.files[role]
    return first.location + f" and {len(others)} more" * bool(others)


def _rows(workspace: Workspace, role: str) -> Iterator[reader.Row]:
    for file in workspace.task.files.get(role, ()):
        with open_planned(file, workspace.scratch) as stream:
            yield from reader.rows(stream, file.location, file.reading)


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


def _prepare_dataset(workspace: Workspace) -> Facts:
    examples: list[Example] = []
    spellings: Counter[str] = Counter()
    for role in ("rows", "test"):
        for text, label in _rows(workspace, role):
            words, row = tokenise(text), len(examples) + 1
            spellings[label] += 1
            examples.append(
                Example(row, text, class_of(label), bool(words), fingerprint(words), role == "test")
            )
    kept, dropped = select(examples, _origin(workspace, "rows"))

    classes, labels = np.unique([example.label for example in kept], return_inverse=True)
    folds = splits.split(
        labels,
        np.array([example.fingerprint for example in kept], np.uint64),
        workspace.settings["folds"] or splits.default_folds(len(kept)),
        np.array([example.fixed_test for example in kept])
        if "test" in workspace.task.files
        else None,
    )
    if len(set(labels[tested_rows(folds)])) < 2:
        raise BadInput(
            f"{_origin(workspace, 'test')}: it needs rows of two classes that the training file "
            "has too. Spell the labels alike in both files."
        )
    if not (folds == Role.TEST).any(axis=1).all():
        raise BadInput(f"{_origin(workspace, 'rows')}: it has fewer rows than `folds`. Lower that.")

    np.save(workspace.out / "labels.npy", labels.astype(np.int32))
    np.save(workspace.out / "folds.npy", folds)
    np.save(workspace.out / "rows.npy", [example.row for example in kept])
    save_json(workspace.out / "texts.json", [example.text for example in kept])
    names = class_names(spellings)
    return {
        **_write_tokens((tokenise(example.text) for example in kept), workspace.out),
        "rows_read": len(examples),
        "dropped": dropped,
        "classes": [names[name] for name in classes.tolist()],
        "class_sizes": np.bincount(labels).tolist(),
        "folds": [
            {role.name.lower(): int((fold == role).sum()) for role in Role} for fold in folds
        ],
    }
