"""What each step adds, where a method is best applied, and whether training vectors helped."""

from collections import Counter
from collections.abc import Iterator

from stembench.methods import BASELINE, PLACES
from stembench_report.blocks import Block, Fold, Heading, Paragraph, Table
from stembench_report.contrasts import ALONE, LEFT_OUT, TOGETHER
from stembench_report.sections.shared import grouped
from stembench_report.stored import Json
from stembench_report.wording import (
    counted,
    interval,
    listed,
    metric_name,
    model_name,
    name_of,
    signed,
)

COMPARED = {
    ALONE: f"alone, against {BASELINE}",
    LEFT_OUT: "all, against all but it",
    TOGETHER: f"together, against {BASELINE}",
}
JUDGED = ["Verdict", "Gain", "95% interval"]


def section(verdict: Json, name: str) -> Iterator[Block]:
    if (table := ablation(verdict)).rows:
        yield Heading(2, f"What each step adds: {name}")
        yield Paragraph(_about_ablation(verdict))
        yield table
    if (table := places(verdict)).rows:
        yield Heading(2, f"Where to apply a method: {name}")
        yield Paragraph(
            f"Each gain is over {BASELINE}, in points of {metric_name(verdict)}. The corpus is "
            "what the vectors come from, and the dataset is what the classifier reads. On one "
            "side alone, a method may leave the two with different words. A classifier without "
            "vectors has only the dataset's side."
        )
        yield table
    if verdict["controls"]:
        yield Heading(2, f"Trained vectors against random ones: {name}")
        yield from _about_controls(verdict)
        yield Fold("Under each method", [controls(verdict)])


def headlines(verdict: Json) -> Iterator[Block]:
    if (table := ablation(verdict)).rows:
        yield Paragraph("What each step adds. A positive gain speaks for the step.")
        yield table
    if (table := places(verdict)).rows:
        yield Paragraph(f"Where to apply a method, by its gain over {BASELINE}.")
        yield table
    yield from _about_controls(verdict)


def _judged(pair: Json) -> list[str]:
    return [pair["verdict"], signed(pair["difference"]), interval(pair)]


def ablation(verdict: Json) -> Table:
    effects = [(table, one) for table in verdict["tables"] for one in table["ablation"]]
    sided = any(one["place"] != "both" for _, one in effects)
    rows = [
        [
            *(model_name(table), *[one["place"]] * sided, one["step"] or "all steps"),
            *(COMPARED[one["effect"]], *_judged(one)),
        ]
        for table, one in effects
    ]
    header = ["Model", *["Applied to"] * sided, "Step", "Compared", *JUDGED]
    return Table(header, rows, range(len(header) - 2, len(header)))


def _about_ablation(verdict: Json) -> str:
    pairs = max(len(table["pairs"]) for table in verdict["tables"])
    return (
        f"Gains are in points of {metric_name(verdict)}, and a positive one speaks for the step. "
        "The verdicts are those of “All pairs”"
    ) + (
        f", which allow for up to {pairs} pairs a model, so an interval can miss zero and still "
        "be undecided."
        if pairs > 1
        else "."
    )


def places(verdict: Json) -> Table:
    found = [(table, one) for table in verdict["tables"] for one in table["places"]]
    used = [place for place in PLACES if any(place in one["gains"] for _, one in found)]
    rows = [
        [model_name(table), one["method"]]
        + [_gain(one["gains"].get(place)) for place in used]
        + [_order(one)]
        for table, one in found
    ]
    return Table(["Model", "Method", *(f"On {place}" for place in used), "Between them"], rows)


def _gain(pair: Json | None) -> str:
    return f"{signed(pair['difference'])} {pair['verdict']}".strip() if pair else ""


def _order(method: Json) -> str:
    place_of = {gain["a"]: place for place, gain in method["gains"].items()}
    beaten: dict[str, list[str]] = {}
    for pair in method["pairs"]:
        if pair["verdict"] in ("better", "worse"):
            winner, loser = ("a", "b") if pair["verdict"] == "better" else ("b", "a")
            beaten.setdefault(place_of[pair[winner]], []).append(place_of[pair[loser]])
    if beaten:
        return "; ".join(f"{place} beats {listed(others)}" for place, others in beaten.items())
    verdicts = {pair["verdict"] for pair in method["pairs"]}
    return verdicts.pop() if len(verdicts) == 1 else "undecided"


def controls(verdict: Json) -> Table:
    rows = [[model_name(one), one["method"], *_judged(one)] for one in verdict["controls"]]
    return Table(["Model", "Method", *JUDGED], rows, range(3, 5))


def _about_controls(verdict: Json) -> Iterator[Block]:
    for pairs in grouped(verdict["controls"], model_name).values():
        verdicts = Counter(pair["verdict"] for pair in pairs).most_common()
        outcomes = listed([f"{one} under {counted(times, 'method')}" for one, times in verdicts])
        gains = [pair["difference"] for pair in pairs]
        span = " to ".join(dict.fromkeys(map(signed, (min(gains), max(gains)))))
        yield Paragraph(
            f"With {name_of(pairs[0]['classifier'])}, {name_of(pairs[0]['embedding'])} vectors "
            f"against random ones are {outcomes} ({span} points of {metric_name(verdict)})."
        )
