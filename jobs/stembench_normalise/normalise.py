"""The normalise stage: applies a method to each distinct word, then renumbers the tokens."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np

from stembench import specs, tokens
from stembench.errors import BadInput
from stembench.workspace import Facts, Workspace, save_json
from stembench_normalise.tokeniser import lower, tokeniser


def unchanged(language: str) -> Callable[[str], str]:
    return str


def word_function(method: str, language: str) -> Callable[[str], str]:
    function: Callable[[str], str] = specs.find(specs.Method, method).load()(language)

    def keeping_case(word: str) -> str:
        """Some stemmers fold case and some skip capitals, and neither is the method's merit."""
        if not word[0].isalpha():
            return word
        plain = lower(word, language)
        form = function(plain)
        if plain == word:
            return form
        if form == plain:
            return word
        capitals = [letter.isupper() for letter in word.ljust(len(form), word[-1])]
        return "".join(
            (own if lower(own, language) == new else new.upper()) if capital else new
            for new, own, capital in zip(form, word.ljust(len(form)), capitals, strict=False)
        )

    return keeping_case


def normalise(workspace: Workspace) -> Facts:
    prepared = workspace.input("prepared")
    normal_form = word_function(workspace.settings["method"], workspace.settings["language"])
    words: dict[str, int] = {}
    new_ids = np.array(
        [words.setdefault(normal_form(word), len(words)) for word in prepared.json("words.json")],
        np.uint32,
    )
    counts = np.zeros(len(words), np.int64)
    with tokens.ArrayWriter(workspace.out / "ids.npy", np.uint32) as ids:
        for piece in tokens.pieces(prepared.path("ids.npy")):
            renumbered = new_ids[piece]
            ids.append(renumbered)
            counts += np.bincount(renumbered, minlength=len(words))
    save_json(workspace.out / "words.json", list(words))
    for name in ("lengths.npy", "fingerprints.npy"):
        shutil.copyfile(prepared.path(name), workspace.out / name)
    return {"tokens": ids.length, "words": len(words), "words_seen_once": int((counts == 1).sum())}


def normalise_lines(
    lines: Iterable[bytes], method: str, language: str, cleaning: dict[str, Any]
) -> Iterator[str]:
    tokenise = tokeniser(**cleaning)
    normal_form = cache(word_function(method, language))
    for number, line in enumerate(lines, 1):
        try:
            yield " ".join(map(normal_form, tokenise(line.decode())))
        except UnicodeDecodeError:
            raise BadInput(f"line {number} of the input is not UTF-8. Convert it.") from None
