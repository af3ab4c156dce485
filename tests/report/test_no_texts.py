from pathlib import Path

import pytest
from click.testing import CliRunner

from stembench import specs
from stembench.cli.run import run
from stembench.store import Store
from tests.helpers import reviews, run_here, write_csv

pytestmark = pytest.mark.usefixtures("here")


def test_a_row_that_is_taken_for_a_header_shows_nowhere():
    write_csv("reviews.csv", reviews(), header=("Zelda owes money", "rumour"))

    def everything(*options):
        arguments = ["--data=reviews.csv", "--header=1", "--methods=none", "--out=out", *options]
        shown = CliRunner().invoke(run, arguments, catch_exceptions=False).output.encode()
        files = (path for path in Path("out").rglob("*") if path.is_file())
        return b" ".join([shown, *map(Path.read_bytes, files)]).lower()

    assert b"zelda" in everything()
    hidden = everything("--no-texts")
    assert [word for word in (b"zelda", b"rumour", b"delighted") if word in hidden] == []


@pytest.mark.parametrize("quote", [True, False])
def test_a_text_among_the_labels_is_only_counted(quote):
    rows = [(text, label + "|long" * (len(text) > 70)) for text, label in reviews()]
    write_csv("reviews.csv", [*rows, ("superb", "positive|Zelda owes money")])
    dataset = {"path": "reviews.csv", "label_separator": "|"}
    plan = run_here(methods=[], datasets={"d": dataset}, quote_texts=quote)
    files = specs.service("report")(plan, Store("store")).files
    assert (b"Zelda" in b"".join(files.values())) == quote
    assert b"too few rows: 1 label" in files["report.md"]
