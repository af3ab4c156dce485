"""What a classifier is given, and what it gives back. It never sees a test row while it trains."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from stembench.workspace import Array, Facts, Progress


class Rows(NamedTuple):
    texts: list[Array]  # of indexes into Problem.words
    labels: Array


class Vectors(NamedTuple):
    words: list[str]
    values: Array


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


@dataclass(frozen=True)
class Trained:
    score: Callable[[list[Array]], Array]  # texts by classes; the highest score wins
    save: Callable[[Path], None]  # takes the start of its files' names
    facts: Facts
    device: str = "cpu"
    libraries: dict[str, str] = field(default_factory=dict)
