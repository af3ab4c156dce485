"""The classify stage: trains a classifier on each fold, and predicts that fold's test rows.

A refit trains one model on every row instead, and predicts nothing.
"""

from collections.abc import Iterator

import numpy as np

from stembench import specs
from stembench.folds import Role, tested_rows
from stembench.workspace import Array, Facts, Output, Workspace, part_of
from stembench_classify.caps import capped_texts, stretch
from stembench_classify.predictions import predict
from stembench_classify.problem import Problem, Rows, Trained, Vectors
from stembench_classify.spec import LinearSettings
from stembench_classify.weighting import train_and_choose


def classify(workspace: Workspace) -> Facts:
    dataset = workspace.input("dataset")
    labels, folds = dataset.array("labels.npy"), dataset.array("folds.npy")
    refit = workspace.settings.get("refit", False)
    if refit:
        folds = np.where(folds[:1] == Role.TEST, Role.TRAIN, folds[:1])
    scores = np.zeros((len(labels), len(dataset.facts["classes"])), np.float32)
    predictions = np.zeros(labels.shape, np.int8 if labels.ndim == 2 else np.int32)

    facts = []
    for number, (trained, fold_facts, texts) in enumerate(_train(workspace, labels, folds)):
        # A refit has no test rows, but some scores must show that it did not diverge.
        scored = folds[number] == (Role.VALIDATION if refit else Role.TEST)
        scores[scored] = trained.score(_rows(texts, labels, scored).texts)
        predictions[scored] = predict(scores[scored], trained.threshold)
        if number == 0:  # the other folds' models would multiply the store's size for little use
            trained.save(workspace.out / "model")
        facts.append(fold_facts)
        workspace.device, workspace.libraries = trained.device, trained.libraries

    if not np.isfinite(scores).all():
        raise ArithmeticError("the training diverged. Lower the learning rate.")
    if not refit:
        tested = tested_rows(folds)
        np.save(workspace.out / "scores.npy", scores[tested])
        np.save(workspace.out / "predictions.npy", predictions[tested])
    return {"folds": facts}


def _train(
    workspace: Workspace, labels: Array, folds: Array
) -> Iterator[tuple[Trained, Facts, list[Array]]]:
    """Yield each fold's model and facts, and every row's text as that model reads it."""
    spec = specs.find(specs.Classifier, workspace.settings["classifier"])
    settings = spec.settings.model_validate(workspace.settings["model"])
    classes, normalised = workspace.input("dataset").facts["classes"], workspace.input("tokens")
    embedded = workspace.input("vectors") if spec.needs_vectors else None

    for number, roles in enumerate(folds):
        if number < normalised.facts.get("sets", 1):  # a method that learns has a set per fold
            own = normalised.of_fold(number)
            texts, words = capped_texts(own, stretch(settings)), own.json("words.json")
        problem = Problem(
            train=_rows(texts, labels, roles == Role.TRAIN),
            validation=_rows(texts, labels, roles == Role.VALIDATION),
            words=words,
            classes=len(classes),
            vectors=_vectors(embedded, number) if embedded else None,
            seed=workspace.settings.get("seed", 0),
            threads=workspace.settings.get("threads", 1),
            needs_gpu=workspace.needs_gpu,
            progress=part_of(workspace.progress, number, len(folds)),
            refit=workspace.settings.get("refit", False),
        )
        trained, facts = train_and_choose(
            lambda problem: spec.load()(problem, settings),
            problem,
            workspace.settings.get("class_weights", False),
            workspace.settings.get("metric"),
            weights_help=isinstance(settings, LinearSettings),
        )
        yield trained, facts, texts


def _rows(texts: list[Array], labels: Array, chosen: Array) -> Rows:
    return Rows([texts[row] for row in np.flatnonzero(chosen)], labels[chosen])


def _vectors(embedded: Output, fold: int) -> Vectors:
    number = fold % len(embedded.facts["sets"])  # a corpus's one set serves every fold
    ngrams = None
    if embedded.has(f"ngrams-{number}.json"):
        ngrams = Vectors(
            embedded.json(f"ngrams-{number}.json"), embedded.array(f"ngram-vectors-{number}.npy")
        )
    words, values = embedded.json(f"words-{number}.json"), embedded.array(f"vectors-{number}.npy")
    return Vectors(words, values, ngrams)
