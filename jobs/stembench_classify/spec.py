"""What this job offers."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import Field

from stembench.specs import Classifier, Settings, Stage


class LstmSettings(Settings):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "thesis": {
            "units": 128,
            "epochs": 6,
            "batch_size": 128,
            "learning_rate": 0.001,
            "decay": False,
            "max_tokens": 100,
            "max_words": 5000,
            "pooling": "last",
            "standardise": False,
            "train_vectors": False,
            "keep_best_epoch": False,
        }
    }

    units: int = Field(default=64, ge=1, le=4096)
    epochs: int | None = Field(default=None, ge=1)  # None gives a smaller dataset more passes
    batch_size: int = Field(default=64, ge=1)
    learning_rate: float = Field(default=0.004, gt=0, le=1)
    decay: bool = True
    max_tokens: int = Field(default=400, ge=1, le=100_000)
    max_words: int | None = Field(default=None, ge=1)
    pooling: Literal["max", "last"] = "max"
    standardise: bool = True
    train_vectors: bool = False
    keep_best_epoch: bool = True


class NbsvmSettings(Settings):
    ngrams: Literal[1, 2] = 2
    smoothing: float = Field(default=1.0, gt=0)
    c: float = Field(default=1.0, gt=0)


SPECS = (
    Stage("classify", "stembench_classify.classify:classify"),
    Classifier(
        "nbsvm",
        "stembench_classify.nbsvm:train",
        libraries=("scikit-learn",),
        section="nbsvm",
        settings=NbsvmSettings,
        random=False,
        needs_vectors=False,
    ),
    Classifier(
        "lstm",
        "stembench_classify.lstm:train",
        libraries=("keras",),
        section="lstm",
        settings=LstmSettings,
        random=True,
        needs_vectors=True,
    ),
)
