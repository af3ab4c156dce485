"""Files that are past a limit, or in another encoding, and the top of a table."""

import gzip
import io

import pytest
import xlsxwriter

from stembench.errors import BadInput
from stembench_normalise.reading import files
from tests.normalise.test_formats import ROWS, pairs, saved
from tests.normalise.writers import HEADER, delimited, workbook, zipped

# It packs some 30 times, and copies of the packed bytes pack again.
PACKED = gzip.compress(delimited(ROWS * 10, None))
HEAD = gzip.compress(delimited([]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.zip", zipped({"d.csv.gz": HEAD + PACKED * 300})),
        ("d.zip", zipped({f"{n}.csv.gz": HEAD + PACKED * 50 for n in range(8)})),
        ("d.zip.gz", gzip.compress(zipped({f"{n}.csv": delimited(ROWS * 10) for n in range(300)}))),
    ],
    ids=["one member", "members that each fit", "a packed zip file"],
)
def test_the_limit_holds_over_all_layers_together(here, monkeypatch, name, content):
    monkeypatch.setattr(files, "ALWAYS_ALLOWED", 4 << 20)
    with pytest.raises(BadInput, match="unpacks to over 200 times its size"):
        pairs(saved(content, name))


def test_layers_within_the_limit_are_read(here):
    inside = {"a.csv.gz": HEAD + PACKED, "b.xlsx": workbook({"A": [HEADER, *ROWS]})}
    assert pairs(saved(gzip.compress(zipped(inside)), "d.zip.gz")) == ROWS * 11


def with_cells(*places):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        table, far = book.add_worksheet("Table"), book.add_worksheet("Far")
        for number, row in enumerate([HEADER, *ROWS]):
            table.write_row(number, 0, row)
        for place in places:
            far.write(place, "text")
    return content.getvalue()


@pytest.mark.parametrize("places", [["XFD1048576"], ["A1", "XFD1048576"], ["A1", "ALL30000"]])
def test_a_sheet_with_a_far_cell_is_refused(here, places):
    saved(with_cells(*places), "d.xlsx")
    with pytest.raises(BadInput, match="Delete any cell far from the table"):
        pairs("d.xlsx", sheet="Far")
    assert pairs("d.xlsx", sheet="Table") == ROWS


def test_a_sheet_that_repeats_a_long_text_is_refused(here):
    saved(workbook({"A": [HEADER, *[("word " * 6000, "a")] * 15_000]}), "d.xlsx")
    with pytest.raises(BadInput, match="take over 200 times its size"):
        pairs("d.xlsx")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("这家店很好", "gb18030"),
        ("おいしい", "cp932"),
        ("очень вкусно", "cp1251"),
        ("لذيذ", "cp1256"),
    ],
)
def test_the_cure_for_an_encoding_covers_other_scripts(here, text, encoding):
    saved(delimited([(text, "a")], encoding=encoding), "d.csv")
    with pytest.raises(BadInput, match=f"line 2: .*{encoding}.*stembench inspect"):
        pairs("d.csv")
    assert pairs("d.csv", encoding=encoding) == [(text, "a")]


def test_no_rows_are_lost_above_a_value_that_is_a_usual_name(here):
    rows = [(number, "web", text, label) for number, (text, label) in enumerate(ROWS)]
    rows[5] = (5, "text", ROWS[5][0], "comment")
    for content in (delimited(rows, None), delimited(ROWS[:5], None) + delimited(ROWS[5:])):
        with pytest.raises(BadInput, match="a header or a row"):
            pairs(saved(content, "d.csv"))
