"""What an embedding gives."""

from typing import NamedTuple

from stembench.workspace import Array, Facts


class Vectors(NamedTuple):
    words: list[str]
    values: Array
    facts: Facts
    ngrams: tuple[list[str], Array] | None = None  # from which any other word gets a vector
