import gc
import tracemalloc
from types import SimpleNamespace

import keras
import numpy as np
import pytest
import tensorflow as tf

from stembench_classify import gates, network, neural, recurrence
from stembench_classify.spec import LstmSettings


@pytest.mark.parametrize("every_state", [True, False])
def test_the_fast_loop_gives_the_outputs_and_gradients_of_keras(every_state):
    keras.utils.set_random_seed(0)
    random = np.random.default_rng(0)
    embedding = keras.layers.Embedding(9, 5, embeddings_initializer="he_normal")
    lstm = keras.layers.LSTM(4, return_sequences=every_state, bias_initializer="normal")
    lstm(embedding(np.zeros((1, 1), int)))
    weights = embedding.weights + lstm.weights

    def results(read, rows, mix):
        with tf.GradientTape() as tape:
            states = read(rows)
            loss = tf.reduce_sum(tf.sin(3 * states) * mix)
        return [states, *map(tf.convert_to_tensor, tape.gradient(loss, weights))]

    fast = tf.function(
        lambda rows, mix: results(
            lambda rows: recurrence.read(embedding, lstm, rows, True), rows, mix
        ),
        input_signature=[tf.TensorSpec((None, None), tf.int32), tf.TensorSpec(None)],
        autograph=False,
    )
    for shape in [(3, 7), (5, 12), (1, 1), (2, 4)]:  # its memory grows, and is used again
        rows = random.integers(9, size=shape, dtype=np.int32)
        mix = random.normal(size=(*shape[: 1 + every_state], 4)).astype(np.float32)
        expected = results(lambda rows: lstm(embedding(rows)), rows, mix)
        for ours, theirs in zip(fast(rows, mix), expected, strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-5, rtol=1e-4)
        scored = recurrence.read(embedding, lstm, rows, learning=False)
        np.testing.assert_allclose(scored, expected[0], atol=1e-5)


def test_models_trained_one_after_another_leave_no_memory_behind():
    def train():
        embedding, lstm = keras.layers.Embedding(2, 2), keras.layers.LSTM(16)
        lstm(embedding(np.zeros((1, 1), int)))
        tf.function(lambda rows: recurrence.read(embedding, lstm, rows, True), autograph=False)(
            np.zeros((100, 500), np.int32)  # 19 MB of gates and states
        )

    train()
    tracemalloc.start()
    train()
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 5e6


def test_the_compiled_tanh_is_as_good_as_a_float():
    values = np.float32([*np.linspace(-12, 12, 5001), 1e-20, -1e30, np.inf, np.nan])
    np.testing.assert_allclose(list(map(gates.tanh, values)), np.tanh(values), rtol=1e-6)


def test_training_ends_at_the_weights_that_keras_s_fit_ends_at():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(9, 5)).astype(np.float32)
    rows, labels = (
        random.integers(top, size=(40, n), dtype=np.int32) for top, n in [(9, 7), (2, 1)]
    )
    problem = SimpleNamespace(binary=True, multi_label=False, threads=1)
    ours, theirs = (
        network.build(matrix, problem, lambda _: keras.layers.LSTM(4), False) for _ in range(2)
    )
    theirs.set_weights(start := ours.get_weights())

    step = neural._step(ours, problem, LstmSettings(**LstmSettings.presets["thesis"]), 30)
    for batch in np.split(np.tile(np.arange(40), 6), 30):
        step(rows[batch], labels[batch], np.ones((8, 1), np.float32))
    theirs.compile("adam", "binary_crossentropy")
    theirs.fit(rows, labels, batch_size=8, epochs=6, shuffle=False, verbose=0)

    assert abs(theirs.get_weights()[1] - start[1]).max() > 0.01
    for own, right in zip(ours.get_weights(), theirs.get_weights(), strict=True):
        np.testing.assert_allclose(own, right, atol=1e-4)
