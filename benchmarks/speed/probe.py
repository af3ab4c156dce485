"""Judges vectors by a classifier with no luck of its own: a linear one, on a text's mean vector."""

from typing import Any

import numpy as np

from stembench import tokens
from stembench.workspace import Output


def accuracy(dataset: Output, tables: list[dict[str, Any]]) -> float:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import cross_val_score

    words, labels, scores = dataset.json("words.json"), dataset.array("labels.npy"), []
    for table in tables:
        unknown = np.zeros_like(next(iter(table.values())))
        matrix = np.array([table.get(word, unknown) for word in words])
        means = [matrix[text].mean(axis=0) for text in tokens.texts(dataset)]
        scores.append(cross_val_score(LinearDiscriminantAnalysis(), np.array(means), labels))
    return float(np.mean(scores))
