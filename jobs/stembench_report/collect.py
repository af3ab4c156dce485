"""Gathers what the store holds for a plan into the content of results.json."""

from collections import defaultdict
from statistics import fmean, stdev
from typing import Any

import numpy as np

from stembench import __version__
from stembench.languages import language_named
from stembench.plan import Plan
from stembench.workspace import Array
from stembench_report import contrasts, metrics
from stembench_report.advice import recommend
from stembench_report.dataset import Dataset, Model, Run, load_dataset
from stembench_report.explain import explain
from stembench_report.outcomes import Outcomes
from stembench_report.stored import Json, Stored
from stembench_report.verdict import verdict

FORMAT = 1
GROUP = ("dataset", "classifier", "embedding", "method")


def collect(stored: Stored) -> Json:
    plan = stored.plan
    datasets = {name: _files(stored, key) for name, key in plan.datasets.items()}
    runs, verdicts, vocabulary = [], {}, []
    for name in plan.datasets:
        if not (dataset := load_dataset(stored, name)):
            continue
        language = plan.study["datasets"][name]["language"] or plan.study["language"]
        datasets[name] |= {**_describe(dataset), "language": language_named(language)}
        runs += [_run(stored, dataset, run) for run in dataset.runs()]
        verdicts[name] = verdict(dataset, plan.study)
        for table in verdicts[name]["tables"]:
            table |= _contrasts(plan, name, table)
        choice = verdicts[name]["choice"]
        model = Model(choice["classifier"], choice["embedding"]) if choice["classifier"] else None
        vocabulary += [{"dataset": name, **entry} for entry in explain(stored, dataset, model)]
    if not plan.study["quote_texts"]:
        _hide_texts(datasets, vocabulary)

    finished = {(run["dataset"], run["key"]) for run in runs}
    missing = [
        {**cell.model_dump(), "reason": stored.fault(cell.key) or "it has not run yet"}
        for cell in plan.cells
        if (cell.dataset, cell.key) not in finished
    ]
    return {
        "format": FORMAT,
        "stembench": __version__,
        "recommendation": recommend(list(plan.datasets), verdicts, len(missing)),
        "verdicts": verdicts,
        "study": plan.study,
        "datasets": datasets,
        "corpus_files": _checksums(plan, "corpus"),
        "vector_files": _checksums(plan, "vectors"),
        "models": {
            "classifiers": _settings(plan, "classifier"),
            "embeddings": _settings(plan, "embedding"),
        },
        "vocabulary": vocabulary,
        "stages": _stages(stored),
        "summary": _summarise(runs, _settings(plan, "classifier")),
        "runs": runs,
        "missing": missing,
    }


def _hide_texts(datasets: Json, vocabulary: list[Json]) -> None:
    """A row that was taken for a header names the columns, and a stray text is a rare label."""
    for entry in vocabulary:
        del entry["quotes"]
    for dataset in datasets.values():
        for file in dataset["files"]:
            file |= {"text": None, "label": None}
        for label in dataset.get("merged_labels", {}).keys() - set(dataset.get("classes", ())):
            del dataset["merged_labels"][label]
        if "rare_labels" in dataset:
            dataset["rare_labels"] = [None] * len(dataset["rare_labels"])


def _contrasts(plan: Plan, dataset: str, table: Json) -> Json:
    where = (dataset, table["classifier"], table["embedding"])
    planned = {c.method for c in plan.cells if (c.dataset, c.classifier, c.embedding) == where}
    return {
        "ablation": contrasts.ablation(table, plan.study, planned),
        "places": contrasts.places(table, plan.study, planned),
    }


def _checksums(plan: Plan, role: str) -> list[Json]:
    files = {f.location: f.sha256 for task in plan.tasks.values() for f in task.files.get(role, ())}
    return [{"location": location, "sha256": sha256} for location, sha256 in files.items()]


def _settings(plan: Plan, kind: str) -> Json:
    """Each model's settings, from its tasks: a plug-in may not be installed where this runs."""
    every = (task.settings for task in plan.tasks.values())
    return {settings[kind]: settings.get("model", {}) for settings in every if kind in settings}


def _files(stored: Stored, key: str) -> Json:
    files = [
        {"location": file.location, "sha256": file.sha256, "role": role}
        | {column: file.reading[column] for column in ("text", "label")}
        for role, files in stored.plan.tasks[key].files.items()
        for file in files
    ]
    return {"key": key, "files": files}


def _describe(dataset: Dataset) -> Json:
    truth, classes = dataset.truth, dataset.facts["classes"]
    return {
        **dataset.facts,
        "multi_label": dataset.multi_label,
        "positive": None if dataset.positive is None else classes[dataset.positive],
        "test_rows": len(truth),
        "test_groups": None if dataset.groups is None else int(dataset.groups.max()) + 1,
        "commonest_class_accuracy": None
        if dataset.multi_label
        else float((truth == dataset.commonest).mean()),
    }


def _scores(dataset: Dataset, predictions: Array) -> Json:
    truth, classes = dataset.truth, len(dataset.facts["classes"])
    counts = Outcomes.of(truth, predictions).counts(classes)
    found = {"by_class": {name: rows.tolist() for name, rows in counts._asdict().items()}}
    if dataset.multi_label:
        return metrics.multi_label_scores(truth, predictions, dataset.positive) | found
    matrix = metrics.confusion(truth, predictions, classes)
    # True class, predicted class, rows. Most cells are empty when there are many classes.
    cells = np.column_stack([*matrix.nonzero(), matrix[matrix.nonzero()]]).tolist()
    return metrics.scores(matrix, dataset.positive) | found | {"confusion": cells}


def _run(stored: Stored, dataset: Dataset, run: Run) -> Json:
    manifest = stored.done[run.cell.key]
    folds, libraries = manifest.facts["folds"], manifest.libraries
    if run.cell.embedding and (embedded := stored.done.get(stored.input_of(run.cell, "vectors"))):
        libraries = embedded.libraries | libraries
    return {
        **run.cell.model_dump(),
        **_scores(dataset, run.predictions),
        "validation_accuracy": fmean(fold["validation_accuracy"] for fold in folds),
        "test_rows": len(run.predictions),
        **manifest.model_dump(include={"seconds", "peak_memory", "device"}),
        "libraries": libraries,
        "training": [{"class_weights": False} | fold for fold in folds],
    }


def _stages(stored: Stored) -> list[Json]:
    by_stage = defaultdict(list)
    for manifest in stored.done.values():
        by_stage[manifest.stage].append(manifest)
    return [
        {
            "stage": stage,
            "tasks": len(manifests),
            "seconds": round(sum(manifest.seconds for manifest in manifests), 2),
            "peak_memory": max(manifest.peak_memory for manifest in manifests),
            "devices": sorted({manifest.device for manifest in manifests}),
            "libraries": sorted({" ".join(one) for m in manifests for one in m.libraries.items()}),
        }
        for stage in ("prepare", "normalise", "embed", "classify")
        if (manifests := by_stage[stage])
    ]


def _summarise(runs: list[Json], classifiers: Json) -> list[Json]:
    groups = defaultdict(list)
    for run in runs:
        groups[tuple(run[name] for name in GROUP)].append(run)
    return [
        {
            **dict(zip(GROUP, group, strict=True)),
            "runs": len(members),
            "parameters": members[0]["training"][0].get("parameters"),
            "chosen": _chosen(members, classifiers[members[0]["classifier"]]),
            "class_weights": [fold["class_weights"] for run in members for fold in run["training"]],
            **{
                name: _spread([run[name] for run in members])
                for name in (*metrics.METRICS, *metrics.MULTI_LABEL_METRICS, "validation_accuracy")
            },
        }
        for group, members in groups.items()
    ]


def _chosen(runs: list[Json], given: Json) -> list[Json]:
    """What the validation rows chose in each fit. A fit also repeats what the study fixed."""
    fits = [fold.get("chosen", {}) for run in runs for fold in run["training"]]
    tuned = {name for fit in fits for name, value in fit.items() if value != given.get(name)}
    tuned.discard("keep_best_epoch")  # only there so that a refit trains for just those epochs
    if given.get("keep_best_epoch") is False:
        tuned.discard("epochs")
    return [{name: fit[name] for name in fit if name in tuned} for fit in fits if tuned]


def _spread(values: list[Any]) -> Json | None:
    if None in values:
        return None
    return {"mean": fmean(values), "sd": stdev(values) if len(values) > 1 else None}
