"""The shape that all networks share: vectors, a reader, pooling and a dense output."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from stembench.workspace import Array
from stembench_classify.problem import Problem
from stembench_classify.sequences import PADDING, Encoder, batches

SCORING_BATCH = 128

# From the vectors' dimensions, a layer that gives a state for a text or for each of its tokens.
Reader = Callable[[int], keras.Layer]


def build(
    matrix: Array, problem: Problem, reader: Reader, train_vectors: bool, dropout: float = 0
) -> keras.Model:
    rows = keras.Input((None,), dtype="int32")
    embedding = keras.layers.Embedding(
        *matrix.shape, embeddings_initializer="zeros", weights=matrix
    )
    embedding.trainable = train_vectors
    state = _pool(reader(matrix.shape[1])(embedding(rows)), rows)
    if dropout:
        state = keras.layers.Dropout(dropout)(state)
    outputs = 1 if problem.binary else problem.classes
    activation = "sigmoid" if problem.binary or problem.multi_label else "softmax"
    return keras.Model(rows, keras.layers.Dense(outputs, activation=activation)(state))


def _pool(states: Any, rows: Any) -> Any:
    if len(states.shape) == 2:
        return states
    # Padding comes last and so changes no earlier output: only the pooling needs a mask.
    real = keras.ops.expand_dims(keras.ops.not_equal(rows, PADDING), -1)
    return keras.ops.max(keras.ops.where(real, states, -1.0), axis=1)


def _states(
    vectors_of: Callable[[tf.Tensor], tf.Tensor],
    reader: keras.Layer,
    rows: tf.Tensor,
    one_core: bool,
    learning: bool,
) -> tf.Tensor:
    """An LSTM on one core has a quicker way to the same result."""
    if one_core and isinstance(reader, keras.layers.LSTM):
        from stembench_classify import recurrence  # the GPU image lacks its compiler

        return recurrence.read(vectors_of, reader, rows, learning)
    return reader(vectors_of(rows))


def for_training(model: keras.Model, one_core: bool) -> Callable[[tf.Tensor], tf.Tensor]:
    embedding, reader, dense = _parts(model)
    if isinstance(reader, keras.layers.LSTM):  # it has no dropout
        return lambda rows: dense(
            _pool(_states(embedding, reader, rows, one_core, learning=True), rows)
        )
    return lambda rows: model(rows, training=True)


def _parts(model: keras.Model) -> list[keras.Layer]:
    idle = keras.layers.InputLayer, keras.layers.Dropout
    return [layer for layer in model.layers if not isinstance(layer, idle)]


def scorer(
    model: keras.Model, encoder: Encoder, binary: bool, one_core: bool = False
) -> Callable[[list[Array], list[str]], Array]:
    """Scores texts of indexes into any list of words."""
    embedding, reader, dense = _parts(model)
    size, dimensions = embedding.input_dim, embedding.output_dim

    def forward(rows: tf.Tensor, guessed: tf.Tensor) -> tf.Tensor:
        """The model, as if its embedding went on with the vectors guessed for new words."""

        def vectors_of(some: tf.Tensor) -> tf.Tensor:
            own = embedding(tf.minimum(some, size - 1))
            new = tf.gather(tf.pad(guessed, [[1, 0], [0, 0]]), tf.maximum(some - size + 1, 0))
            return tf.where(some[..., None] < size, own, new)

        return dense(_pool(_states(vectors_of, reader, rows, one_core, learning=False), rows))

    signature = [tf.TensorSpec((None, None), tf.int32), tf.TensorSpec((None, dimensions))]
    traced = tf.function(forward, input_signature=signature, autograph=False)

    def score(texts: list[Array], words: list[str]) -> Array:
        encoded, guessed = encoder.encode(texts, words)
        odds = np.zeros((len(texts), dense.units), np.float32)
        for rows, padded in batches(encoded, SCORING_BATCH, encoder.width):
            odds[rows] = traced(padded, guessed).numpy()
        return np.hstack([1 - odds, odds]) if binary else odds

    return score
