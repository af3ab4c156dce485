"""The report's headings, sentences and tables, in plain text that each format then escapes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

import numpy as np

from stembench_report.collect import Json

MOST_CLASSES_IN_A_MATRIX = 20
MOST_FILES_NAMED = 20
NAMES = {"lstm": "LSTM", "nbsvm": "NB-SVM", "cbow": "CBOW", "skipgram": "Skip-gram"}


@dataclass
class Heading:
    level: int
    text: str


@dataclass
class Paragraph:
    text: str


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # the rest hold numbers


Block = Heading | Paragraph | Table


def outline(results: Json) -> Iterator[Block]:
    study = results["study"]
    yield Heading(1, f"stembench: {study['name']}")
    yield from _notices(results)
    if "changes" in results:
        yield from _changes(results["changes"])
    for name, dataset in results["datasets"].items():
        yield Heading(2, name)
        if "classes" not in dataset:
            yield Paragraph("This dataset is not prepared yet.")
            continue
        yield from _scores(results, name, level=3)
        yield from _data(results, name)
        yield from _vocabulary(results, name)
        yield from _each_run(results, name)
        yield from _confusions(results, name)
    yield from _missing(results)


def headlines(results: Json) -> Iterator[Block]:
    """What the terminal shows."""
    for name, dataset in results["datasets"].items():
        if "classes" in dataset:
            yield from _scores(results, name, level=None)
    if results["missing"]:
        yield Paragraph(_unfinished(results))


def model_name(entry: Json) -> str:
    classifier, embedding = (
        NAMES.get(entry[key], entry[key]) for key in ("classifier", "embedding")
    )
    return f"{classifier} on {embedding}" if embedding else str(classifier)


def _of(results: Json, table: str, dataset: str) -> list[Json]:
    return [entry for entry in results[table] if entry["dataset"] == dataset]


def _unfinished(results: Json) -> str:
    missing = len(results["missing"])
    return f"{missing} of {missing + len(results['runs'])} runs are missing; the report lists them."


def _notices(results: Json) -> Iterator[Block]:
    if results["missing"]:
        yield Paragraph(_unfinished(results))
    yield Paragraph(
        "Scores are percentages on test rows: the mean over seeds ± the standard deviation. "
        "The method none is the baseline, with cleaning alone. A small gap between two methods "
        "may be luck, in the seeds or in the test rows: these tables do not test for that."
    )
    lstm = results["study"]["lstm"]
    if lstm["max_words"] and "lstm" in results["study"]["classifiers"]:
        yield Paragraph(
            f"The LSTM keeps the {lstm['max_words']:,} commonest words and then the last "
            f"{lstm['max_tokens']:,} tokens of each text. These caps apply after normalisation, "
            "as in the thesis, so they favour a method that shrinks the vocabulary."
        )


def _changes(changes: Json) -> Iterator[Block]:
    yield Heading(2, "Since the report before")
    for kind, locations in changes["files"].items():
        if locations:
            names = [PurePath(location).name for location in locations[:MOST_FILES_NAMED]]
            more = len(locations) - len(names)
            yield Paragraph(
                f"Files {kind}: {', '.join(names)}{f' and {more} more' if more else ''}."
            )
    if changes["settings"]:
        yield Paragraph(f"Settings changed: {', '.join(changes['settings'])}.")
    rows = [
        [entry["dataset"], model_name(entry), entry["method"]]
        + ["" if entry[when] is None else f"{100 * entry[when]:.2f}" for when in ("before", "now")]
        for entry in changes["accuracy"]
    ]
    if rows:
        yield Table(["Dataset", "Model", "Method", "Accuracy before", "Now"], rows, text_columns=3)
    else:
        yield Paragraph("No mean accuracy changed.")


def _columns(dataset: Json) -> dict[str, str]:
    """Metrics by heading. Precision and recall are the positive class's, where there is one."""
    if dataset["positive"] is None:
        own = {"Macro precision": "macro_precision", "Macro recall": "macro_recall"}
    else:
        own = {"Precision": "positive_precision", "Recall": "positive_recall", "F1": "positive_f1"}
    return {"Accuracy": "accuracy", **own, "Weighted F1": "weighted_f1", "Macro F1": "macro_f1"}


def _spread(score: Json) -> str:
    return f"{100 * score['mean']:.2f}" + (
        "" if score["sd"] is None else f" ± {100 * score['sd']:.2f}"
    )


def _rows_used(dataset: Json) -> str:
    dropped = ", ".join(f"{rows:,} ({why})" for why, rows in dataset["dropped"].items() if rows)
    used = f"{dataset['texts']:,} of {dataset['rows_read']:,} rows are used."
    return f"{used} Left out: {dropped}." if dropped else used


def _scores(results: Json, name: str, level: int | None) -> Iterator[Block]:
    dataset = results["datasets"][name]
    guess = (
        f"{dataset['test_rows']:,} test rows; always guessing the commonest class gets "
        f"{dataset['commonest_class_accuracy']:.1%} right."
    )
    if level is None:
        classes = len(dataset["classes"])
        yield Paragraph(f"{name}: {_rows_used(dataset)}\nThere are {classes} classes and {guess}")
        columns = {"Accuracy": "accuracy", "Macro F1": "macro_f1"}
    else:
        yield Heading(level, "Scores")
        positive = f" Precision, recall and F1 are those of the class “{dataset['positive']}”."
        yield Paragraph(f"There are {guess}{positive if dataset['positive'] else ''}")
        columns = _columns(dataset)
    if entries := _of(results, "summary", name):
        rows = [
            [model_name(entry), entry["method"], str(entry["runs"])]
            + [_spread(entry[metric]) for metric in columns.values()]
            for entry in entries
        ]
        yield Table(["Model", "Method", "Runs", *columns], rows, text_columns=2)


def _data(results: Json, name: str) -> Iterator[Block]:
    dataset = results["datasets"][name]
    first, *others = dataset["files"]
    fold, folds = dataset["folds"][0], len(dataset["folds"])
    yield Heading(3, "Data")
    yield Paragraph(
        f"Texts come from the column “{first['text']}” and labels from “{first['label']}” of "
        f"{PurePath(first['location']).name}{f' and {len(others)} more' if others else ''}. "
        f"{_rows_used(dataset)}"
    )
    yield Paragraph(
        (f"Every row is tested once, over {folds} folds. The first" if folds > 1 else "The split")
        + f" has {fold['train']:,} training, {fold['validation']:,} validation and "
        f"{fold['test']:,} test rows. No text is on both sides."
    )
    sizes = zip(dataset["classes"], dataset["class_sizes"], strict=True)
    yield Table(["Class", "Rows"], [[label, f"{size:,}"] for label, size in sizes])


def _vocabulary(results: Json, name: str) -> Iterator[Block]:
    entries = _of(results, "vocabulary", name)
    if not entries:
        return
    columns = {"Tokens": "tokens", "Distinct words": "words", "Seen once": "words_seen_once"}
    yield Heading(3, "Vocabulary")
    if embedded := next((entry for entry in entries if "words_with_a_vector" in entry), None):
        columns["Words with a vector"] = "words_with_a_vector"
        source = "each fold's training rows"
        if results["study"]["datasets"][name]["corpus"] or results["study"]["corpus"]:
            skipped = embedded["test_texts_skipped"]
            source = f"the corpus, less {skipped:,} of its documents that are test texts"
        yield Paragraph(
            f"Vectors were trained on {embedded['tokens_for_vectors']:,} tokens: {source}. "
            "The other columns count the dataset's words."
        )
    rows = [
        [entry["method"], *(f"{entry[key]:,}" if key in entry else "" for key in columns.values())]
        for entry in entries
    ]
    yield Table(["Method", *columns], rows)


def _each_run(results: Json, name: str) -> Iterator[Block]:
    columns = _columns(results["datasets"][name])
    rows = [
        [model_name(run), run["method"], "" if run["seed"] is None else str(run["seed"])]
        + [f"{100 * run[metric]:.2f}" for metric in columns.values()]
        for run in _of(results, "runs", name)
    ]
    if any(row[2] for row in rows):  # with no seeds, this would repeat the scores
        yield Heading(3, "Each run")
        yield Table(["Model", "Method", "Seed", *columns], rows, text_columns=2)


def _confusions(results: Json, name: str) -> Iterator[Block]:
    classes, runs = results["datasets"][name]["classes"], _of(results, "runs", name)
    if not runs:
        return
    yield Heading(3, "Confusion matrices")
    if len(classes) > MOST_CLASSES_IN_A_MATRIX:
        yield Paragraph("There are too many classes to show here. results.json has each matrix.")
        return
    yield Paragraph("Test rows by true and predicted class, as the mean over seeds.")
    for model, of_model in groupby(runs, model_name):
        rows = []
        for method, group in groupby(of_model, lambda run: run["method"]):
            matrices = [run["confusion"] for run in group]
            digits = int(len(matrices) > 1)
            for label, counts in zip(classes, np.mean(matrices, axis=0), strict=True):
                rows.append([method, label, *(f"{count:,.{digits}f}" for count in counts)])
        yield Heading(4, model)
        header = ["Method", "True class", *(f"Predicted {label}" for label in classes)]
        yield Table(header, rows, text_columns=2)


def _missing(results: Json) -> Iterator[Block]:
    if results["missing"]:
        yield Heading(2, "Missing runs")
        rows = [
            [
                cell["dataset"],
                model_name(cell),
                cell["method"],
                "" if cell["seed"] is None else str(cell["seed"]),
                cell["reason"],
            ]
            for cell in results["missing"]
        ]
        yield Table(["Dataset", "Model", "Method", "Seed", "Why"], rows, text_columns=5)
