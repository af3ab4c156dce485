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
    rows: Array  # by row, averaged over seeds
    residual: float  # the seed-by-row residual mean square
    row_weight: float
    random: bool

    @classmethod
    def of(cls, truth: Array, predictions: Iterable[Array], metric: str, random: bool) -> Self:
        scores, by_row = zip(*(row_scores(truth, run, metric) for run in predictions), strict=True)
        table = np.array(by_row)
        rows = table.mean(axis=0)
        table -= rows
        table -= table.mean(axis=1, keepdims=True)
        freedom = max(1, (len(scores) - 1) * (len(truth) - 1))
        residual = float(np.square(table).sum() / freedom)
        return cls(np.array(scores), rows, residual, one_rows_weight(truth, metric), random)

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
        return cls(seeds, variance, runs.residual / (seeds * len(runs.rows)))


@dataclass(frozen=True)
class Gap:
    difference: float
    sides: tuple[SeedNoise, ...]  # of the methods that have several seeds
    row_variance: float  # of the seed-averaged difference; it includes the sides' from_rows
    rows: int
    row_weight: float

    @classmethod
    def between(cls, a: Runs, b: Runs) -> Self:
        sides = tuple(SeedNoise.of(runs) for runs in (a, b) if len(runs.scores) > 1)
        rows = len(a.rows)
        row_variance = float((a.rows - b.rows).var(ddof=1)) / rows
        return cls(a.mean - b.mean, sides, row_variance, rows, a.row_weight)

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
        doubt += self.row_variance**2 / (self.rows - 1)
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
