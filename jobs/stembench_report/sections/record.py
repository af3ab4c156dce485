"""What was run, on what, and at what cost."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from stembench.results import PAPER
from stembench.study_file import to_yaml
from stembench_report.blocks import Block, Fold, Heading, Listing, Paragraph, Table, numeric
from stembench_report.methods_paragraph import methods_paragraph
from stembench_report.sections.shared import rows_used, seed_of
from stembench_report.stored import Json
from stembench_report.wording import class_word, model_name, settings_listed, spread

MOST_FILES_LISTED = 200
MOST_LABELS_NAMED = 20


def section(results: Json) -> Iterator[Block]:
    yield from _missing(results)
    yield Heading(2, "The record")
    if results["runs"]:
        files = Paragraph(
            f"The folder {PAPER}/ has this text, the tables and the figures as files."
        )
        yield Fold("Methods, for a paper", [Paragraph(methods_paragraph(results)), files])
    yield Fold("Inputs, rows and splits", list(_inputs(results)))
    if results["runs"]:
        yield Fold("Validation scores and model sizes", [_validation(results)])
    if (chosen := _chosen(results)).rows:
        yield Fold("Settings chosen on validation rows", [chosen])
    if results["stages"]:
        yield Fold("Time, memory, devices and libraries", list(_costs(results["stages"])))
    yield Fold("The study as run", [Listing(to_yaml(results["study"]))])
    if results["runs"]:
        yield Paragraph("To take the recommended pipeline home: stembench export STUDY --to DIR")


def _missing(results: Json) -> Iterator[Block]:
    if missing := results["missing"]:
        yield Heading(2, "Missing runs")
        yield Paragraph(
            f"{len(missing)} of {len(missing) + len(results['runs'])} runs are missing."
        )
        seeds: dict[tuple[str, ...], list[str]] = {}
        for cell in missing:
            group = (cell["dataset"], model_name(cell), cell["method"], cell["reason"])
            seeds.setdefault(group, []).append(seed_of(cell))
        rows = [[*group[:3], ", ".join(numbers), group[3]] for group, numbers in seeds.items()]
        yield Table(["Dataset", "Model", "Method", "Seeds", "Why"], rows)


def _inputs(results: Json) -> Iterator[Block]:
    for name, dataset in results["datasets"].items():
        yield Heading(4, name)
        yield from _checksums(dataset["files"])
        columns = _columns(dataset["files"][0], results["study"]["quote_texts"])
        if "classes" not in dataset:
            yield Paragraph(f"{columns} It is not prepared yet.")
            continue
        yield Paragraph(f"{columns} {rows_used(dataset)} No text is on both sides of a split.")
        sizes = zip(dataset["classes"], dataset["class_sizes"], strict=True)
        header = [class_word(dataset).title(), "Rows"]
        yield numeric(header, [[label, f"{size:,}"] for label, size in sizes])
        for label, others in list(dataset.get("merged_labels", {}).items())[:MOST_LABELS_NAMED]:
            spellings = ", ".join(f"{size:,} spelt “{other}”" for other, size in others.items())
            yield Paragraph(f"The rows read as “{label}” include {spellings}.")
        if any(rare := dataset.get("rare_labels", [])):
            names = ", ".join(rare[:MOST_LABELS_NAMED]) + ", …" * (len(rare) > MOST_LABELS_NAMED)
            yield Paragraph(f"The labels with too few rows are: {names}")
        rows = [
            [str(number), *(f"{fold[role]:,}" for role in ("train", "validation", "test"))]
            for number, fold in enumerate(dataset["folds"], 1)
        ]
        yield numeric(["Fold", "Training", "Validation", "Test"], rows)
    for title, key in (("Corpus", "corpus_files"), ("Pretrained vectors", "vector_files")):
        if results[key]:
            yield Heading(4, title)
            yield from _checksums(results[key])


def _columns(file: Json, quote_texts: bool) -> str:
    if not quote_texts:
        return "The columns' names are left out, with the texts."
    if file["text"] is None or file["label"] is None:
        return "The input has no columns."
    return f"Texts come from “{file['text']}” and labels from “{file['label']}”."


def _checksums(files: list[Json]) -> Iterator[Block]:
    rows = [[PurePath(file["location"]).name, file["sha256"]] for file in files[:MOST_FILES_LISTED]]
    yield Table(["File", "SHA-256"], rows)
    if len(files) > len(rows):
        yield Paragraph(f"results.json lists all {len(files):,} files.")


def _validation(results: Json) -> Table:
    rows = [
        [
            one["dataset"],
            model_name(one),
            one["method"],
            spread(one["validation_accuracy"]),
            "" if one["parameters"] is None else f"{one['parameters']:,}",
            f"{sum(one['class_weights'])} of {len(one['class_weights'])}",
        ]
        for one in results["summary"]
    ]
    header = ["Validation accuracy", "Trained parameters", "Fits with class weights"]
    return numeric(["Dataset", "Model", "Method", *header], rows, 3)


def _chosen(results: Json) -> Table:
    rows = [
        [one["dataset"], model_name(one), one["method"], values, f"{fits} of {len(one['chosen'])}"]
        for one in results["summary"]
        for values, fits in Counter(map(settings_listed, one["chosen"])).most_common()
    ]
    return numeric(["Dataset", "Model", "Method", "Chosen", "Fits"], rows, 4)


def _costs(stages: list[Json]) -> Iterator[Block]:
    rows = [
        [
            *(
                one["stage"],
                f"{one['tasks']:,}",
                f"{one['seconds']:,.0f}",
                f"{one['peak_memory'] / 1e6:,.0f}",
            ),
            *(", ".join(one["devices"]), ", ".join(one["libraries"])),
        ]
        for one in stages
    ]
    yield Table(
        ["Stage", "Tasks", "Seconds in all", "Peak MB", "Devices", "Libraries"], rows, range(1, 4)
    )
