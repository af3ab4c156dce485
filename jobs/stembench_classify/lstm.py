"""An LSTM over word vectors."""

import keras

from stembench_classify import neural
from stembench_classify.problem import Problem, Trained
from stembench_classify.spec import LstmSettings


def train(problem: Problem, settings: LstmSettings) -> Trained:
    def reader(dimensions: int) -> keras.Layer:
        return keras.layers.LSTM(settings.units, return_sequences=settings.pooling == "max")

    return neural.train(problem, settings, reader)
