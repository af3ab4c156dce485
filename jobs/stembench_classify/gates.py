"""One time step of an LSTM, less its matrix products, compiled. The gates are in Keras's order."""

from typing import Any

import numpy as np
from numba import float32, njit
from numpy.polynomial import Polynomial

from stembench.workspace import Array

compiled = njit(fastmath={"contract"}, error_model="numpy", forceinline=True)
ONE, HALF = np.float32(1), np.float32(0.5)
SATURATED = np.float32(8.5)  # tanh is 1 from here on, to a float's precision


def _lambert(depth: int) -> list[tuple[np.float32, ...]]:
    """tanh(x) / x is 1 / (1 + x² / (3 + x² / (5 + …))). Give it as two polynomials in x²."""
    above, below = Polynomial([0]), Polynomial([1])
    for odd in range(2 * depth - 1, 0, -2):
        above, below = below, odd * below + Polynomial([0, 1]) * above
    return [tuple((one.coef / one.coef[0]).astype(np.float32)[::-1]) for one in (above, below)]


ABOVE, BELOW = _lambert(13)


@compiled
def tanh(x: Any) -> Any:
    """The C library's takes one number at a time. This takes eight, and is within 1e-6."""
    x = SATURATED if x > SATURATED else x  # min() would hide a NaN, and so a divergence
    x = -SATURATED if x < -SATURATED else x
    above = below = float32(0)
    for power in range(len(ABOVE)):
        above, below = above * (x * x) + ABOVE[power], below * (x * x) + BELOW[power]
    return x * above / below


@compiled
def forward(
    gates: Array, inputs: Array, words: Array, before: Array, cells: Array, states: Array
) -> None:
    """`gates` comes with the last state's part of each sum, and is left with the gates."""
    units = cells.shape[1]
    for text, word in enumerate(words):
        for gate in range(4):
            own = gates[text, gate * units : (gate + 1) * units]
            given = inputs[word, gate * units : (gate + 1) * units]
            scale = ONE if gate == 2 else HALF  # sigmoid(x) is tanh(x / 2) / 2 + 1 / 2
            for n in range(units):
                own[n] = tanh((own[n] + given[n]) * scale) * scale + (ONE - scale)
        write, keep, new, show = _four(gates[text], units)
        for n in range(units):
            cells[text, n] = keep[n] * before[text, n] + write[n] * new[n]
        for n in range(units):
            states[text, n] = show[n] * tanh(cells[text, n])


@compiled
def backward(
    gates: Array,
    words: Array,
    before: Array,
    cells: Array,
    of_state: Array,
    of_cell: Array,
    of_sums: Array,
    of_inputs: Array,
) -> None:
    """Fill `of_sums`, add it to each word's `of_inputs`, and take `of_cell` one step back."""
    units = cells.shape[1]
    for text, word in enumerate(words):
        write, keep, new, show = _four(gates[text], units)
        of_write, of_keep, of_new, of_show = _four(of_sums[text], units)
        above, carried = of_state[text], of_cell[text]
        # The compiler makes vector code only of loops over few arrays.
        for n in range(units):
            squashed, through = tanh(cells[text, n]), above[n] * show[n]
            of_show[n] = through * squashed * (ONE - show[n])
            carried[n] += through * (ONE - squashed * squashed)
        for n in range(units):
            through = carried[n] * write[n]
            of_write[n] = through * new[n] * (ONE - write[n])
            of_new[n] = through * (ONE - new[n] * new[n])
        for n in range(units):
            carried[n] *= keep[n]
            of_keep[n] = carried[n] * before[text, n] * (ONE - keep[n])
        for n in range(4 * units):
            of_inputs[word, n] += of_sums[text, n]


@compiled
def _four(row: Array, units: int) -> tuple[Array, Array, Array, Array]:
    return row[:units], row[units : 2 * units], row[2 * units : 3 * units], row[3 * units :]
