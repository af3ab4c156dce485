"""What a classifier is given, and what it gives back. It never sees a test row while it trains."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from stembench.workspace import Array, Facts, Progress

# What a classifier's `restore` gives: `Trained.score`, for texts as lists of any words.
Restored = Callable[[list[list[str]]], Array]


class Rows(NamedTuple):
    texts: list[Array]  # of indexes into Problem.words
    labels: Array  # a class per row or, if multi-label, rows by classes of 0 and 1


class Vectors(NamedTuple):
    words: list[str]
    values: Array
    ngrams: "Vectors | None" = None  # of characters, for the words that have no vector


@dataclass(frozen=True)
class Problem:
    train: Rows
    validation: Rows
    words: list[str]
    classes: int
    vectors: Vectors | None
    seed: int
    threads: int
    needs_gpu: bool
    progress: Progress
    class_weights: bool = False
    metric: str = "accuracy"  # for any choice that the validation rows make, such as an epoch
    refit: bool = False  # the model must end up trained on all of `known`, and is not judged

    @property
    def known(self) -> Rows:
        """The training rows, and then the validation rows."""
        labels = np.concatenate([self.train.labels, self.validation.labels])
        return Rows(self.train.texts + self.validation.texts, labels)

    @property
    def multi_label(self) -> bool:
        return self.train.labels.ndim == 2

    @property
    def binary(self) -> bool:
        return self.classes == 2 and not self.multi_label

    def weights(self, labels: Array) -> Array:
        """A weight for each of these labels, in their shape, with a mean of 1.

        With class weights all classes weigh the same in total, as do each label's yes and no.
        """
        if not self.class_weights:
            return np.ones(labels.shape)
        return np.apply_along_axis(_balanced, 0, labels)


def _balanced(labels: Array) -> Array:
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.asarray(len(labels) / (len(sizes) * sizes[classes]))


@dataclass(frozen=True)
class Trained:
    score: Callable[[list[Array]], Array]  # texts by classes
    threshold: float | None  # if multi-label, the score that a label must pass; else None
    validation_scores: Array | None  # from a model that did not train on them; a refit needs none
    save: Callable[[Path], None]  # takes the start of its files' names
    facts: Facts
    device: str = "cpu"
    libraries: dict[str, str] = field(default_factory=dict)
    chosen: Facts = field(default_factory=dict)  # settings that repeat the validation rows' choices


def load_json(path: str) -> Any:
    return json.loads(Path(path).read_bytes())
