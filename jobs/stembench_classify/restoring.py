"""Restores a network, without the notices that TensorFlow prints as it starts."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from stembench.workspace import Array
from stembench_classify.problem import Restored, load_json
from stembench_classify.sequences import Encoder
from stembench_classify.spec import NetworkSettings

STDERR = 2


def restore(stem: Path, settings: NetworkSettings) -> Restored:
    with _quiet():
        import keras

        from stembench_classify.network import scorer

        model = keras.saving.load_model(f"{stem}.keras", compile=False, safe_mode=True)
        binary = load_json(f"{stem}-network.json")["binary"]
        score_ids = scorer(model, Encoder.load(stem, settings), binary)

    def score(texts: list[list[str]]) -> Array:
        ids: dict[str, int] = {}
        indexed = [np.array([ids.setdefault(w, len(ids)) for w in text], int) for text in texts]
        return score_ids(indexed, list(ids))

    return score


@contextmanager
def _quiet() -> Iterator[None]:
    """Some notices come from C++ before a log level is read, so only the descriptor stops them."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    sys.stderr.flush()
    original = os.dup(STDERR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), STDERR)
        yield
    finally:
        sys.stderr.flush()
        os.dup2(original, STDERR)
        os.close(original)
