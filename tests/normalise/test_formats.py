import csv
import gzip
import json
import os
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stembench
from stembench.errors import BadInput
from stembench.store import Store
from stembench_normalise.reading import decoding, files
from stembench_report.report import report
from tests import helpers
from tests.helpers import reviews, run_here, study
from tests.normalise.writers import (
    HEADER,
    WRITERS,
    delimited,
    frame,
    letters,
    pairs,
    read,
    saved,
    texts,
    workbook,
    write_odd_times,
    zipped,
)

ROWS = list(reviews(60))
labels = letters.map("class {}.".format) | st.sampled_from(["NA", "null", "1", "=1"])


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=15)
@given(st.lists(st.tuples(texts, labels), min_size=2, max_size=8))
def test_any_texts_and_labels_read_back(tmp_path_factory, name, rows):
    path = saved(WRITERS[name](rows), tmp_path_factory.mktemp("any") / name)
    assert pairs(path, text="review", label="sentiment", label_separator="") == rows


@settings(max_examples=20)
@given(st.lists(st.tuples(texts.map("a{}z".format), st.sampled_from("ab")), min_size=1, max_size=6))
def test_any_texts_read_back_from_folders_and_fasttext_lines(tmp_path_factory, rows):
    top, rows = tmp_path_factory.mktemp("any"), [*rows, ("one", "a"), ("two", "b")]
    for number, (text, label) in enumerate(rows):
        saved(text.encode(), top / "folders" / label / f"{number}.txt")
    assert sorted(pairs(top / "folders")) == sorted(rows)
    rows = [(text.replace("\n", " ").replace("\r", " "), label) for text, label in rows]
    saved("".join(f"__label__{label} {text}\n" for text, label in rows).encode(), top / "d.train")
    assert pairs(top / "d.train") == [(text, (label,)) for text, label in rows]


@pytest.mark.parametrize("name", ["d.xlsx", "d.parquet", "d.zip", "D.CSV.GZ", "utf16.csv"])
def test_a_file_on_s3_is_read_too(bucket, name):
    Store(f"s3://{bucket}").files.write(name, WRITERS[name](ROWS))
    assert pairs(f"s3://{bucket}/{name}") == ROWS


AS_PEOPLE_SAVE = {
    "semicolons.csv": delimited(ROWS, delimiter=";"),
    "cr.csv": delimited(ROWS, lineterminator="\r"),
    "bom.csv": delimited(ROWS, encoding="utf-8-sig"),
    "unicode.txt": delimited(ROWS, encoding="utf-16", delimiter="\t"),
    "title.csv": delimited(ROWS, above="Our reviews, May\n\nExported,2024\n"),
    "sep.csv": delimited(ROWS, above="sep=;\n", delimiter=";"),
    "blank.csv": delimited([line for row in ROWS for line in (row, ["", ""], [])]),
    "capitals.csv": delimited(
        [(text, f"{label.upper()} ") for text, label in ROWS], [" REVIEW", "Sentiment"]
    ),
    "headless.csv": delimited(ROWS, None),
    "joined.csv": delimited(ROWS[:9]) + delimited(ROWS[9:], encoding="utf-8-sig"),
    "apostrophes.csv": delimited(ROWS, quotechar="'", quoting=csv.QUOTE_ALL),
    "book.xlsx": workbook({"A": [["Reviews"], [], ["", *HEADER], *(["", *row] for row in ROWS)]}),
    "folders.zip": zipped({f"all/{label}/{n}.txt": text for n, (text, label) in enumerate(ROWS)}),
}


def test_a_file_as_people_save_it_gives_the_same_runs(here):
    def runs(name):
        plan = run_here(datasets={"d": name}, methods=[])
        return report(plan, Store("store")).runs.to_csv()

    clean = runs(saved(delimited(ROWS, lineterminator="\n"), "clean.csv"))
    assert ",linear," in clean
    for name in ("title.csv", "book.xlsx", "folders.zip"):
        assert runs(saved(AS_PEOPLE_SAVE[name], name)) == clean
    for name, content in AS_PEOPLE_SAVE.items():
        rows = [(text, label.strip().lower()) for text, label in pairs(saved(content, name))]
        assert sorted(rows) == sorted(ROWS), name


def test_a_dataframe_and_a_parquet_file_run_alike(here):
    frame(ROWS).to_parquet("d.parquet")
    datasets = {"frame": frame(ROWS), "file": Path("d.parquet")}
    runs = stembench.run(study(datasets=datasets, methods=[]), quiet=True, jobs=1).runs
    assert runs.dataset.tolist() == ["frame", "file"]
    assert runs.accuracy[0] == runs.accuracy[1] > 0.6


def test_a_sheet_is_named_if_there_are_several_and_its_numbers_are_labels(here):
    rows = [
        ["", "Tweet", ""],
        ["", "1 is good and 0 is bad here", "Class"],
        ["", "a", 1],
        ["", 7, "1"],
    ]
    saved(workbook({"First": [HEADER, *ROWS], "Second": rows}), "d.xlsx")
    with pytest.raises(BadInput, match=r"which sheet\?.*'First', 'Second'"):
        read("d.xlsx")
    for options in ({"text": "tweet", "label": "class"}, {"text": "B", "label": 3}):
        assert pairs("d.xlsx", sheet="second", **options) == [("a", "1"), ("7", "1")]


def test_levels_of_folders_give_the_label_and_the_split(here):
    for name in (
        "train/pos/1.txt",
        "train/neg/2",
        "test/pos/3.txt",
        "test/pos/4",
        "train/list.txt",
        "train/a.feat",
    ):
        saved(name.encode(), f"top/{name}")
    with pytest.raises(BadInput, match="which level of folders gives the label"):
        read("top")
    found = {row.text: (row.split, row.label) for row in read("top", label=2, split=1)}
    assert found["train/neg/2"] == ("train", "neg")
    assert found["train/list.txt"] == ("train", "")


def test_a_member_of_a_zip_file_can_be_chosen(here):
    saved(
        zipped({"d/train.csv": delimited(ROWS[:40]), "d/more.csv": delimited(ROWS[40:])}), "d.zip"
    )
    assert (len(read("d.zip")), pairs("d.zip", member="train.csv")) == (60, ROWS[:40])


def test_nested_json_and_half_an_emoji(here):
    lines = [
        {"post": {"title": "Hi", "body": "cut \ud83d"}, "y": 1.0},
        {"post": {"body": "b"}, "y": None},
    ]
    saved("\n".join(map(json.dumps, lines)).encode(), "d.json")
    assert pairs("d.json", text=["post.title", "post.body"], label="y") == [
        ("Hi\ncut ?", "1"),
        ("b", ""),
    ]


LISTS = [("a", "b"), ("b",), (), ("a",)]


@pytest.mark.parametrize(
    ("name", "write", "options"),
    [
        ("d.parquet", lambda table: table.to_parquet(), {}),
        ("d.json", lambda table: table.to_json().encode(), {}),
        ("d.csv", lambda table: table.to_csv().encode(), {}),
        ("numpy.csv", lambda table: table.to_csv().replace("', '", "' '").encode(), {}),
        (
            "flags.csv",
            lambda table: b"text,a,b\nx,1,1.0\nx,,TRUE\nx,0,0\nx,yes,no\n",
            {"label": ["a", "b"]},
        ),
    ],
)
def test_several_labels(here, name, write, options):
    table = pd.DataFrame({"text": "x", "labels": list(map(list, LISTS))})
    assert [row.label for row in read(saved(write(table), name), **options)] == LISTS


def test_labels_joined_in_one_column_need_their_separator(here):
    saved(b"text,label\nx,a|b\nx,b\nx,\nx,a\n", "d.csv")
    with pytest.raises(BadInput, match=r"one label or several\? Add --label-separator '\|'"):
        read("d.csv")
    assert [row.label for row in read("d.csv", label_separator="|")] == [
        ("a", "b"),
        ("b",),
        "",
        ("a",),
    ]
    assert read("d.csv", label_separator="")[0].label == "a|b"


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith("sv")])
def test_a_cut_file_is_refused(here, name):
    with pytest.raises(BadInput, match=r"damaged|cannot be read|not valid JSON"):
        read(saved(WRITERS[name](ROWS)[:-30], name))


@pytest.mark.parametrize(
    ("name", "pack"),
    [("d.csv.gz", gzip.compress), ("d.zip", lambda data: zipped({"d.csv": data}))],
)
def test_a_file_that_unpacks_too_far_is_refused(here, monkeypatch, name, pack):
    monkeypatch.setattr(files, "ALWAYS_ALLOWED", 1 << 20)
    with pytest.raises(BadInput, match="unpacks to over 200 times its size"):
        read(saved(pack(delimited(ROWS) + b"\n" * (20 << 20)), name))


def test_too_long_a_line_is_refused(here):
    saved(b"text,label\n" + b"x" * (decoding.LONGEST_FIELD + 1), "d.csv")
    with pytest.raises(BadInput, match="line 2: it has over 67,108,864 characters"):
        read("d.csv")


def test_files_of_different_formats_make_one_dataset(here):
    for name in ("d.jsonl", "d.parquet", "d.xlsx", "semicolons.csv"):
        saved(WRITERS[name](ROWS), f"all/{name}")
    assert pairs("all") == ROWS * 4


@pytest.mark.parametrize("absent", ["pandas", "nothing"])
def test_parquet_is_read_whatever_times_its_other_columns_hold(absent, here):
    write_odd_times("timed.parquet", list(reviews()))
    Path("site").mkdir()
    Path("site", f"{absent}.py").write_text("raise ImportError")  # as in the normalise image
    inspected = helpers.stembench(
        "inspect", "timed.parquet", "--text=review", env=os.environ | {"PYTHONPATH": "site"}
    )
    assert inspected.returncode == 0, inspected.stderr
    assert "200" in inspected.stdout
