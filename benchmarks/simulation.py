"""Made-up predictions whose true gap is known, with luck from both seeds and rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri

from stembench.workspace import Array
from stembench_report import metrics
from stembench_report.gaps import Gap, Runs

ACCURACY = 0.88
CLASSES = {
    "balanced": np.array([1, 1]),
    "95:5": np.array([95, 5]),
    "30 uneven": 1 / np.arange(1, 31),
}


@dataclass(frozen=True)
class World:
    """Methods A and B, where A is better by `gap` in the metric."""

    metric: str
    classes: str
    rows: int
    seeds: int
    gap: float
    seed_noise: tuple[float, float]  # each method's standard deviation, in the metric
    shared: float  # how much of a row's difficulty is the same in every run

    @cached_property
    def shares(self) -> Array:
        return np.asarray(CLASSES[self.classes] / CLASSES[self.classes].sum())

    def true_score(self, accuracy: float) -> float:
        """The metric over endless rows. A mistake goes to another class, by that class's size."""
        matrix = np.outer(self.shares / (1 - self.shares), self.shares) * (1 - accuracy)
        np.fill_diagonal(matrix, self.shares * accuracy)
        return metrics.scores(matrix * 1e9, None)[self.metric] or 0

    @cached_property
    def accuracies(self) -> tuple[float, float]:
        wanted = self.true_score(ACCURACY) + self.gap
        return brentq(lambda accuracy: self.true_score(accuracy) - wanted, 0.5, 1), ACCURACY

    @cached_property
    def slope(self) -> float:
        return (self.true_score(ACCURACY + 0.01) - self.true_score(ACCURACY)) / 0.01

    def draw(self, random: np.random.Generator) -> Gap:
        count = len(self.shares)
        truth = random.choice(count, self.rows, p=self.shares)
        mistake = (1 - truth) if count == 2 else truth.copy()
        while (same := mistake == truth).any():
            mistake[same] = random.choice(count, same.sum(), p=self.shares)

        difficulty = np.sqrt(self.shared) * random.standard_normal(self.rows)
        methods = []
        for accuracy, noise in zip(self.accuracies, self.seed_noise, strict=True):
            own = np.sqrt(0.4 * (1 - self.shared)) * random.standard_normal(self.rows)
            luck = np.sqrt(0.6 * (1 - self.shared)) * random.standard_normal(
                (self.seeds, self.rows)
            )
            skill = ndtri(random.normal(accuracy, noise / self.slope, (self.seeds, 1)).clip(0, 1))
            predictions = np.where(difficulty + own + luck < skill, truth, mistake)
            methods.append(Runs.of(truth, predictions, self.metric, random=True))
        return Gap.between(*methods)

    def rates(self, trials: int) -> tuple[float, float]:
        """How often A and B are called different, and how often the interval holds the true gap."""
        random = np.random.default_rng(0)
        gaps = [self.draw(random) for _ in range(trials)]
        covered = [low <= self.gap <= high for low, high in (gap.interval() for gap in gaps)]
        return float(np.mean([gap.p < 0.05 for gap in gaps])), float(np.mean(covered))


def ordinary(metric: str, classes: str, rows: int, seeds: int, gap: float) -> World:
    """Runs that disagree on about 7% of rows, and one method with thrice the other's seed noise."""
    return World(metric, classes, rows, seeds, gap, (0.009, 0.003), shared=0.9)


def nearly_identical(metric: str, classes: str, rows: int, seeds: int, gap: float) -> World:
    """Runs that disagree on about 0.2% of rows."""
    return World(metric, classes, rows, seeds, gap, (0.0003, 0.0001), shared=0.9999)


def two_points_apart(metric: str, classes: str) -> World:
    return World(metric, classes, 10_000, 5, 0.02, (0.005, 0.005), shared=0.9)
