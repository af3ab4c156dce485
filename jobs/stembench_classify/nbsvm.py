"""NB-SVM (Wang and Manning, 2012): a linear SVM on n-grams weighted by naive Bayes."""

from functools import partial

from sklearn.svm import LinearSVC

from stembench_classify.linear import tune
from stembench_classify.ngrams import log_count_ratios
from stembench_classify.problem import Problem, Trained
from stembench_classify.spec import NbsvmSettings


def train(problem: Problem, settings: NbsvmSettings) -> Trained:
    return tune(
        problem,
        [LinearSVC(C=settings.c, random_state=0)],
        ngrams=settings.ngrams,
        rare_words=True,
        rare_pairs=True,
        ratios=partial(log_count_ratios, smoothing=settings.smoothing),
    )
