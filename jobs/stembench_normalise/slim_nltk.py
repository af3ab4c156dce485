"""Imports NLTK without SciPy and scikit-learn, which are most of its start and serve no step.

NLTK does without them where they are absent. Only a task may call this, never a user's program.
"""

import sys
from importlib import import_module


def import_nltk() -> None:
    hidden = {"scipy", "sklearn"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None stops an import
    try:
        import_module("nltk")
    finally:
        for name in hidden:
            del sys.modules[name]
