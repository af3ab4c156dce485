"""Find out, with evidence, which text normalisation suits your data."""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from stembench.errors import BadInput, StembenchError

if TYPE_CHECKING:
    from stembench.api import compare, run
    from stembench.results import Results

__all__ = ["BadInput", "Results", "StembenchError", "__version__", "compare", "run"]
__version__ = version("stembench")

# Loaded on first use, so that the command line starts quickly.
_HOMES = {"run": "stembench.api", "compare": "stembench.api", "Results": "stembench.results"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'stembench' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
