"""What this job offers."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import Field

from stembench.specs import Embedding, Settings, Stage


class Word2VecSettings(Settings):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "thesis": {"dimensions": 300, "window": 5, "epochs": 5, "sample": 1e-3}
    }

    dimensions: int = Field(default=100, ge=1, le=4096)
    window: int = Field(default=5, ge=1, le=1000)
    min_count: int = Field(default=5, ge=1)
    epochs: int | None = Field(default=None, ge=1)  # None gives a smaller corpus more passes
    negative: int = Field(default=5, ge=1)
    sample: float = Field(default=1e-3, ge=0, lt=1)
    learning_rate: float = Field(default=0.025, gt=0, le=1)


class FastTextSettings(Word2VecSettings):
    shortest_ngram: int = Field(default=3, ge=1, le=4)
    longest_ngram: int = Field(default=6, ge=4, le=12)


SPECS = (
    Stage("embed", "stembench_embed.embed:embed"),
    *(
        Embedding(
            name,
            f"stembench_embed.word2vec:{name}",
            version=2,
            libraries=("numba",),
            section="word2vec",
            settings=Word2VecSettings,
        )
        for name in ("cbow", "skipgram")
    ),
    Embedding(
        "fasttext",
        "stembench_embed.fasttext:fasttext",
        libraries=("gensim",),
        section="fasttext",
        settings=FastTextSettings,
    ),
    Embedding(
        "random", "stembench_embed.untrained:random", section="word2vec", settings=Word2VecSettings
    ),
    Embedding("pretrained", "stembench_embed.pretrained:mapped"),
)
