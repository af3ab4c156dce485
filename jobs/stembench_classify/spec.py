"""What this job offers."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import Field, PositiveInt

from stembench.specs import Classifier, Service, Settings, Stage


class NetworkSettings(Settings):
    epochs: int | None = Field(default=None, ge=1)  # None gives a smaller dataset more passes
    batch_size: int = Field(default=64, ge=1)
    learning_rate: float = Field(default=0.004, gt=0, le=1)
    decay: bool = True
    max_tokens: int = Field(default=400, ge=1, le=100_000)
    max_words: int | None = Field(default=None, ge=1)
    standardise: bool = True
    train_vectors: bool = False
    keep_best_epoch: bool = True

    @property
    def width(self) -> int | None:
        """The length that every text is padded to, if the padding changes its score."""
        return None


class LstmSettings(NetworkSettings):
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
    pooling: Literal["max", "last"] = "max"

    @property
    def width(self) -> int | None:
        return self.max_tokens if self.pooling == "last" else None


class CnnSettings(NetworkSettings):
    filters: int = Field(default=128, ge=1, le=4096)
    widths: list[PositiveInt] = Field(default=[1, 2, 3], min_length=1)
    dropout: float = Field(default=0.0, ge=0, lt=1)
    learning_rate: float = Field(default=0.002, gt=0, le=1)


class NbsvmSettings(Settings):
    ngrams: Literal[1, 2] = 2
    smoothing: float = Field(default=1.0, gt=0)
    c: float = Field(default=1.0, gt=0)


class LinearSettings(Settings):
    ngrams: Literal[1, 2] = 2
    smoothing: float = Field(default=2.0, gt=0)
    c: float = Field(default=0.3, gt=0)


class NaiveBayesSettings(Settings):
    ngrams: Literal[1, 2] = 2
    smoothing: float | None = Field(default=None, gt=0)  # None lets the validation rows choose


class MarginSettings(Settings):
    ngrams: Literal[1, 2] = 2
    c: float | None = Field(default=None, gt=0)  # None lets the validation rows choose


def _linear(name: str, code: str, settings: type[Settings]) -> Classifier:
    return Classifier(
        name,
        f"stembench_classify.{code}",
        libraries=("scikit-learn",),
        section=name,
        settings=settings,
    )


def _network(name: str, settings: type[Settings]) -> Classifier:
    return Classifier(
        name,
        f"stembench_classify.{name}:train",
        libraries=("keras",),
        section=name,
        settings=settings,
        restore="stembench_classify.restoring:restore",
        random=True,
        needs_vectors=True,
    )


SPECS = (
    Stage("classify", "stembench_classify.classify:classify"),
    Service("stretch", "stembench_classify.caps:stretch"),
    _linear("linear", "nb_tfidf:train", LinearSettings),
    _linear("nbsvm", "nbsvm:train", NbsvmSettings),
    _linear("naive-bayes", "tfidf:naive_bayes", NaiveBayesSettings),
    _linear("logistic", "tfidf:logistic", MarginSettings),
    _linear("svm", "tfidf:svm", MarginSettings),
    _network("lstm", LstmSettings),
    _network("cnn", CnnSettings),
)
