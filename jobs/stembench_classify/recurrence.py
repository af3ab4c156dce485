"""The LSTM's loop over time, for training on one core. It gives what Keras's layer gives.

TensorFlow's own loop spends most of its time between small operations, and multiplies every token
by the input weights. Here each distinct word of a batch is multiplied once, and NumPy does the rest
in place. Arrays are gates by time by texts by units, with Keras's order of gates.
"""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from stembench.workspace import Array

INPUT, FORGET, CANDIDATE, OUTPUT = range(4)

# sigmoid(x) is (tanh(x / 2) + 1) / 2, so one tanh serves all four gates.
_SCALE = np.array([0.5, 0.5, 1, 0.5], np.float32)[:, None, None]
_SHIFT = 1 - _SCALE


def read(embedding: keras.Layer, lstm: keras.Layer, rows: tf.Tensor) -> tf.Tensor:
    """`lstm(embedding(rows))`. Its gradient must be taken before it is called again."""
    cell, units, loop = lstm.cell, lstm.units, _Loop(lstm.return_sequences)
    rows = tf.transpose(rows)
    words, places = tf.unique(tf.reshape(rows, [-1]))

    def by_gate(weights: tf.Tensor) -> tf.Tensor:
        return tf.stack(tf.split(weights, 4, axis=1))

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def recur(inputs: tf.Tensor, weights: tf.Tensor) -> tuple[tf.Tensor, Any]:
        def gradient(above: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            *gates, of_weights = tf.numpy_function(loop.backward, [above], [tf.float32] * 5)
            sums = [tf.math.unsorted_segment_sum(one, places, tf.size(words)) for one in gates]
            return tf.stack(sums), of_weights

        by_time = tf.reshape(places, tf.shape(rows))
        return tf.numpy_function(loop.forward, [inputs, weights, by_time], tf.float32), gradient

    inputs = by_gate(embedding(words) @ cell.kernel + cell.bias)
    states = recur(inputs, by_gate(cell.recurrent_kernel))
    if lstm.return_sequences:
        return tf.transpose(tf.ensure_shape(states, [None, None, units]), [1, 0, 2])
    return tf.ensure_shape(states, [None, units])


class _Loop:
    def __init__(self, every_state: bool) -> None:
        self.every_state = every_state
        self.memory = np.empty(0, np.float32)  # kept, as fresh pages cost as much as the sums

    def forward(self, inputs: Array, weights: Array, words: Array) -> Array:
        (steps, texts), units = words.shape, weights.shape[1]
        size = 7 * (steps + 1) * texts * units
        if self.memory.size < size:
            self.memory = np.empty(size, np.float32)
        blocks = self.memory[:size].reshape(7, steps + 1, texts, units)
        self.gates, self.squashed = blocks[:4, :steps], blocks[4, :steps]
        self.cells, self.states, self.weights = blocks[5], blocks[6], weights.copy()
        self.cells[0] = self.states[0] = 0

        inputs, weights = inputs * _SCALE, weights * _SCALE
        sums, own = np.empty((2, 4, texts, units), np.float32)
        for step in range(steps):
            gates, cell = self.gates[:, step], self.cells[step + 1]
            np.matmul(self.states[step], weights, out=sums)
            sums += inputs.take(words[step], axis=1, out=own, mode="clip")
            np.tanh(sums, out=sums)
            sums *= _SCALE
            np.add(sums, _SHIFT, out=gates)
            np.multiply(gates[FORGET], self.cells[step], out=cell)
            cell += gates[INPUT] * gates[CANDIDATE]
            np.tanh(cell, out=self.squashed[step])
            np.multiply(gates[OUTPUT], self.squashed[step], out=self.states[step + 1])
        return np.array(self.states[1:] if self.every_state else self.states[-1])

    def backward(self, above: Array) -> tuple[Array, ...]:
        """The gradients of each gate's inputs, which take the gates' place, and of the weights."""
        _, steps, texts, units = self.gates.shape
        back = np.ascontiguousarray(self.weights.transpose(0, 2, 1))
        of_cell = np.zeros((texts, units), np.float32)
        of_state = np.zeros_like(of_cell) if self.every_state else above
        slopes = np.empty((4, texts, units), np.float32)
        for step in reversed(range(steps)):
            gates, squashed = self.gates[:, step], self.squashed[step]
            if self.every_state:
                of_state += above[step]
            of_cell += of_state * (gates[OUTPUT] - self.states[step + 1] * squashed)

            np.subtract(1, gates, out=slopes)
            slopes[INPUT] *= gates[CANDIDATE]
            slopes[FORGET] *= self.cells[step]
            slopes[OUTPUT] *= squashed
            slopes[CANDIDATE] *= gates[INPUT]
            slopes[:OUTPUT] *= of_cell
            slopes[OUTPUT] *= of_state
            of_cell *= gates[FORGET]
            gates[CANDIDATE] += 1  # tanh's slope is (1 - y)(1 + y), and sigmoid's (1 - y)y
            gates *= slopes
            of_state = np.matmul(gates, back, out=slopes).sum(axis=0)

        flat = [gate.reshape(-1, units) for gate in self.gates]
        earlier = self.states[:-1].reshape(-1, units).T
        return *flat, np.stack([earlier @ gate for gate in flat])
