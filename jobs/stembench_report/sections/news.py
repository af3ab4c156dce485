"""How the datasets compare with each other, and this report with the one before."""

from collections.abc import Iterator
from pathlib import PurePath

from stembench.methods import BASELINE
from stembench_report.blocks import Block, Heading, Paragraph, Table, numeric
from stembench_report.stored import Json
from stembench_report.wording import model_name, percent, signed

MOST_FILES_NAMED = 20


def agreement(results: Json) -> Iterator[Block]:
    names = list(results["verdicts"])
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for name, verdict in results["verdicts"].items():
        for table in verdict["tables"]:
            for pair in (pair for pair in table["pairs"] if pair["b"] == BASELINE):
                line = cells.setdefault((model_name(table), pair["a"]), {})
                line[name] = f"{signed(pair['difference'])} {pair['verdict']}"
    if len(names) > 1 and cells:
        yield Heading(2, "Across datasets")
        yield Paragraph(f"Each method's gain over {BASELINE}, in points of each dataset's metric.")
        rows = [[*key, *(line.get(name, "") for name in names)] for key, line in cells.items()]
        yield Table(["Model", "Method", *names], rows)


def changes(results: Json) -> Iterator[Block]:
    if not (changed := results.get("changes")):
        return
    yield Heading(2, "Since the report before")
    was, now = changed["method_before"], results["recommendation"]["method"]
    outcome = f"is still {now}" if was == now else f"was {was}, and is now {now}"
    yield Paragraph(f"The recommended method {outcome}.")
    for kind, locations in changed["files"].items():
        if locations:
            names = [PurePath(location).name for location in locations[:MOST_FILES_NAMED]]
            more = len(locations) - len(names)
            yield Paragraph(f"Files {kind}: {', '.join(names)}{f' and {more} more' * bool(more)}.")
    if changed["settings"]:
        yield Paragraph(f"Settings changed: {', '.join(changed['settings'])}.")
    rows = [
        [
            one["dataset"],
            model_name(one),
            one["method"],
            percent(one["before"]),
            percent(one["now"]),
        ]
        for one in changed["accuracy"]
    ]
    header = ["Dataset", "Model", "Method", "Accuracy before", "Now"]
    yield numeric(header, rows, 3) if rows else Paragraph("No mean accuracy changed.")
