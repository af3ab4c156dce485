"""NB-SVM (Wang and Manning, 2012): a linear SVM on n-grams weighted by naive Bayes."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from stembench.workspace import Array
from stembench_classify.linear import tune
from stembench_classify.problem import Problem, Trained
from stembench_classify.spec import NbsvmSettings


def train(problem: Problem, settings: NbsvmSettings) -> Trained:
    def ratios(rows: csr_matrix, members: Array) -> Array:
        inside, outside = (
            settings.smoothing + side @ rows for side in (members * 1.0, ~members * 1.0)
        )
        return np.asarray(np.log(inside / inside.sum()) - np.log(outside / outside.sum()))

    svm = LinearSVC(C=settings.c, random_state=0)
    return tune(problem, [svm], ngrams=settings.ngrams, fewest_texts=1, ratios=ratios)
