"""scikit-learn's classic text classifiers, on TF-IDF. A tie goes to a grid's earlier value."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from stembench.workspace import Array
from stembench_classify.linear import tune
from stembench_classify.problem import Problem, Trained
from stembench_classify.spec import MarginSettings, NaiveBayesSettings


class LinearNB(MultinomialNB):  # type: ignore[misc]
    """Naive Bayes for two classes, whose log odds are linear."""

    @property
    def coef_(self) -> Array:
        return np.asarray(np.diff(self.feature_log_prob_, axis=0))

    @property
    def intercept_(self) -> Array:
        # Class weights make the priors equal: rounding error must not give an empty text labels.
        return np.asarray(np.diff(self.class_log_prior_)).round(9)


def naive_bayes(problem: Problem, settings: NaiveBayesSettings) -> Trained:
    grid = [settings.smoothing] if settings.smoothing else [0.1, 0.3, 0.03, 1.0, 0.01]
    models = [LinearNB(alpha=smoothing) for smoothing in grid]
    return tune(
        problem, models, chosen=lambda one: {"smoothing": one.alpha}, ngrams=settings.ngrams
    )


def logistic(problem: Problem, settings: MarginSettings) -> Trained:
    grid = [settings.c] if settings.c else [10.0, 100.0, 1.0]
    # With far more features than rows, the dual problem is the quicker one.
    models = [LogisticRegression(C=c, solver="liblinear", dual=True, max_iter=1000) for c in grid]
    return tune(problem, models, chosen=lambda one: {"c": one.C}, ngrams=settings.ngrams)


def svm(problem: Problem, settings: MarginSettings) -> Trained:
    grid = [settings.c] if settings.c else [1.0, 0.3, 3.0, 0.1]
    models = [LinearSVC(C=c) for c in grid]
    return tune(problem, models, chosen=lambda one: {"c": one.C}, ngrams=settings.ngrams)
