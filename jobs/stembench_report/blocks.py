"""The parts of a report. They hold plain text, which each format escapes in its own way."""

from dataclasses import dataclass


@dataclass
class Heading:
    level: int
    text: str


@dataclass
class Paragraph:
    text: str


@dataclass
class Answer:
    """The opening sentences. A method's name stands between backticks."""

    paragraphs: list[str]


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]
    numbers: range = range(0)  # the columns that hold numbers


@dataclass
class Listing:
    text: str


@dataclass
class Figure:
    name: str  # of its files
    caption: str
    svg: str
    pdf: bytes


@dataclass
class Fold:
    """Detail that a page shows only when asked."""

    title: str
    blocks: "list[Block]"


Block = Heading | Paragraph | Answer | Table | Listing | Figure | Fold


def numeric(header: list[str], rows: list[list[str]], text_columns: int = 1) -> Table:
    return Table(header, rows, range(text_columns, len(header)))
