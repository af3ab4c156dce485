"""The classify stage: trains a classifier on each fold, and predicts that fold's test rows."""

import numpy as np

from stembench import specs, tokens
from stembench.folds import Role, tested_rows
from stembench.workspace import Array, Facts, Output, Workspace, part_of
from stembench_classify.predictions import predict
from stembench_classify.problem import Problem, Rows, Vectors
from stembench_classify.weighting import train_and_choose


def classify(workspace: Workspace) -> Facts:
    spec = specs.find(specs.Classifier, workspace.settings["classifier"])
    settings = spec.settings.model_validate(workspace.settings["model"])
    dataset, normalised = workspace.input("dataset"), workspace.input("tokens")
    embedded = workspace.input("vectors") if spec.needs_vectors else None
    texts, words = list(tokens.texts(normalised)), normalised.json("words.json")
    labels, folds = dataset.array("labels.npy"), dataset.array("folds.npy")
    scores = np.zeros((len(labels), len(dataset.facts["classes"])), np.float32)
    predictions = np.zeros(labels.shape, np.int8 if labels.ndim == 2 else np.int32)

    def rows(chosen: Array) -> Rows:
        return Rows([texts[row] for row in np.flatnonzero(chosen)], labels[chosen])

    facts = []
    for number, roles in enumerate(folds):
        problem = Problem(
            train=rows(roles == Role.TRAIN),
            validation=rows(roles == Role.VALIDATION),
            words=words,
            classes=scores.shape[1],
            vectors=_vectors(embedded, number) if embedded else None,
            seed=workspace.settings.get("seed", 0),
            threads=workspace.settings.get("threads", 1),
            needs_gpu=workspace.needs_gpu,
            progress=part_of(workspace.progress, number, len(folds)),
        )
        trained, fold_facts = train_and_choose(
            lambda problem: spec.load()(problem, settings),
            problem,
            workspace.settings.get("class_weights", False),
            workspace.settings.get("metric"),
        )
        test = roles == Role.TEST
        scores[test] = trained.score(rows(test).texts)
        predictions[test] = predict(scores[test], trained.threshold)
        if number == 0:  # the other folds' models would multiply the store's size for little use
            trained.save(workspace.out / "model")
        facts.append(fold_facts)
        workspace.device, workspace.libraries = trained.device, trained.libraries

    if not np.isfinite(scores).all():
        raise ArithmeticError("the training diverged. Lower the learning rate.")
    tested = tested_rows(folds)
    np.save(workspace.out / "scores.npy", scores[tested])
    np.save(workspace.out / "predictions.npy", predictions[tested])
    return {"folds": facts}


def _vectors(embedded: Output, fold: int) -> Vectors:
    number = fold % len(embedded.facts["sets"])  # a corpus's one set serves every fold
    return Vectors(embedded.json(f"words-{number}.json"), embedded.array(f"vectors-{number}.npy"))
