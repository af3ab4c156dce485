"""A dataset's test rows, and the finished runs on them."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from stembench.folds import Role, tested_rows
from stembench.labels import class_of
from stembench.plan import Cell
from stembench.workspace import Array
from stembench_report.giveaways import find_giveaways
from stembench_report.outcomes import Marks
from stembench_report.stored import Json, Stored

USUALLY_POSITIVE = {"positive", "pos", "1", "true", "yes"}


class Model(NamedTuple):
    """What the methods of one table have in common."""

    classifier: str
    embedding: str | None


class Run(NamedTuple):
    cell: Cell
    predictions: Array


@dataclass
class Dataset:
    name: str
    key: str
    facts: Json
    labels: Array  # a class for each row or, if multi-label, rows by classes
    folds: Array
    groups: Array | None  # of the test rows, numbered from 0: the user's, and sets of near copies
    positive: int | None
    giveaways: dict[str, list[str]] = field(default_factory=dict)  # words, by class
    tables: dict[Model, dict[str, list[Run]]] = field(default_factory=dict)  # then by method

    def __post_init__(self) -> None:
        self.tested = tested_rows(self.folds)
        self.truth = self.labels[self.tested]
        self.commonest = self.facts["class_sizes"].index(max(self.facts["class_sizes"]))

    @property
    def multi_label(self) -> bool:
        return self.labels.ndim == 2

    def labels_of(self, row: int) -> list[str]:
        return [self.facts["classes"][label] for label in Marks.of(self.labels[[row]]).classes]

    def runs(self) -> list[Run]:
        return [run for table in self.tables.values() for runs in table.values() for run in runs]


def load_dataset(stored: Stored, name: str) -> Dataset | None:
    key, study = stored.plan.datasets[name], stored.plan.study
    labels, folds = stored.array(key, "labels.npy"), stored.array(key, "folds.npy")
    if labels is None or folds is None:
        return None
    facts, groups = stored.done[key].facts, None
    if stored.has(key, "groups.npy"):
        if (groups := stored.array(key, "groups.npy")) is None:
            return None
        groups = np.unique_inverse(groups[tested_rows(folds)]).inverse_indices
    given, positive = study["datasets"][name]["positive"], None
    if given is not None or labels.ndim == 1:  # two labels are not two sides of one question
        positive = positive_class(facts["classes"], facts["class_sizes"], given)
    dataset = Dataset(name, key, facts, labels, folds, groups, positive)
    words = stored.json(key, "words.json")
    ids, lengths = stored.array(key, "ids.npy"), stored.array(key, "lengths.npy")
    if words and ids is not None and lengths is not None:
        training = np.flatnonzero(folds[0] != Role.TEST)
        dataset.giveaways = find_giveaways(labels, facts["classes"], training, words, ids, lengths)
    found = defaultdict(list)
    for cell in (cell for cell in stored.plan.cells if cell.dataset == name):
        if (predictions := stored.array(cell.key, "predictions.npy")) is not None:
            found[Model(cell.classifier, cell.embedding), cell.method].append(
                Run(cell, predictions)
            )
    for classifier in study["classifiers"]:
        for model in (Model(classifier, embedding) for embedding in [None, *study["embeddings"]]):
            if table := {m: found[model, m] for m in study["methods"] if found[model, m]}:
                dataset.tables[model] = table
    return dataset


def positive_class(classes: list[str], sizes: list[int], given: str | None) -> int | None:
    """The class that was named. Else, of two, the one with a usual name, or the rarer one."""
    names = [class_of(name) for name in classes]
    if given is not None:
        return names.index(class_of(given)) if class_of(given) in names else None
    if len(classes) != 2:
        return None
    usual = [index for index, name in enumerate(names) if name in USUALLY_POSITIVE]
    return usual[0] if len(usual) == 1 else int(sizes[1] <= sizes[0])
