"""Turns a dataset's rows into examples: with a class or classes, a role and a fingerprint."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from stembench.errors import BadInput, unknown
from stembench.folds import Role
from stembench.labels import class_names, class_of, merged_spellings
from stembench_normalise.baseline import Coder
from stembench_normalise.reading.cells import Row
from stembench_normalise.reading.sides import SPLIT_NAMES


class Example(NamedTuple):
    row: int  # from 1, over the dataset's files and then its test files
    text: str
    classes: tuple[str, ...] | None  # None if it has no label
    fingerprint: int
    role: Role | None  # as the user's files have it; None if its `split` is blank
    group: str


class Examples(NamedTuple):
    all: list[Example]
    names: dict[str, str]  # of the classes
    multi_label: bool
    merged: Mapping[str, Mapping[str, int]] = {}  # by class, the rows that spell it in other ways


def role_in_split(row: Row, origin: str) -> Role | None:
    name = class_of(row.split)
    if name and name not in SPLIT_NAMES:
        raise BadInput(f"{origin}: `split` holds {name[:40]!r}. Use train, validation and test.")
    return SPLIT_NAMES.get(name)


def examples_of(rows: Iterable[tuple[Row, Role | None]], coder: Coder) -> Examples:
    found, spellings = [], Counter[str]()
    for number, (row, role) in enumerate(rows, 1):
        fingerprint = coder.code(row.text).fingerprint
        spellings.update(row.labels or ())
        classes = None if row.labels is None else _distinct(row.labels)
        group = class_of(row.group)
        found.append(Example(number, row.text, classes, fingerprint, role, group))
    several = any(len(one.classes) != 1 for one in found if one.classes is not None)
    return Examples(found, class_names(spellings), several, merged_spellings(spellings))


def relabelled(
    examples: Examples, labels: dict[str, str | None] | list[str], origin: str
) -> Examples:
    """Apply `labels:`. A row whose class is dropped is left with no classes."""
    for label in labels:
        if class_of(label) not in examples.names:
            known = list(examples.names.values())[:50]
            raise BadInput(f"{origin}: labels: {unknown('label', label, known)}")
    if isinstance(labels, list):
        labels = dict.fromkeys(examples.names) | {label: label for label in labels}
    new = {class_of(old): name or "" for old, name in labels.items()}

    def changed(one: Example) -> Example:
        if one.classes is None:
            return one
        return one._replace(classes=_distinct(new.get(name, name) for name in one.classes))

    names = examples.names | {class_of(name): name.strip() for name in new.values()}
    return examples._replace(all=list(map(changed, examples.all)), names=names)


def _distinct(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(class_of, labels)) - {""}))
