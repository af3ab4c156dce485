"""Every row that goes into `predict` comes out, in its place and with its own values."""

import csv
import io
import json
from pathlib import Path

import pyarrow
import pytest
import xlsxwriter
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

import stembench
from stembench.cli.predict import predict
from stembench.errors import BadInput
from tests.end_to_end.test_export import exported
from tests.helpers import reviews, run_here, write_csv
from tests.normalise.writers import delimited, workbook, zipped

ADDED = ["predicted", "score_negative", "score_positive"]
GOOD, BAD = "The soup was superb", "An awful and boring evening"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("predict")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_csv("reviews.csv", reviews(), ["text", "label"])
        exported(run_here(methods=[]))
    return folder / "model"


def printed(model, name, content, *options):
    content = content.encode() if isinstance(content, str) else content
    if name != "-":
        name = str(model.parent / name)
        Path(name).write_bytes(content)
    arguments = [str(model), name, *options]
    result = CliRunner().invoke(predict, arguments, input=content, catch_exceptions=False)
    return result.stdout_bytes.decode()


def table(*arguments):
    """The header and the rows that come out, less the new columns."""
    return [row[: -len(ADDED)] for row in csv.reader(io.StringIO(printed(*arguments), newline=""))]


def objects(*arguments):
    return [json.loads(line) for line in printed(*arguments, "--json").split("\n")[:-1]]


def own(found):
    return {name: value for name, value in found.items() if name not in ADDED}


pieces = ["", " ", '"', "'", ",", ";", "|", "\t", "\n", "\r\n", "\\", "=", "@", "7", "é", "\x85"]
words = st.sampled_from(["text", "label", "id", "web", "NA", "1", "2.5", "", "=A1", GOOD, BAD])
values = words | st.lists(st.sampled_from(pieces) | words, max_size=4).map("".join)
names = st.sampled_from(["id", "a", "a.1", "", " Note ", "label", "when, where"])


@st.composite
def tables(draw):
    header = draw(st.lists(names, max_size=3))
    header.insert(draw(st.integers(0, len(header))), "text")
    row = st.lists(values, min_size=len(header), max_size=len(header))
    rows = draw(st.lists(row | st.just(header) | st.just([""] * len(header)), max_size=6))
    # A sheet has no rows below its last value.
    return header, [*rows, [GOOD if name == "text" else "1" for name in header]]


TABLE_WRITERS = {
    "new.csv": lambda header, rows: delimited(rows, header),
    "quoted.csv": lambda header, rows: delimited(rows, header, quoting=csv.QUOTE_ALL),
    "semicolons.csv": lambda header, rows: delimited(rows, header, delimiter=";"),
    "new.tsv": lambda header, rows: delimited(rows, header, delimiter="\t"),
    "new.zip": lambda header, rows: zipped({"new.csv": delimited(rows, header)}),
    "lists.json": lambda header, rows: json.dumps([header, *rows]),
    "new.xlsx": lambda header, rows: workbook({"New": [header, *rows]}),
}


def unguarded(found, value):
    return value if found == f"'{value}" and value.lstrip()[0] in "=@+-" else found


@pytest.mark.parametrize("name", TABLE_WRITERS)
def test_rows_out_equal_rows_in(model, name):
    accepted, pipeline = [], stembench.load(model)

    @settings(max_examples=12 if name == "new.xlsx" else 100)
    @given(tables())
    def check(drawn):
        header, rows = drawn
        try:
            output = printed(model, name, TABLE_WRITERS[name](header, rows))
        except BadInput:
            accepted.append(False)
            return
        accepted.append(True)
        top, *found = csv.reader(io.StringIO(output, newline=""))
        assert top == header + ADDED
        assert len(found) == len(rows)
        assert [list(map(unguarded, *pair)) for pair in zip(found, rows, strict=True)] == rows
        texts = [row[header.index("text")] for row in rows]
        assert [row[len(header)] for row in found] == pipeline.predict(texts)

    check()
    assert sum(accepted) > len(accepted) / 2


@settings(max_examples=150)
@given(st.data())
def test_no_row_of_a_table_with_no_header_is_taken_for_one(model, data):
    kinds = [
        st.integers(1, 99).map(str) | st.sampled_from(["", "NA"]),
        st.sampled_from(["web", "text", "comment", "phone", ""]),
    ]
    columns = data.draw(st.lists(st.sampled_from(kinds), max_size=2))
    texts = st.sampled_from([GOOD, BAD, "Great", ""])
    rows = data.draw(st.lists(st.tuples(*columns, texts), max_size=4))
    rows += [(*(data.draw(one) for one in columns), f"{GOOD} {'again ' * 20}{n}") for n in range(2)]
    if len({"text", "comment"} & set(rows[0])) > 1:
        return  # with two usual names, it is a header as far as anyone can tell
    try:
        found = table(model, "new.csv", delimited(rows, None))
    except BadInput:
        return
    assert found[1:] == list(map(list, rows))


keys = st.sampled_from(["a", "b", "a.b", "", "meta"])
leaves = values | st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9)
nested = st.recursive(
    leaves, lambda part: st.lists(part) | st.dictionaries(keys, part), max_leaves=5
)
records = st.builds(lambda text, rest: {"text": text} | rest, values, st.dictionaries(keys, nested))


@given(st.lists(records, min_size=2, max_size=4), st.sampled_from(["new.jsonl", "new.json", "-"]))
def test_objects_come_back_as_they_came(model, rows, name):
    content = json.dumps(rows) if name == "new.json" else "\n".join(map(json.dumps, rows))
    assert list(map(own, objects(model, name, content))) == rows


@settings(max_examples=30)
@given(st.lists(st.tuples(values | st.none(), st.integers(0, 9) | st.none()), min_size=1))
def test_parquet_rows_come_back_as_they_came(model, pairs):
    rows = [{"text": text, "a": {"b": number}, "a.b": [number]} for text, number in pairs]
    content = io.BytesIO()
    parquet.write_table(pyarrow.Table.from_pylist(rows), content)
    assert list(map(own, objects(model, "new.parquet", content.getvalue()))) == rows


@given(st.lists(values.filter(lambda text: not {"\n", "\t"} & set(text)), min_size=1, max_size=5))
def test_lines_come_back_as_they_came(model, lines):
    lines = [f"{BAD}, really", *lines]
    found = objects(model, "-", "".join(f"{line}\n" for line in lines))
    assert [one["text"] for one in found] == lines


def test_a_value_that_is_a_usual_name_makes_no_header(model):
    rows = [["1", "web", GOOD], ["2", "phone", BAD], ["3", "text", BAD], ["4", "web", f"{GOOD}!"]]
    rows[2][2] += " too"
    found = objects(model, "new.csv", delimited(rows, None))
    assert [list(own(one).values()) for one in found] == rows
    assert [one["predicted"][:3] for one in found] == ["pos", "neg", "neg", "pos"]


STRAY = f'"{GOOD}\n{BAD}\nA sad 12"\n'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"3,text,{BAD}\n4,web,{GOOD}\n", "a header or a row"),
        (f"Great\n{GOOD}\n{BAD}\n", "a header or a row"),
        (f"u1,Great\nu2,{BAD}\n", "a header or a row"),
        (f"NA,Great\n4,{GOOD}\n5,{BAD}\n", "a header or a row"),
        (f"1,{GOOD}\nid,text\n2,{BAD}\n", "a header or a row"),
        (f"text\n{STRAY}Fine\n", "line 2: a quote opens here"),
        (f'id,text\n1,"So, so"\n2,"{GOOD}\n3,{BAD}\n4,A sad 12"\n', "line 3: a quote opens here"),
        (f"id,text,city\n1,{GOOD},Rome\n2,{BAD},Paris, Texas\n", "line 3: it has 4 fields"),
    ],
)
def test_where_a_row_could_be_lost_or_changed_it_asks(model, content, message):
    with pytest.raises(BadInput, match=message):
        printed(model, "new.csv", content)


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        (f"text\n{STRAY}", ["--quote=none"], [f'"{GOOD}', BAD, 'A sad 12"']),
        (f"text\n{STRAY}", ['--quote="'], [STRAY[1:-2]]),
        (f'text\n{STRAY}"So, so"\n', [], [STRAY[1:-2], "So, so"]),
        (f'id,text\n1,"{GOOD}\nWell, nearly"\n', [], [f"{GOOD}\nWell, nearly"]),
        (f'text\n{GOOD}\n""\n\ntext\nWell,\n', [], [GOOD, "", "", "text", "Well,"]),
        (f"id,text\n1,{GOOD}\n\n,\n2,So, so\n", [], [GOOD, "", "So, so"]),
        (f"Our reviews of May\n\nid,text\n1,{GOOD}\n2,{BAD}\n", [], [GOOD, BAD]),
        (f"id,feedback\n1,{GOOD}\n2,{BAD}\n", [], [GOOD, BAD]),
        (f"user_feedback\n{GOOD}\n{BAD}\n", [], [GOOD, BAD]),
        (f",text\nlabel,a note\n1,{GOOD}\n", [], ["a note", GOOD]),
        (f"feedback\n{GOOD}\n", ["--text=feedback"], [GOOD]),
        (f"Great\n{GOOD}\n", ["--header=0"], ["Great", GOOD]),
    ],
)
def test_these_rows_are_read(model, content, options, texts):
    assert [row[-1] for row in table(model, "new.csv", content, *options)[1:]] == texts


def test_no_name_hides_another(model):
    content = f"a,a,a.1,text\n1,2,3,{GOOD}\n"
    assert own(*objects(model, "new.csv", content)) == {
        "a": "1",
        "a.2": "2",
        "a.1": "3",
        "text": GOOD,
    }
    content = json.dumps({"text": GOOD, "a": {"b": 1}, "a.b": 2, "meta": {}})
    assert table(model, "new.jsonl", content) == [
        ["text", "a.b.1", "a.b", "meta"],
        [GOOD, "1", "2", "{}"],
    ]
    [found] = objects(model, "new.jsonl", json.dumps({"text": "cut \ud83d", "predicted": {"a": 1}}))
    assert (found["text"], found["predicted"]) == ("cut \ud83d", {"a": 1})


def test_odd_values_and_rows_are_kept(model):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", GOOD])
        sheet.write_formula(1, 1, "=1/0", None, "#DIV/0!")
    assert table(model, "new.xlsx", content.getvalue())[1] == [GOOD, "#DIV/0!"]

    content = io.BytesIO()
    parquet.write_table(pyarrow.table({"text": [GOOD], "raw": [b"\xff"], "x": [1e999]}), content)
    [found] = objects(model, "new.parquet", content.getvalue())
    assert own(found) == {"text": GOOD, "raw": "\\xff", "x": "inf"}

    lists = json.dumps([["id", "text"], [1, GOOD], [2, BAD, "more"]])
    assert table(model, "new.json", lists)[2] == ["2", BAD, "more"]
    assert len(objects(model, "-", f"__label__a {GOOD}\n\n__label__b {BAD}\n")) == 3
    assert len(objects(model, "-", "\n\n")) == 2
    with pytest.raises(BadInput, match="which column holds the texts"):
        printed(model, "-", json.dumps({"one": GOOD, "two": BAD}))


def test_a_name_that_is_used_twice_loses_no_column(model):
    names, row = ["a", "a", "text"], ["1", "2", GOOD]
    assert table(model, "new.json", json.dumps({"columns": names, "data": [row]})) == [names, row]
    content = io.BytesIO()
    parquet.write_table(pyarrow.table([[value] for value in row], names), content)
    with pytest.raises(BadInput, match="several columns are named 'a'"):
        printed(model, "new.parquet", content.getvalue())
