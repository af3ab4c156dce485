"""The normalise stage: applies a method to prepared tokens."""

import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import lru_cache
from itertools import compress, count, repeat
from pathlib import Path
from typing import Any

import numpy as np

from stembench import specs, tokens
from stembench.folds import Role
from stembench.methods import steps_of
from stembench.tokens import ArrayWriter
from stembench.workspace import Facts, Output, Workspace, in_fold, save_json
from stembench_normalise.method import Method, Text
from stembench_normalise.slim_nltk import import_nltk

Place = Callable[[str], Path]


def normalise(workspace: Workspace) -> Facts:
    prepared, settings = workspace.input("prepared"), workspace.settings
    method = _method(settings["method"], settings["language"], settings.get("cleaning", {}))
    shutil.copyfile(prepared.path("fingerprints.npy"), workspace.out / "fingerprints.npy")
    if not method.learns:
        return _apply(method, prepared, workspace.out.joinpath)

    # Each fold has other training rows, and so other tokens.
    dataset, facts = workspace.input("learn_from"), []
    for fold, roles in enumerate(dataset.array("folds.npy")):

        def place(name: str, fold: int = fold) -> Path:
            return workspace.out / in_fold(name, fold)

        method.learn(list(compress(_texts(method, dataset), roles != Role.TEST)))
        save_json(place("learnt.json"), method.learnt)
        facts.append(_text_by_text(method, prepared, place))
    return facts[0] | {"sets": len(facts)}


def _method(name: str, language: str, cleaning: dict[str, Any]) -> Method:
    if any(step.is_plug_in for step in specs.every(specs.Step).values()):
        return Method(name, language, cleaning)  # its step may hold state, or need all of NLTK
    if any("nltk" in step.libraries for step in steps_of(name)):
        import_nltk()
    return _kept(name, language, **cleaning)


@lru_cache(maxsize=1)
def _kept(name: str, language: str, /, **cleaning: Any) -> Method:
    """Kept for the next task, as it remembers each word's form, and files share most words."""
    return Method(name, language, cleaning)


def _apply(method: Method, prepared: Output, place: Place) -> Facts:
    if method.works_on_words:
        forms = method.forms(prepared.json("words.json"))
        if all(len(form) == 1 for form in forms):
            return _renumber([form for [form] in forms], prepared, place)
    return _text_by_text(method, prepared, place)


def _renumber(forms: list[str], prepared: Output, place: Place) -> Facts:
    """If each word becomes one word, only the vocabulary needs work."""
    words: dict[str, int] = defaultdict(count().__next__)
    new_ids = np.array([words[form] for form in forms], np.uint32)
    with ArrayWriter(place("ids.npy"), np.uint32) as ids:
        for piece in tokens.pieces(prepared.path("ids.npy")):
            ids.append(new_ids[piece])
    shutil.copyfile(prepared.path("lengths.npy"), place("lengths.npy"))
    return _finish(list(words), place)


def _text_by_text(method: Method, prepared: Output, place: Place) -> Facts:
    words: dict[str, int] = defaultdict(count().__next__)
    is_dataset = prepared.has("folds.npy")  # only its texts meet a length cap
    with ExitStack() as files:
        ids, lengths, *trace = (
            files.enter_context(ArrayWriter(place(f"{name}.npy"), np.uint32))
            for name in ["ids", "lengths", *["from_end"] * is_dataset]
        )
        for text in _texts(method, prepared):
            if is_dataset:
                new, from_end = method.traced(text)
                trace[0].append(from_end)
            else:
                new = method(text)
            ids.append(list(map(words.__getitem__, new)))
            lengths.append(len(new))
    return _finish(list(words), place)


def _finish(words: list[str], place: Place) -> Facts:
    save_json(place("words.json"), words)
    counts = np.zeros(len(words), np.int64)
    for piece in tokens.pieces(place("ids.npy")):
        counts += np.bincount(piece, minlength=len(words))
    once = int((counts == 1).sum())
    return {"tokens": int(counts.sum()), "words": len(words), "words_seen_once": once}


def _texts(method: Method, prepared: Output) -> Iterator[Text]:
    words = np.array(prepared.json("words.json"), dtype=object)
    raw = _raw_texts(prepared) if method.rewrites else repeat("")
    for text, ids in zip(raw, tokens.texts(prepared), strict=False):
        yield Text(text, words[ids].tolist())


def _raw_texts(prepared: Output) -> Iterable[str]:
    if prepared.has("texts.json"):
        yield from prepared.json("texts.json")
    else:
        with prepared.path("texts.jsonl").open("rb") as lines:
            yield from map(json.loads, lines)
