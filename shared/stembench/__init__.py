"""Find out, with evidence, which text normalisation suits your data."""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from stembench.errors import BadInput, StembenchError

if TYPE_CHECKING:
    from stembench.api import compare, run
    from stembench.pipeline import Pipeline, load
    from stembench.results import Results

    Normaliser: Any

__all__ = [
    "BadInput",
    "Normaliser",
    "Pipeline",
    "Results",
    "StembenchError",
    "__version__",
    "compare",
    "load",
    "run",
]
__version__ = version("stembench")

# Loaded on first use, so that the command line starts quickly.
_HOMES = {
    "run": "stembench.api",
    "compare": "stembench.api",
    "Results": "stembench.results",
    "load": "stembench.pipeline",
    "Pipeline": "stembench.pipeline",
}


def __getattr__(name: str) -> Any:
    if name == "Normaliser":
        return import_module("stembench.specs").service("Normaliser")
    if name not in _HOMES:
        raise AttributeError(f"module 'stembench' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
