"""Scores class by class, and confusion matrices."""

from collections.abc import Iterator

import numpy as np

from stembench.methods import BASELINE
from stembench.workspace import Array
from stembench_report import metrics
from stembench_report.blocks import Block, Fold, Heading, Paragraph, Table, numeric
from stembench_report.outcomes import Counts
from stembench_report.sections.shared import entries, grouped
from stembench_report.stored import Json
from stembench_report.wording import class_word, model_name, percent

MOST_CLASSES_IN_A_MATRIX = 12
MOST_LINES_ON_A_PAGE = 2000


def section(results: Json, name: str) -> Iterator[Block]:
    dataset, runs = results["datasets"][name], entries(results, "runs", name)
    notes = ["Each figure is the mean over seeds."]
    lines = sum(len(results["datasets"][one["dataset"]]["classes"]) for one in results["summary"])
    if lines > MOST_LINES_ON_A_PAGE:
        choice = results["verdicts"][name]["choice"]
        model = model_name(choice if choice["classifier"] else runs[0])
        methods = (BASELINE, choice["method"])
        runs = [run for run in runs if model_name(run) == model and run["method"] in methods]
        notes.append("This study is large, so only its choice is here; results.json has the rest.")
    note = Paragraph(" ".join(notes))
    yield Fold(f"Scores by {class_word(dataset)}", [note, by_class(dataset, runs)])
    if dataset["multi_label"]:
        return  # a mistake is not one label taken for another
    if len(dataset["classes"]) <= MOST_CLASSES_IN_A_MATRIX:
        yield Fold("Confusion matrices", [note, *_confusions(dataset["classes"], runs)])
    else:
        yield Paragraph("There are too many classes for confusion matrices; results.json has them.")


def _matrices(runs: list[Json], classes: int) -> Iterator[Array]:
    for run in runs:
        matrix = np.zeros((classes, classes), int)
        true, predicted, rows = np.transpose(run["confusion"])
        matrix[true, predicted] = rows
        yield matrix


def by_class(dataset: Json, runs: list[Json]) -> Table:
    rows = []
    for model, of_model in grouped(runs, model_name).items():
        for method, group in grouped(of_model, lambda run: run["method"]).items():
            means = np.mean([_figures(run) for run in group], axis=0).T
            for label, (size, *scores) in zip(dataset["classes"], means, strict=True):
                shown = map(percent, scores) if size else [""] * len(scores)
                rows.append([model, method, label, f"{size:,.0f}", *shown])
    header = ["Model", "Method", class_word(dataset).title(), "Test rows"]
    return numeric([*header, "Precision", "Recall", "F1"], rows, 3)


def _figures(run: Json) -> list[Array]:
    counts = Counts(**{name: np.array(rows) for name, rows in run["by_class"].items()})
    scores = metrics.by_class(counts)
    return [counts.true, scores["precision"], scores["recall"], scores["f1"]]


def _confusions(labels: list[str], runs: list[Json]) -> Iterator[Block]:
    for model, of_model in grouped(runs, model_name).items():
        rows = []
        for method, group in grouped(of_model, lambda run: run["method"]).items():
            mean, digits = np.mean(list(_matrices(group, len(labels))), axis=0), int(len(group) > 1)
            for label, counts in zip(labels, mean, strict=True):
                rows.append([method, label, *(f"{count:,.{digits}f}" for count in counts)])
        yield Heading(4, model)
        yield numeric(["Method", "True class", *(f"Predicted {one}" for one in labels)], rows, 2)
