"""The names that people give to the sides of a split."""

import re

from stembench.folds import Role

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), Role.TRAIN),
    **dict.fromkeys(("validation", "valid", "val", "dev", "development", "eval"), Role.VALIDATION),
    **dict.fromkeys(("test", "testing"), Role.TEST),
}
SPLIT_COLUMN = "(split)"  # added to the rows of a file that keeps each side under its own key


def words_of(name: str) -> list[str]:
    return re.findall(r"[^/._\s-]+", name)


def side_of(name: str) -> str:
    """The side that a key or a path names, as `train_text.txt` does; or ""."""
    return next((word for word in reversed(words_of(name.casefold())) if word in SPLIT_NAMES), "")
