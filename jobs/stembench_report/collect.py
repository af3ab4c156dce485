"""Gathers what the store holds for a plan into the content of results.json."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory
from typing import Any

from stembench import __version__
from stembench.errors import NotStored
from stembench.folds import tested_rows
from stembench.labels import class_of
from stembench.plan import Cell, Plan
from stembench.store import Store
from stembench.workspace import Array, Output
from stembench_report import metrics

FORMAT = 1
GROUP = ("dataset", "classifier", "embedding", "method")
USUALLY_POSITIVE = {"positive", "pos", "1", "true", "yes"}

Json = dict[str, Any]


def collect(plan: Plan, store: Store) -> Json:
    with TemporaryDirectory(prefix="stembench-") as scratch:
        return _Collector(plan, store, Path(scratch)).results()


def positive_class(classes: list[str], sizes: list[int], given: str | None) -> int | None:
    """The class that was named. Else, of two, the one with a usual name, or the rarer one."""
    names = [class_of(name) for name in classes]
    if given is not None:
        return names.index(class_of(given)) if class_of(given) in names else None
    if len(classes) != 2:
        return None
    usual = [index for index, name in enumerate(names) if name in USUALLY_POSITIVE]
    return usual[0] if len(usual) == 1 else int(sizes[1] <= sizes[0])


class _Collector:
    def __init__(self, plan: Plan, store: Store, scratch: Path) -> None:
        self.plan, self.store, self.scratch = plan, store, scratch
        self.done = store.manifests(plan.tasks)
        self.damaged: dict[str, str] = {}
        self.truths: dict[str, Array] = {}

    def results(self) -> Json:
        datasets = {name: self.dataset(name, key) for name, key in self.plan.datasets.items()}
        runs, missing = [], []
        for cell in self.plan.cells:
            if run := self.run(cell, datasets[cell.dataset]):
                runs.append(run)
            else:
                missing.append({**cell.model_dump(), "reason": self.reason(cell.key)})
        order = {group: place for place, group in enumerate(self.groups())}
        runs.sort(key=lambda run: order[tuple(run[name] for name in GROUP)])
        return {
            "format": FORMAT,
            "stembench": __version__,
            "study": self.plan.study,
            "datasets": datasets,
            "corpus_files": [
                {"location": file.location, "sha256": file.sha256}
                for task in self.plan.tasks.values()
                for file in task.files.get("corpus", ())
            ],
            "vocabulary": self.vocabulary(),
            "summary": _summarise(runs),
            "runs": runs,
            "missing": missing,
        }

    def groups(self) -> list[tuple[str | None, ...]]:
        study = self.plan.study
        return [
            (dataset, classifier, embedding, method)
            for dataset in study["datasets"]
            for classifier in study["classifiers"]
            for embedding in [None, *study["embeddings"]]
            for method in study["methods"]
        ]

    def array(self, key: str, name: str) -> Array | None:
        if key not in self.done:
            return None
        try:
            return Output(self.store, self.done[key], self.scratch).array(name)
        except NotStored:
            self.damaged[key] = "a stored file was damaged"
            del self.done[key]
            return None

    def dataset(self, name: str, key: str) -> Json:
        files = [
            {"location": file.location, "sha256": file.sha256, "role": role}
            | {column: file.reading[column] for column in ("text", "label")}
            for role, files in self.plan.tasks[key].files.items()
            for file in files
        ]
        labels, folds = self.array(key, "labels.npy"), self.array(key, "folds.npy")
        if labels is None or folds is None:
            return {"key": key, "files": files}
        truth = self.truths[name] = labels[tested_rows(folds)]
        facts = self.done[key].facts
        given = self.plan.study["datasets"][name]["positive"]
        positive = positive_class(facts["classes"], facts["class_sizes"], given)
        commonest = facts["class_sizes"].index(max(facts["class_sizes"]))
        return {
            "key": key,
            "files": files,
            **facts,
            "positive": None if positive is None else facts["classes"][positive],
            "test_rows": len(truth),
            "commonest_class_accuracy": float((truth == commonest).mean()),
        }

    def run(self, cell: Cell, dataset: Json) -> Json | None:
        predictions = self.array(cell.key, "predictions.npy")
        if predictions is None or cell.dataset not in self.truths:
            return None
        classes, positive = dataset["classes"], dataset["positive"]
        matrix = metrics.confusion(self.truths[cell.dataset], predictions, len(classes))
        manifest = self.done[cell.key]
        return {
            **cell.model_dump(),
            **metrics.scores(matrix, None if positive is None else classes.index(positive)),
            "validation_accuracy": fmean(
                fold["validation_accuracy"] for fold in manifest.facts["folds"]
            ),
            "test_rows": len(predictions),
            "confusion": matrix.tolist(),
            **manifest.model_dump(include={"seconds", "peak_memory", "device", "libraries"}),
            "training": manifest.facts["folds"],
        }

    def reason(self, key: str) -> str:
        """Why a task is not done: its own failure, or that of a task that it needs."""
        return self.fault(key) or "it has not run yet"

    def fault(self, key: str) -> str | None:
        task = self.plan.tasks[key]
        if key in self.damaged:
            return f"{task.name}: {self.damaged[key]}"
        if key not in self.done and (failure := self.store.failure(key)):
            return f"{task.name} failed: {failure.message}"
        return next(filter(None, map(self.fault, task.needed)), None)

    def vocabulary(self) -> list[Json]:
        entries: dict[tuple[str, str], Json] = {}
        for cell in self.plan.cells:
            needs = self.plan.tasks[cell.key].needs
            if normalised := self.done.get(needs["tokens"][0]):
                entry = entries.setdefault(
                    (cell.dataset, cell.method),
                    {"dataset": cell.dataset, "method": cell.method, **normalised.facts},
                )
                if embedded := self.done.get(needs.get("vectors", [""])[0]):
                    sets = embedded.facts["sets"]
                    entry["words_with_a_vector"] = round(fmean(one["words"] for one in sets))
                    entry["tokens_for_vectors"] = round(fmean(one["tokens"] for one in sets))
                    entry["test_texts_skipped"] = embedded.facts["test_texts_skipped"]
        return list(entries.values())


def _summarise(runs: list[Json]) -> list[Json]:
    groups = defaultdict(list)
    for run in runs:
        groups[tuple(run[name] for name in GROUP)].append(run)
    return [
        {
            **dict(zip(GROUP, group, strict=True)),
            "runs": len(members),
            **{name: _spread([run[name] for run in members]) for name in metrics.METRICS},
        }
        for group, members in groups.items()
    ]


def _spread(values: list[Any]) -> Json | None:
    if None in values:
        return None
    return {"mean": fmean(values), "sd": stdev(values) if len(values) > 1 else None}
