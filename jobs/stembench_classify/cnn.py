"""Convolutions of several widths over word vectors (Kim, 2014)."""

import keras

from stembench_classify import neural
from stembench_classify.problem import Problem, Trained
from stembench_classify.spec import CnnSettings


def train(problem: Problem, settings: CnnSettings) -> Trained:
    def reader(dimensions: int) -> keras.Layer:
        vectors = keras.Input((None, dimensions))
        # Each window ends at its token, so none reaches into the padding.
        found = [
            keras.layers.Conv1D(settings.filters, width, padding="causal", activation="relu")(
                vectors
            )
            for width in settings.widths
        ]
        return keras.Model(vectors, keras.ops.concatenate(found, axis=-1))

    return neural.train(problem, settings, reader, settings.dropout)
