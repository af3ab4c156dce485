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
    read = _multi_label if labels.ndim == 2 else _single_label
    truth, runs = read(labels, {name: np.asarray(one, object) for name, one in predictions.items()})
    methods = {name: Runs.of(truth, one, metric, random=len(one) > 1) for name, one in runs.items()}
    pairs = judge(methods, combinations(methods, 2), margin)
    return pd.DataFrame([pair.as_row() for pair in pairs]).astype(dict.fromkeys(NUMBERS, float))


def _single_label(labels: Array, given: dict[str, Array]) -> tuple[Array, dict[str, Array]]:
    if labels.ndim != 1 or len(labels) < 2 or pd.isna(labels).any():
        raise BadInput("y_true must have one label for each test row, and two rows or more.")
    truth, classes = pd.factorize(labels)
    return truth, {
        name: _coded(name, np.atleast_2d(runs), classes, len(truth)) for name, runs in given.items()
    }


def _multi_label(labels: Array, given: dict[str, Array]) -> tuple[Array, dict[str, Array]]:
    if min(labels.shape) < 2 or not _is_binary(labels) or not labels.any():
        raise BadInput(
            "y_true must have one label for each test row, or be rows by labels (two or more of "
            "each) of 0 and 1, with some 1."
        )
    for name, runs in given.items():
        if runs.shape[-2:] != labels.shape or runs.ndim > 3 or not runs.size:
            shape = "{} rows by {} labels".format(*labels.shape)
            raise BadInput(f"{name}: predictions must be seeds by {shape}, not {runs.shape}.")
        if not _is_binary(runs):
            raise BadInput(f"{name}: predictions must be 0 or 1, not probabilities.")
    return labels.astype(bool), {
        name: runs.astype(bool).reshape(-1, *labels.shape) for name, runs in given.items()
    }


def _is_binary(values: Array) -> bool:
    return not pd.isna(values).any() and bool(((values == 0) | (values == 1)).all())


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
