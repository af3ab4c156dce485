"""Writes an outline as HTML, Markdown or terminal text, keeping users' text as text."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator

import jinja2

from stembench.results import PAPER
from stembench_report.blocks import Answer, Block, Figure, Fold, Heading, Listing, Paragraph, Table

# Marks that start emphasis, code, links, HTML, entities, maths or a table's next cell.
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>&|~$#]|(?<=\w):(?=//)|(?<=www)\.")
_METHOD = re.compile(r"`([\w.+@-]+)`")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
TERMINAL_WIDTH = 100


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Fold):
            yield Heading(3, block.title)
            yield from flattened(block.blocks)
        else:
            yield block


def one_line(text: str) -> str:
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))


def html(blocks: list[Block], title: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("stembench_report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["around_methods"] = _METHOD.split
    environment.filters["inline"] = lambda svg: svg[svg.index("<svg") :]
    return environment.get_template("report.html").render(blocks=blocks, title=title)


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_markdown, flattened(blocks))) + "\n"


def _escape(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", text)


def _markdown(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"{'#' * level} {_escape(one_line(text))}"
        case Answer(paragraphs):
            return "\n\n".join(
                "".join(
                    f"`{part}`" if place % 2 else _escape(part)
                    for place, part in enumerate(_METHOD.split(paragraph))
                )
                for paragraph in paragraphs
            )
        case Table(header, _, numbers):
            head, *body = _aligned(block, _escape)
            rule = ["--:" if column in numbers else "---" for column in range(len(header))]
            return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])
        case Listing(text):
            return textwrap.indent(text.rstrip(), "    ")
        case Figure(name, caption):
            return f"![{name}]({PAPER}/{name}.svg)\n\n{_escape(caption)}"
    assert isinstance(block, Paragraph)
    return _escape(one_line(block.text))


def terminal(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            parts.append("\n".join("  ".join(row).rstrip() for row in _aligned(block, str)))
        elif isinstance(block, Answer | Paragraph):
            texts = block.paragraphs if isinstance(block, Answer) else [block.text]
            parts += [
                textwrap.fill(one_line(text), TERMINAL_WIDTH, break_on_hyphens=False)
                for text in texts
            ]
    return "\n\n".join(parts)


def _aligned(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    rows = [[escape(one_line(cell)) for cell in row] for row in [table.header, *table.rows]]
    widths = [min(60, max(map(len, column))) for column in zip(*rows, strict=True)]
    return [
        [
            cell.rjust(width) if column in table.numbers else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        for row in rows
    ]
