"""The default classifier, `linear`: an SVM on TF-IDF features, each stretched by naive Bayes.

Naive Bayes ratios alone do badly on uneven classes, and IDF alone on sentiment and on many classes.
Nothing is tuned, as a choice made on a few validation rows adds noise to the gaps between methods.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from stembench.workspace import Array
from stembench_classify.linear import tune
from stembench_classify.ngrams import log_count_ratios
from stembench_classify.problem import Problem, Trained
from stembench_classify.spec import LinearSettings


@dataclass
class StretchedSVM:
    """Its kernel is the mean of two: that of the rows, and that of the rows times their ratios."""

    settings: LinearSettings

    def fit(self, rows: csr_matrix, members: Array, sample_weight: Array | None = None) -> None:
        squares = log_count_ratios(rows.sign(), members, self.settings.smoothing) ** 2
        # Rows keep their length on average, so that `c` means the same on any dataset.
        typical = (rows.power(2) @ squares).mean() or 1
        stretch = np.sqrt((1 + squares / typical) / 2)
        svm = LinearSVC(C=self.settings.c, dual=True, random_state=0)
        svm.fit(rows.multiply(stretch).tocsr(), members, sample_weight)
        # There is a weight for each class and feature, and three digits of it are plenty.
        self.coef_, self.intercept_ = (svm.coef_ * stretch).astype(np.float16), svm.intercept_


def train(problem: Problem, settings: LinearSettings) -> Trained:
    svm = StretchedSVM(settings)
    return tune(problem, [svm], ngrams=settings.ngrams, rare_words=True, pair_weight=0.7)
