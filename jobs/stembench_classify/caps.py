"""The length cap, which keeps the same stretch of each text under every method."""

from stembench import tokens
from stembench.specs import Settings
from stembench.workspace import Array, Output
from stembench_classify.spec import NetworkSettings


def stretch(settings: Settings) -> int | None:
    """How many baseline tokens to keep. None for whole texts, and for the thesis's own two caps."""
    if isinstance(settings, NetworkSettings) and not settings.max_words:
        return settings.max_tokens
    return None


def capped_texts(normalised: Output, most: int | None) -> list[Array]:
    """What came from each text's last `most` baseline tokens, as writers tend to sum up there."""
    texts = tokens.texts(normalised)
    if most is None:
        return list(texts)
    if not normalised.has("from_end.npy"):
        return [text[-most:] for text in texts]
    places = tokens.texts(normalised, "from_end.npy")
    return [text[from_end < most] for text, from_end in zip(texts, places, strict=True)]
