"""Writes an outline as HTML, Markdown or terminal text, keeping users' text as text."""

import re
from collections.abc import Callable, Iterable

import jinja2

from stembench_report.outline import Block, Heading, Paragraph, Table

# Marks that start emphasis, code, links, HTML, entities, maths or a table's next cell.
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>&|~$#]|(?<=\w):(?=//)|(?<=www)\.")


def html(blocks: Iterable[Block], title: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("stembench_report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(blocks=blocks, title=title)


def markdown(blocks: Iterable[Block]) -> str:
    def escape(text: str) -> str:
        return _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(text.split()))

    parts = []
    for block in blocks:
        match block:
            case Heading(level, text):
                parts.append(f"{'#' * level} {escape(text)}")
            case Paragraph(text):
                parts.append(escape(text))
            case Table(header, _, text_columns):
                head, *body = _aligned(block, escape)
                rule = [
                    "-" * max(2, len(head[column]) - 1) + "-:"[column >= text_columns]
                    for column in range(len(header))
                ]
                parts.append("\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body]))
    return "\n\n".join(parts) + "\n"


def terminal(blocks: Iterable[Block]) -> str:
    return "\n\n".join(
        "\n".join("  ".join(row).rstrip() for row in _aligned(block, str))
        if isinstance(block, Table)
        else block.text
        for block in blocks
    )


def _aligned(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    rows = [list(map(escape, row)) for row in [table.header, *table.rows]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        [
            cell.ljust(width) if column < table.text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        for row in rows
    ]
