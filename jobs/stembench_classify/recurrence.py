"""The LSTM's loop over time, for one core. It gives what Keras's layer gives.

TensorFlow's own loop spends most of its time between small operations, and multiplies every token
by the input weights. Here each distinct word of a batch is multiplied once, and the rest is done in
place. Arrays are time by texts by units.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from stembench.workspace import Array
from stembench_classify import gates


def read(
    vectors_of: Callable[[tf.Tensor], tf.Tensor], lstm: keras.Layer, rows: tf.Tensor, learning: bool
) -> tf.Tensor:
    """`lstm(vectors_of(rows))`. If learning, take its gradient before any LSTM reads again."""
    cell, units = lstm.cell, lstm.units
    forward = partial(_LOOP.forward, every_state=lstm.return_sequences, learning=learning)
    rows = tf.transpose(rows)
    words, places = tf.unique(tf.reshape(rows, [-1]))

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def recur(inputs: tf.Tensor, weights: tf.Tensor) -> tuple[tf.Tensor, Any]:
        def gradient(above: tf.Tensor) -> Any:
            return tf.numpy_function(_LOOP.backward, [above], [tf.float32] * 2)

        by_time = tf.reshape(places, tf.shape(rows))
        return tf.numpy_function(forward, [inputs, weights, by_time], tf.float32), gradient

    inputs = tf.nn.bias_add(vectors_of(words) @ cell.kernel, cell.bias)
    states = recur(inputs, tf.convert_to_tensor(cell.recurrent_kernel))
    if lstm.return_sequences:
        return tf.transpose(tf.ensure_shape(states, [None, None, units]), [1, 0, 2])
    return tf.ensure_shape(states, [None, units])


class _Loop:
    memory = np.empty(0, np.float32)  # kept, as fresh pages cost as much as the sums

    def forward(
        self, inputs: Array, weights: Array, words: Array, every_state: bool, learning: bool
    ) -> Array:
        (steps, texts), units = words.shape, len(weights)
        slots = steps + 1 if learning else 2  # only a gradient needs the earlier steps
        size = slots * texts * units
        if self.memory.size < 6 * size:
            self.memory = np.empty(6 * size, np.float32)
        self.gates = self.memory[: 4 * size].reshape(slots, texts, 4 * units)
        self.cells, self.states = self.memory[4 * size : 6 * size].reshape(2, slots, texts, units)
        self.cells[0] = self.states[0] = 0
        self.weights, self.words, self.distinct = weights.copy(), words.copy(), len(inputs)
        self.every_state = every_state

        given = np.empty((steps if every_state else 1, texts, units), np.float32)
        for step, own in enumerate(self.words):
            old, new = step % slots, (step + 1) % slots
            sums = np.matmul(self.states[old], weights, out=self.gates[old])
            gates.forward(sums, inputs, own, self.cells[old], self.cells[new], self.states[new])
            given[step % len(given)] = self.states[new]
        return given if every_state else given[0]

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


_LOOP = _Loop()  # one for the process, as TensorFlow never frees what a custom gradient refers to
