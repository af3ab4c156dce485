"""The embed stage: vectors from a corpus, from each fold's training rows, or from a user's file."""

from collections.abc import Iterator

import numpy as np

from stembench import specs
from stembench.folds import Role, tested_rows
from stembench.workspace import Facts, Workspace, part_of, save_json
from stembench_embed.corpus import Corpus, Part
from stembench_embed.vectors import Vectors


def embed(workspace: Workspace) -> Facts:
    spec, needs = specs.find(specs.Embedding, workspace.settings["embedding"]), workspace.task.needs
    if "entries" in needs:
        vectors = spec.load()(workspace.input("entries"), workspace.input("tokens"))
        return {"sets": [_save(vectors, 0, workspace)], "test_texts_skipped": 0}

    settings = spec.settings.model_validate(workspace.settings["model"])
    corpora = list(
        _without_test_texts(workspace) if "corpus" in needs else _training_rows(workspace)
    )
    sets = []
    for number, corpus in enumerate(corpora):
        vectors = spec.load()(
            corpus,
            settings,
            seed=workspace.settings["seed"],
            threads=workspace.settings["threads"],
            progress=part_of(workspace.progress, number, len(corpora)),
        )
        sets.append(_save(vectors, number, workspace))
    skipped = sum(int((~part.used).sum()) for part in corpora[0].parts) if "corpus" in needs else 0
    return {"sets": sets, "test_texts_skipped": skipped}


def _save(vectors: Vectors, number: int, workspace: Workspace) -> Facts:
    save_json(workspace.out / f"words-{number}.json", vectors.words)
    np.save(workspace.out / f"vectors-{number}.npy", vectors.values)
    if vectors.ngrams:
        save_json(workspace.out / f"ngrams-{number}.json", vectors.ngrams[0])
        np.save(workspace.out / f"ngram-vectors-{number}.npy", vectors.ngrams[1])
    return {"words": len(vectors.words), **vectors.facts}


def _without_test_texts(workspace: Workspace) -> Iterator[Corpus]:
    """One corpus or, if the method learnt from each fold's training rows, one for each."""
    test_texts = np.concatenate(
        [
            dataset.array("fingerprints.npy")[tested_rows(dataset.array("folds.npy"))]
            for dataset in workspace.inputs("held_out")
        ]
    )
    parts = workspace.inputs("corpus")
    used = [~np.isin(part.array("fingerprints.npy"), test_texts) for part in parts]
    for fold in range(parts[0].facts.get("sets", 1)):
        yield Corpus(
            [Part(part.of_fold(fold), rows) for part, rows in zip(parts, used, strict=True)]
        )


def _training_rows(workspace: Workspace) -> Iterator[Corpus]:
    tokens = workspace.input("tokens")
    for number, fold in enumerate(workspace.input("dataset").array("folds.npy")):
        yield Corpus([Part(tokens.of_fold(number), fold != Role.TEST)])
