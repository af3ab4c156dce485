"""Knows a file's format by its name and, for a text file, by its first lines."""

import re
from collections.abc import Iterator

from stembench.errors import BadInput
from stembench_normalise.reading.cells import Row
from stembench_normalise.reading.decoding import text_lines
from stembench_normalise.reading.files import File
from stembench_normalise.reading.json_records import is_json
from stembench_normalise.reading.lines import first_lines

_SUFFIXES = {
    "table": ".csv .tsv .tab .psv",
    "sheet": ".xlsx .xlsm .xls .xlsb .ods",
    "json": ".json .jsonl .ndjson",
    "parquet": ".parquet .pq",
    "arff": ".arff",
    "lines": ".txt .text .md .eml .dat .data .ft .train .dev .val .valid .test .label",
}
_FORMATS = {suffix: name for name, listed in _SUFFIXES.items() for suffix in listed.split()}
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+),?")


def by_name(file: File) -> str | None:
    # Mail and news archives number their files.
    return "lines" if re.fullmatch(r"(\.\d+)?", file.suffix) else _FORMATS.get(file.suffix)


def format_of(file: File, encoding: str | None) -> str:
    named = by_name(file)
    if named is None:
        raise BadInput(
            f"{file.name}: {file.suffix} files cannot be read. "
            "Use CSV, TSV, Excel, JSON, Parquet, ARFF or plain text, compressed or in a .zip file."
        )
    return by_lines(first_lines(file, encoding)) if named == "lines" else named


def by_lines(lines: list[str]) -> str:
    if sum(bool(_FASTTEXT_LABEL.search(line)) for line in lines) > len(lines) / 2:
        return "fasttext"
    if lines and all(line.startswith("{") and is_json(line) for line in lines[:5]):
        return "json"
    return "table" if sum("\t" in line for line in lines) > 0.9 * len(lines) else "lines"


def plain_rows(file: File, encoding: str | None) -> Iterator[Row]:
    return (Row(line.rstrip("\r\n")) for line in text_lines(file, encoding) if line.strip())


def fasttext_rows(file: File, encoding: str | None) -> Iterator[Row]:
    for line, *_ in plain_rows(file, encoding):
        yield Row(_FASTTEXT_LABEL.sub("", line).strip(), tuple(_FASTTEXT_LABEL.findall(line)) or "")
