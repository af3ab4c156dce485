"""Writes rows of text and label in each format, as people's libraries do, and reads them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow
import xlsxwriter
from backports import zstd
from hypothesis import strategies as st
from pyarrow import parquet

from stembench import inputs
from stembench.sources import Dataset
from stembench_normalise.reading.rows import all_rows
from stembench_normalise.reading.settle import at, settle

HEADER = ("review", "sentiment")


def read(path, **options):
    locations = [file.location for file in inputs.find(str(path), Path())]
    readings = settle({"rows": locations}, Dataset(path=str(path), **options))["rows"]
    return list(all_rows((at(name), own) for name, own in readings.items()))


def pairs(path, **options):
    return [(row.text, row.label) for row in read(path, **options)]


def saved(content, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)
    return name


awkward = st.sampled_from(['"', "'", ",", ";", "|", "\t", "\n", "\r\n", "\\", "NA", "null", "\x85"])
letters = st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"]), max_size=5)
texts = st.lists(letters | awkward, max_size=6).map("".join)


def delimited(rows, header=HEADER, above="", encoding="utf-8", **dialect):
    text = io.StringIO(above, newline="")
    text.seek(0, io.SEEK_END)
    csv.writer(text, **dialect).writerows([header, *rows] if header else rows)
    return text.getvalue().encode(encoding)


def workbook(sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(
        content, {"strings_to_formulas": False, "strings_to_urls": False}
    ) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def frame(rows):
    return pd.DataFrame(rows, columns=HEADER)


def json_lines(rows):
    return "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in rows).encode()


# These hold any text.
WRITERS = {
    "d.csv": delimited,
    "semicolons.csv": lambda rows: delimited(rows, delimiter=";"),
    "pipes.csv": lambda rows: delimited(rows, delimiter="|", quoting=csv.QUOTE_ALL),
    "d.tsv": lambda rows: delimited(rows, delimiter="\t"),
    "utf16.csv": lambda rows: delimited(rows, encoding="utf-16"),
    "D.CSV.GZ": lambda rows: gzip.compress(delimited(rows)),
    "d.csv.bz2": lambda rows: bz2.compress(delimited(rows)),
    "d.jsonl.xz": lambda rows: lzma.compress(json_lines(rows), preset=0),
    "d.csv.zst": lambda rows: zstd.compress(delimited(rows)),
    "d.zip": lambda rows: zipped({"d/d.csv": delimited(rows), "README": "x", "__MACOSX/d": "x"}),
    "d.xlsx": lambda rows: workbook({"Data": [HEADER, *rows], "Empty": []}),
    "d.jsonl": json_lines,
    "wrapped.json": lambda rows: json.dumps(
        {"n": 1, "data": frame(rows).to_dict("records")}
    ).encode(),
    "lists.json": lambda rows: json.dumps(frame(rows).to_dict("list"), indent=1).encode(),
    **{
        f"{shape}.json": lambda rows, shape=shape: frame(rows).to_json(orient=shape).encode()
        for shape in ("records", "columns", "index", "split", "table")
    },
    "d.parquet": lambda rows: frame(rows).to_parquet(),
}


def write_odd_times(path, rows):
    """Parquet with times that Python's own types cannot hold, beside the texts and labels."""
    numbers = range(1, len(rows) + 1)
    instants = pyarrow.array(numbers, pyarrow.timestamp("ns"))
    columns = dict(zip(HEADER, map(list, zip(*rows, strict=True)), strict=True)) | {
        "at": instants,
        "took": pyarrow.array(numbers, pyarrow.duration("ns")),
        "zoned": pyarrow.array(numbers, pyarrow.timestamp("s", "Mars/Olympus")),
        "never": pyarrow.array([2**31 - 1] * len(rows), pyarrow.date32()),
        "edits": pyarrow.array(
            [[{"at": number}] for number in numbers],
            pyarrow.list_(pyarrow.struct({"at": instants.type})),
        ),
    }
    parquet.write_table(pyarrow.table(columns), path)
