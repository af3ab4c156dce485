"""The files for a paper: the methods paragraph, tables as CSV and LaTeX, figures as SVG and PDF."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import zip_longest

from stembench_report.blocks import Block, Figure, Table
from stembench_report.methods_paragraph import methods_paragraph
from stembench_report.render import flattened, one_line
from stembench_report.sections import classes, effects, evidence, why
from stembench_report.sections.shared import entries, slugs
from stembench_report.stored import Json

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # at the start of a line, [ and * would belong to the line break before
        "*": "{*}",
        "±": r"$\pm$",
    }
)


def paper_files(results: Json, blocks: list[Block]) -> Iterator[tuple[str, bytes]]:
    if results["runs"]:
        paragraph = methods_paragraph(results)
        yield "methods.txt", f"{paragraph}\n".encode()
        yield "methods.tex", f"{paragraph.translate(_LATEX)}\n".encode()
    for name, slug in slugs(results).items():
        runs = entries(results, "runs", name)
        tables = {
            "verdicts": evidence.against_the_baseline(results, name),
            "pairs": evidence.all_pairs(results, name),
            "scores": evidence.scores(results, name),
            "classes": classes.by_class(results["datasets"][name], runs),
            "vocabulary": why.vocabulary(results, name),
        }
        verdict = results["verdicts"][name]
        optional = {
            "ablation": effects.ablation(verdict),
            "places": effects.places(verdict),
            "controls": effects.controls(verdict),
        }
        tables |= {title: table for title, table in optional.items() if table.rows}
        for title, table in tables.items():
            # The byte-order mark makes Excel read the file as UTF-8.
            yield f"{slug}-{title}.csv", as_csv(table).encode("utf-8-sig")
            yield f"{slug}-{title}.tex", as_latex(table).encode()
    for figure in (block for block in flattened(blocks) if isinstance(block, Figure)):
        yield f"{figure.name}.svg", figure.svg.encode()
        yield f"{figure.name}.pdf", figure.pdf


def as_csv(table: Table) -> str:
    """Give each number a cell of its own, and keep a spreadsheet from running any text."""
    columns = []
    for place, (name, *cells) in enumerate(zip(table.header, *table.rows, strict=True)):
        if place not in table.numbers:
            texts = map(one_line, [name, *cells])
            columns.append(
                [f"'{text}" if text.startswith(tuple("=+-@")) else text for text in texts]
            )
            continue
        numbers = [re.split(" ± | to ", cell.replace(",", "")) for cell in cells]
        names = [f"{name} low", f"{name} high"] if "interval" in name else [name, f"{name} sd"]
        parts = zip_longest(*numbers, fillvalue="") if numbers else [()]
        columns += [[title, *part] for title, part in zip(names, parts, strict=False)]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def as_latex(table: Table) -> str:
    head, *body = (
        " & ".join(one_line(cell).translate(_LATEX) for cell in row) + r" \\"
        for row in [table.header, *table.rows]
    )
    columns = "".join(
        "r" if column in table.numbers else "l" for column in range(len(table.header))
    )
    lines = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{{columns}}}", r"\toprule"]
    return "\n".join([*lines, head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", ""])
