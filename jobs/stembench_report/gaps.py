"""The gap between two methods, and its noise from both seeds and test rows. See docs/verdict.md."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from stembench.workspace import Array
from stembench_report.row_scores import one_rows_weight, row_scores

ALPHA = 0.05
FEWEST_SEEDS = 3


@dataclass(frozen=True)
class Runs:
    """One method's runs on the test rows."""

    scores: Array  # by seed
    pulls: Array  # by group of rows, averaged over seeds; their squares sum to the rows' variance
    residual: float  # the same sum, for the part of one seed's pulls that is its own
    rows: float  # how many independent rows these are worth
    row_weight: float
    random: bool

    @classmethod
    def of(
        cls,
        truth: Array,
        predictions: Iterable[Array],
        metric: str,
        random: bool,
        groups: Array | None = None,
    ) -> Self:
        """`groups` numbers each row's group, from 0. Without it, each row is a group."""
        groups = np.arange(len(truth)) if groups is None else groups
        sizes = np.bincount(groups)
        scores, by_row = zip(*(row_scores(truth, run, metric) for run in predictions), strict=True)
        sums = np.array([np.bincount(groups, rows - rows.mean()) for rows in by_row])
        # A large group draws the mean to itself, which hides some of its pull (the CR2 correction).
        table = sums / np.sqrt(len(truth) * np.maximum(len(truth) - sizes, 1))
        pulls = table.mean(axis=0)
        residual = float(np.square(table - pulls).sum() / max(1, len(scores) - 1))
        rows = float(len(truth) ** 2 / np.square(sizes).sum())
        weight = one_rows_weight(truth, metric, groups)
        return cls(np.array(scores), pulls, residual, rows, weight, random)

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    @property
    def enough(self) -> bool:
        return not self.random or len(self.scores) >= FEWEST_SEEDS


@dataclass(frozen=True)
class SeedNoise:
    seeds: int
    variance: float  # of the mean score
    from_rows: float  # the part of that which is rows that come out differently by seed

    @classmethod
    def of(cls, runs: Runs) -> Self:
        seeds = len(runs.scores)
        variance = float(runs.scores.var(ddof=1)) / seeds
        return cls(seeds, variance, runs.residual / seeds)


@dataclass(frozen=True)
class Gap:
    difference: float
    sides: tuple[SeedNoise, ...]  # of the methods that have several seeds
    row_variance: float  # of the seed-averaged difference; it includes the sides' from_rows
    rows: float
    row_weight: float

    @classmethod
    def between(cls, a: Runs, b: Runs) -> Self:
        sides = tuple(SeedNoise.of(runs) for runs in (a, b) if len(runs.scores) > 1)
        row_variance = float(np.square(a.pulls - b.pulls).sum())
        return cls(a.mean - b.mean, sides, row_variance, a.rows, a.row_weight)

    @property
    def _rows_alone(self) -> float:
        return max(0, self.row_variance - sum(side.from_rows for side in self.sides))

    @property
    def variance(self) -> float:
        # The last term allows for disagreements too rare to have shown up in these rows.
        return sum(side.variance for side in self.sides) + self._rows_alone + 3 * self.row_weight**2

    @property
    def freedom(self) -> float:
        doubt = sum(side.variance**2 / (side.seeds - 1) for side in self.sides)
        doubt += self.row_variance**2 / max(1, self.rows - 1)
        return max(1, self.variance**2 / doubt) if doubt else math.inf

    @property
    def p(self) -> float:
        t = abs(self.difference) / math.sqrt(self.variance)
        return float(2 * special.stdtr(self.freedom, -t))

    def interval(self, among: int = 1) -> tuple[float, float]:
        """The 95% interval, or one that holds for `among` comparisons at once (Bonferroni)."""
        reach = special.stdtrit(self.freedom, 1 - ALPHA / among / 2) * math.sqrt(self.variance)
        return float(self.difference - reach), float(self.difference + reach)

    def grown(self, seeds: int, times_the_rows: int) -> Self:
        """The noise to expect from a larger study, if the gap stays as it is."""
        sides = []
        for side in self.sides:
            count = max(seeds, side.seeds)
            seeds_alone = max(0, side.variance - side.from_rows)
            variance = seeds_alone + side.from_rows / times_the_rows
            share = side.seeds / count
            sides.append(
                SeedNoise(count, variance * share, side.from_rows * share / times_the_rows)
            )
        return replace(
            self,
            sides=tuple(sides),
            row_variance=self._rows_alone / times_the_rows + sum(side.from_rows for side in sides),
            rows=self.rows * times_the_rows,
            row_weight=self.row_weight / times_the_rows,
        )
