"""The verdict, for anybody's predictions."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from stembench.errors import BadInput, unknown
from stembench.study import METRICS
from stembench.workspace import Array
from stembench_report.gaps import Runs
from stembench_report.pairs import judge

NUMBERS = ("difference", "low", "high", "p", "p_holm")


def compare(
    y_true: Any, predictions: Mapping[str, Any], metric: str, margin: float
) -> pd.DataFrame:
    if metric not in METRICS:
        raise BadInput(unknown("metric", metric, METRICS))
    if not 0 <= margin < 1:
        raise BadInput("margin is a fraction: one point is 0.01.")
    if not isinstance(predictions, Mapping) or len(predictions) < 2:
        raise BadInput("give two or more models' predictions, as {name: predictions}.")
    labels = np.asarray(y_true, dtype=object)
    if labels.ndim != 1 or len(labels) < 2 or pd.isna(labels).any():
        raise BadInput("y_true must have one label for each test row, and two rows or more.")

    truth, classes = pd.factorize(labels)
    methods = {}
    for name, given in predictions.items():
        runs = _coded(name, np.atleast_2d(np.asarray(given, dtype=object)), classes, len(truth))
        methods[name] = Runs.of(truth, runs, metric, random=len(runs) > 1)
    pairs = judge(methods, combinations(methods, 2), margin)
    return pd.DataFrame([pair.as_row() for pair in pairs]).astype(dict.fromkeys(NUMBERS, float))


def _coded(name: str, runs: Array, classes: Array, rows: int) -> Array:
    if runs.ndim != 2 or runs.shape[1] != rows or not len(runs):
        raise BadInput(f"{name}: predictions must be seeds by {rows} rows, not {runs.shape}.")
    if pd.isna(runs).any():
        raise BadInput(f"{name}: some predictions are missing.")
    codes = pd.Index(classes, dtype=object).get_indexer(runs.ravel()).reshape(runs.shape)
    if (codes < 0).mean() > 0.5:
        raise BadInput(
            f"{name}: most predictions, such as {runs[codes < 0][0]!r}, are no label of y_true, "
            f"such as {classes[0]!r}. Give labels of the same type, not probabilities."
        )
    return np.where(codes < 0, len(classes), codes)  # a class that no test row has is just wrong
