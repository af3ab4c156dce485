"""The embed stage: vectors from a corpus, or from each fold's training rows."""

import numpy as np

from stembench import specs
from stembench.folds import Role, tested_rows
from stembench.workspace import Facts, Workspace, part_of, save_json
from stembench_embed.corpus import Corpus, Part


def embed(workspace: Workspace) -> Facts:
    spec = specs.find(specs.Embedding, workspace.settings["embedding"])
    settings = spec.settings.model_validate(workspace.settings["model"])
    shared = "corpus" in workspace.task.needs
    corpora = [_without_test_texts(workspace)] if shared else _training_rows(workspace)

    sets = []
    for number, corpus in enumerate(corpora):
        words, vectors, facts = spec.load()(
            corpus,
            settings,
            seed=workspace.settings["seed"],
            threads=workspace.settings["threads"],
            progress=part_of(workspace.progress, number, len(corpora)),
        )
        save_json(workspace.out / f"words-{number}.json", words)
        np.save(workspace.out / f"vectors-{number}.npy", vectors)
        sets.append({"words": len(words), **facts})
    skipped = sum(int((~part.used).sum()) for part in corpora[0].parts) if shared else 0
    return {"sets": sets, "test_texts_skipped": skipped}


def _without_test_texts(workspace: Workspace) -> Corpus:
    test_texts = np.concatenate(
        [
            dataset.array("fingerprints.npy")[tested_rows(dataset.array("folds.npy"))]
            for dataset in workspace.inputs("held_out")
        ]
    )
    return Corpus(
        [
            Part(part, ~np.isin(part.array("fingerprints.npy"), test_texts))
            for part in workspace.inputs("corpus")
        ]
    )


def _training_rows(workspace: Workspace) -> list[Corpus]:
    tokens = workspace.input("tokens")
    folds = workspace.input("dataset").array("folds.npy")
    return [Corpus([Part(tokens, fold != Role.TEST)]) for fold in folds]
