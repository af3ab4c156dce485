"""The scores behind the advice."""

from collections.abc import Iterator

from stembench.methods import BASELINE
from stembench_report import figures
from stembench_report.blocks import Block, Fold, Paragraph, Table, numeric
from stembench_report.sections import classes
from stembench_report.sections.shared import entries, grouped, rows_used, seed_of
from stembench_report.stored import Json
from stembench_report.verdict import FEWEST_ROWS_TO_JUDGE_A_CLASS
from stembench_report.wording import (
    class_word,
    counted,
    interval,
    metric_name,
    model_name,
    p_value,
    percent,
    points,
    signed,
    spread,
)


def section(results: Json, name: str, slug: str) -> Iterator[Block]:
    verdict, margin = results["verdicts"][name], results["study"]["margin"]
    runs = entries(results, "runs", name)
    yield Paragraph(f"{rows_used(results['datasets'][name])} {metric_and_why(verdict)}")
    if not runs:
        yield Paragraph("No run on this dataset has finished.")
        return
    yield from _unlike_runs(runs)
    if forest := figures.forest(slug, verdict, margin):
        yield forest
    yield against_the_baseline(results, name)
    yield Paragraph(
        "Scores are percentages: the mean over seeds ± the standard deviation. Better and worse "
        f"mean that a gap is more than luck; equivalent, that it is within ±{points(margin)} "
        "points; undecided, that this study cannot tell. What would settle a pair is an "
        "estimate, which takes the gap to stay as it is."
    )
    if dots := figures.seeds(slug, verdict):
        yield dots
    if (pairs := all_pairs(results, name)).rows:
        yield Fold("All pairs", [pairs])
    yield Fold("All scores", [*_notes_on_scores(results["datasets"][name]), scores(results, name)])
    if any(run["seed"] is not None for run in runs):
        yield Fold("Each run", [_each_run(results, name)])
    yield from classes.section(results, name)
    trained = grouped([run for run in runs if _has_curves(run)], model_name)
    if trained:
        yield Fold("Training curves", [figures.curves(slug, group) for group in trained.values()])


def _has_curves(run: Json) -> bool:
    curves = [fold.get("curve") for fold in run["training"]]
    return all(curve and "validation_accuracy" in curve[0] for curve in curves)


def metric_and_why(verdict: Json) -> str:
    rarest = f"“{verdict['rarest_class']}”, has only {counted(verdict['rarest_rows'], 'test row')}"
    word = class_word(verdict)
    uneven = "a row may have several labels" if verdict["multi_label"] else "the classes are uneven"
    why = {
        "chosen": "as the study asks",
        "even": "as the classes are of like size",
        "uneven": f"as {uneven} and each should count alike",
        "rare": f"as {uneven} and the rarest, {rarest}, too few to judge",
    }[verdict["why"]]
    text = f"The metric is {metric_name(verdict)}, {why}."
    text += f" Always guessing {verdict['guessed']} gets {verdict['guess']:.1%}."
    if verdict["metric"] == "macro_f1" and verdict["rarest_rows"] < FEWEST_ROWS_TO_JUDGE_A_CLASS:
        text += f" The rarest {word}, {rarest}, which makes the intervals wide."
    return text


def against_the_baseline(results: Json, name: str) -> Table:
    verdict = results["verdicts"][name]
    tables = {model_name(table): table for table in verdict["tables"]}
    rows = []
    for entry in entries(results, "summary", name):
        table = tables[model_name(entry)]
        pair = next(
            (p for p in table["pairs"] if (p["a"], p["b"]) == (entry["method"], BASELINE)), None
        )
        judged, remedy = ["did not learn" * (entry["method"] in table["not_learnt"]), "", ""], ""
        if pair:
            judged = [pair["verdict"], signed(pair["difference"]), interval(pair)]
            remedy = pair["remedy"] or ""
        score = spread(entry[verdict["metric"]])
        rows.append([model_name(entry), entry["method"], *judged, score, remedy])
    metric = metric_name(verdict)
    header = ["Model", "Method", "Verdict", "Gain", "95% interval", metric[0].upper() + metric[1:]]
    if not any(row[-1] for row in rows):
        return Table(header, [row[:-1] for row in rows], range(3, 6))
    return Table([*header, "To settle it"], rows, range(3, 6))


def all_pairs(results: Json, name: str) -> Table:
    rows = [
        [
            *(model_name(table), pair["a"], pair["b"], signed(pair["difference"]), interval(pair)),
            *(p_value(pair["p"]), p_value(pair["p_holm"]), pair["verdict"], pair["remedy"] or ""),
        ]
        for table in results["verdicts"][name]["tables"]
        for pair in table["pairs"]
    ]
    header = ["Model", "A", "B", "A - B", "95% interval", "p", "Holm p", "A is", "To settle it"]
    return Table(header, rows, range(3, 7))


def _notes_on_scores(dataset: Json) -> Iterator[Block]:
    if positive := dataset["positive"]:
        word = class_word(dataset)
        yield Paragraph(f"Precision, recall and F1 are those of the {word} “{positive}”.")
    if dataset["multi_label"]:
        yield Paragraph(
            "Exact match, which the record calls accuracy, needs all of a row's labels right. "
            "Jaccard is a mean over rows, in which a row with no true label scores 0."
        )


def _columns(dataset: Json) -> dict[str, str]:
    if dataset["positive"] is None:
        own = {"Macro precision": "macro_precision", "Macro recall": "macro_recall"}
    else:
        own = {"Precision": "positive_precision", "Recall": "positive_recall", "F1": "positive_f1"}
    own |= {"Weighted F1": "weighted_f1", "Macro F1": "macro_f1"}
    if dataset["multi_label"]:
        return {"Exact match": "accuracy", **own, "Micro F1": "micro_f1", "Jaccard": "jaccard"}
    return {"Accuracy": "accuracy", **own}


def scores(results: Json, name: str) -> Table:
    columns = _columns(results["datasets"][name])
    rows = [
        [model_name(entry), entry["method"], str(entry["runs"])]
        + [spread(entry[metric]) for metric in columns.values()]
        for entry in entries(results, "summary", name)
    ]
    return numeric(["Model", "Method", "Runs", *columns], rows, 2)


def _each_run(results: Json, name: str) -> Table:
    columns = _columns(results["datasets"][name])
    rows = [
        [model_name(run), run["method"], seed_of(run), *(percent(run[m]) for m in columns.values())]
        for run in entries(results, "runs", name)
    ]
    return numeric(["Model", "Method", "Seed", *columns], rows, 2)


def _unlike_runs(runs: list[Json]) -> Iterator[Block]:
    for model, group in grouped(runs, model_name).items():
        setups = [{"device": run["device"], **run["libraries"]} for run in group]
        differences = [
            f"{name} ({', '.join(sorted(values))})"
            for name in sorted({name for setup in setups for name in setup})
            if len(values := {setup[name] for setup in setups if name in setup}) > 1
        ]
        if differences:
            yield Paragraph(
                f"Take care: the runs of {model} differ in {', '.join(differences)}. "
                "That may account for part of a gap between methods."
            )
