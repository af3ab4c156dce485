"""word2vec's inner loop, compiled. A test holds its updates to gensim's.

gensim calls BLAS three times for each row that it touches, and waits for each row to come from
memory. Here the rows' width is known to the compiler, three rows are read in one pass, and the
next example's rows are fetched meanwhile. So a negative sample that is drawn twice for one example
is scored twice before it moves, where gensim moves it in between.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import float32, njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from stembench.workspace import Array
from stembench_embed.corpus import RARE
from stembench_embed.odds import Odds

LINE = 16  # floats in a line of the processor's cache
SURE = 6  # as in every word2vec, a score beyond this teaches nothing

compiled = njit(fastmath=True, nogil=True, error_model="numpy", forceinline=True)


def zeros(rows: int, dimensions: int) -> Array:
    """Each row fills whole cache lines. The columns added for that stay zero."""
    width = dimensions + -dimensions % LINE
    values = np.zeros(rows * width + LINE, np.float32)
    start = -values.ctypes.data // values.itemsize % LINE
    return values[start : start + rows * width].reshape(rows, width)


@compiled
def negative_sample(own: Array, alias: Array) -> Any:
    chance = np.random.random() * len(own)
    word = np.uint32(chance)
    other = alias[word]
    return word if chance - word < own[word] else other


@intrinsic
def _prefetch(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start to load a cache line, and do not wait for it. Numba has no word for LLVM's hint."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(matrix)(context, builder, arguments[0])
        address = cgutils.get_item_pointer(context, builder, matrix, array, arguments[1:])
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read_data_soon = map(cgutils.int32_t, (0, 3, 1))
        builder.call(hint, [address, *to_read_data_soon])

    return types.void(matrix, types.intp, types.intp), emit


@compiled
def _slope(score: Any, is_right: bool, counts: bool) -> Any:
    if abs(score) >= SURE or not counts:
        return float32(0)
    return float32(is_right) - float32(1) / (float32(1) + np.exp(-score))


@cache
def descent(width: int, negative: int, skipgram: bool) -> Callable[..., int]:
    """A function that trains on a batch of texts, and returns how many of its tokens it kept."""
    targets = negative + 1  # the word itself comes first
    padded = targets + -targets % 3

    @compiled
    def predict(
        context: Array,
        outputs: Array,
        rows: Array,
        coming: Array,
        rate: Any,
        slopes: Array,
        error: Array,
    ) -> None:
        """Move the targets' `rows`, and leave in `error` how the context should move."""
        for k in range(0, padded, 3):
            a, b, c = rows[k], rows[k + 1], rows[k + 2]
            x = y = z = float32(0)
            for d in range(width):
                x += context[d] * outputs[a, d]
                y += context[d] * outputs[b, d]
                z += context[d] * outputs[c, d]
            slopes[k], slopes[k + 1], slopes[k + 2] = x, y, z
        for k in range(padded):
            counts = k == 0 or (k < targets and rows[k] != rows[0])
            slopes[k] = rate * _slope(slopes[k], k == 0, counts)
        for d in range(width):
            error[d] = 0
        for k in range(0, padded, 3):
            a, b, c = rows[k], rows[k + 1], rows[k + 2]
            x, y, z = slopes[k], slopes[k + 1], slopes[k + 2]
            for d in range(width):
                error[d] += x * outputs[a, d] + y * outputs[b, d] + z * outputs[c, d]
        for k in range(targets):
            a, x = rows[k], slopes[k]
            for d in range(0, width, LINE):
                _prefetch(outputs, coming[k], d)
            for d in range(width):
                outputs[a, d] += x * context[d]

    @compiled
    def train(
        inputs: Array,
        outputs: Array,
        odds: Odds,
        window: int,
        tokens: Array,
        lengths: Array,
        rate: Any,
        seed: int,
        scratch: Array,
    ) -> int:
        np.random.seed(seed)
        (kept, own, alias), context, error = odds, scratch[0], scratch[1]
        rows, coming = np.zeros(padded, np.uint32), np.zeros(padded, np.uint32)
        slopes, text = np.zeros(padded, np.float32), np.zeros(len(tokens), np.uint32)
        for k in range(1, targets):
            coming[k] = negative_sample(own, alias)
        start = trained = 0
        for length in lengths:
            size = 0
            for word in tokens[start : start + length]:
                if word != RARE and np.random.random() < kept[word]:
                    text[size], size = word, size + 1
            start, trained = start + length, trained + size

            for place in range(size if size > 1 else 0):
                reach = 1 + int(np.random.random() * window)
                first, end = max(0, place - reach), min(size, place + reach + 1)
                rows[0], around = text[place], end - first - 1
                for d in range(0, width, LINE):
                    _prefetch(inputs, text[min(size - 1, place + window + 1)], d)
                    _prefetch(outputs, text[min(size - 1, place + 1)], d)
                # Skip-gram predicts the word from each neighbour, and CBOW from their mean.
                group = 1 if skipgram else around
                for begin in range(first, first + around, group):
                    share = float32(1 / group)
                    for d in range(width):
                        context[d] = 0
                    for other in range(begin, begin + group):
                        row = text[other + (other >= place)]
                        for d in range(width):
                            context[d] += share * inputs[row, d]
                    for k in range(1, targets):
                        rows[k], coming[k] = coming[k], negative_sample(own, alias)
                    predict(context, outputs, rows, coming, rate, slopes, error)
                    for other in range(begin, begin + group):
                        row = text[other + (other >= place)]
                        for d in range(width):
                            inputs[row, d] += error[d]
        return trained

    return train
