"""Trains any classifier with class weights or without, as the study or the validation rows say."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from stembench.workspace import Array, Facts, part_of
from stembench_classify.predictions import measure, predict
from stembench_classify.problem import Problem, Trained


def even(labels: Array) -> bool:
    """Whether the commonest class is under twice the rarest. Each of many labels is yes or no."""
    tallies = (np.unique(column, return_counts=True)[1] for column in np.atleast_2d(labels.T))
    return all(sizes.max() < 2 * sizes.min() for sizes in tallies)


def train_and_choose(
    train: Callable[[Problem], Trained],
    problem: Problem,
    class_weights: bool | Literal["auto"],
    metric: str | None,
    weights_help: bool = False,
) -> tuple[Trained, Facts]:
    """The model to keep, and its fold's facts.

    If `weights_help` this classifier's macro F1 on uneven classes, `auto` need not try without.
    """
    if class_weights != "auto":
        options = [class_weights]
    elif even(problem.train.labels):
        options = [False]
    else:
        options = [True] if weights_help and metric in (None, "macro_f1") else [False, True]
    if True in options or problem.multi_label:  # accuracy would reward ignoring the rare classes
        problem = replace(problem, metric=metric or "macro_f1")

    def trial(number: int, weighted: bool) -> tuple[float, Trained, Facts]:
        progress = part_of(problem.progress, number, len(options))
        trained = train(replace(problem, class_weights=weighted, progress=progress))
        facts = trained.facts | {
            "class_weights": weighted,
            "threshold": trained.threshold,
            "chosen": trained.chosen,
        }
        if problem.refit:
            return 0, trained, facts
        assert trained.validation_scores is not None
        truth = problem.validation.labels
        predictions = predict(trained.validation_scores, trained.threshold)
        facts["validation_accuracy"] = measure("accuracy", truth, predictions)
        return measure(problem.metric, truth, predictions), trained, facts

    trials = [trial(number, weighted) for number, weighted in enumerate(options)]
    _, trained, facts = max(trials, key=lambda one: one[0])  # a tie keeps the first, unweighted
    return trained, facts
