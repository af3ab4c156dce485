"""The LSTM's loop over time, for one core. It gives what Keras's layer gives.

TensorFlow's own loop spends most of its time between small operations, and multiplies every token
by the input weights. Here each distinct word of a batch is multiplied once, and the rest is done in
place. Arrays are time by texts by units.
"""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from stembench.workspace import Array
from stembench_classify import gates


def read(
    vectors_of: Callable[[tf.Tensor], tf.Tensor], lstm: keras.Layer, rows: tf.Tensor
) -> tf.Tensor:
    """`lstm(vectors_of(rows))`. Its gradient must be taken before it is called again."""
    cell, units, loop = lstm.cell, lstm.units, _Loop(lstm.return_sequences)
    rows = tf.transpose(rows)
    words, places = tf.unique(tf.reshape(rows, [-1]))

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def recur(inputs: tf.Tensor, weights: tf.Tensor) -> tuple[tf.Tensor, Any]:
        def gradient(above: tf.Tensor) -> Any:
            return tf.numpy_function(loop.backward, [above], [tf.float32] * 2)

        by_time = tf.reshape(places, tf.shape(rows))
        return tf.numpy_function(loop.forward, [inputs, weights, by_time], tf.float32), gradient

    inputs = tf.nn.bias_add(vectors_of(words) @ cell.kernel, cell.bias)
    states = recur(inputs, tf.convert_to_tensor(cell.recurrent_kernel))
    if lstm.return_sequences:
        return tf.transpose(tf.ensure_shape(states, [None, None, units]), [1, 0, 2])
    return tf.ensure_shape(states, [None, units])


class _Loop:
    def __init__(self, every_state: bool) -> None:
        self.every_state = every_state
        self.memory = np.empty(0, np.float32)  # kept, as fresh pages cost as much as the sums

    def forward(self, inputs: Array, weights: Array, words: Array) -> Array:
        (steps, texts), units = words.shape, len(weights)
        size = (steps + 1) * texts * units
        if self.memory.size < 6 * size:
            self.memory = np.empty(6 * size, np.float32)
        self.gates = self.memory[: 4 * size].reshape(steps + 1, texts, 4 * units)
        self.cells, self.states = self.memory[4 * size : 6 * size].reshape(2, -1, texts, units)
        self.cells[0] = self.states[0] = 0
        self.weights, self.words, self.distinct = weights.copy(), words.copy(), len(inputs)

        for step, own in enumerate(self.words):
            sums = np.matmul(self.states[step], weights, out=self.gates[step])
            gates.forward(sums, inputs, own, *self.cells[step : step + 2], self.states[step + 1])
        return np.array(self.states[1:] if self.every_state else self.states[-1])

    def backward(self, above: Array) -> tuple[Array, Array]:
        """The gradients of the distinct words' inputs, and of the weights."""
        of_cell, of_sums = np.zeros_like(self.cells[0]), np.empty_like(self.gates[0])
        of_state = np.zeros_like(of_cell) if self.every_state else above.copy()
        of_inputs = np.zeros((self.distinct, of_sums.shape[1]), np.float32)
        of_weights, back = np.zeros_like(self.weights), self.weights.T.copy()
        for step in reversed(range(len(self.words))):
            if self.every_state:
                of_state += above[step]
            seen = self.gates[step], self.words[step], *self.cells[step : step + 2]
            gates.backward(*seen, of_state, of_cell, of_sums, of_inputs)
            of_weights += self.states[step].T @ of_sums
            np.matmul(of_sums, back, out=of_state)
        return of_inputs, of_weights
