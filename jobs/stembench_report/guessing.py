"""What a model must beat to have learnt anything: giving every row the same answer."""

from dataclasses import dataclass, replace

import numpy as np

from stembench.workspace import Array
from stembench_report.dataset import Dataset
from stembench_report.gaps import Gap, Runs
from stembench_report.outcomes import Outcomes
from stembench_report.row_scores import one_rows_weight

ABOVE_CHANCE = 0.01


@dataclass(frozen=True)
class Guess:
    name: str
    dataset: Dataset
    metric: str
    runs: Runs

    def is_beaten_by(self, predictions: Array) -> bool:
        truth, groups = self.dataset.truth, self.dataset.groups
        gap = Gap.between(Runs.of(truth, [predictions], self.metric, False, groups), self.runs)
        # With few groups, allowing for a whole unseen one would hide even a plain lead.
        low, _ = replace(gap, row_weight=one_rows_weight(truth, self.metric)).interval()
        # Random answers can beat the guess on an F1, but they recall a class only as often as
        # they name it.
        counts = np.array(Outcomes.of(truth, predictions).counts())
        hits, true, predicted = counts[:, counts[1] > 0]
        return low > 0 and bool(np.mean(hits / true - predicted / len(truth)) > ABOVE_CHANCE)


def best_guess(dataset: Dataset, metric: str) -> Guess:
    guesses = []
    for name, answer in _answers(dataset).items():
        predictions = np.broadcast_to(answer, dataset.truth.shape)
        runs = Runs.of(dataset.truth, [predictions], metric, False, dataset.groups)
        guesses.append(Guess(name, dataset, metric, runs))
    return max(guesses, key=lambda guess: guess.runs.mean)


def _answers(dataset: Dataset) -> dict[str, Array]:
    if not dataset.multi_label:
        return {"the commonest class": np.array(dataset.commonest)}
    sets, rows = np.unique(dataset.labels, axis=0, return_counts=True)
    commonest = sets[rows.argmax()]
    return {
        "the commonest label alone": np.arange(len(commonest)) == dataset.commonest,
        "the commonest set of labels" if commonest.any() else "no label": commonest,
        "every label": np.ones_like(commonest),  # no constant answer has a higher F1 on any label
    }
