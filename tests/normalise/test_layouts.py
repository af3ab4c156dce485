"""Datasets that are not one table, and labels that are not one plain cell."""

import gzip
import json
from collections import Counter
from pathlib import Path

import pandas as pd
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from stembench.errors import BadInput
from stembench.labels import class_of
from stembench.sources import Dataset, Source
from stembench.store import Store
from stembench.task_runner import run_task
from stembench_normalise.inspection import inspect
from stembench_normalise.reading import files
from stembench_normalise.reading.json_records import DEEPEST
from stembench_normalise.reading.rows import rows as read_rows
from stembench_normalise.reading.settle import at, settle
from tests.helpers import output, plan_of, stembench
from tests.normalise.writers import delimited, pairs, read, saved, texts, zipped

pytestmark = pytest.mark.usefixtures("here")

WORDS = [first + last for first in ("ba", "do", "ki", "mu") for last in "bdgklmnprs"]
ROWS = [
    (f"{word} was{',' * (n % 3 == 0)} quite a {'fine' if n % 2 else 'poor'} {word}ing", label)
    for n, (word, label) in enumerate(zip(WORDS, ["neg", "pos"] * 20, strict=True))
]
TEXTS, LABELS = map(list, zip(*ROWS, strict=True))
POS, NEG = TEXTS[1::2], TEXTS[::2]


def lines(items):
    return "".join(f"{item}\n" for item in items)


def folder(contents):
    for name, items in contents.items():
        content = lines(items).encode()
        saved(gzip.compress(content) if name.endswith(".gz") else content, f"top/{name}")
    return "top"


def json_lines(records, name="d.jsonl"):
    return saved(lines(map(json.dumps, records)).encode(), name)


def prepared(path):
    plan = plan_of(datasets={"d": {"path": path}}, folds=5)
    run_task(plan.tasks[plan.datasets["d"]], Store("store"), print)
    return output(plan.datasets["d"]).facts


@pytest.mark.parametrize(
    "contents",
    [
        {"reviews.pos": POS, "reviews.neg": NEG},
        {"pos.txt": POS, "neg.txt.gz": NEG},
        {"pos/all.txt": POS, "neg/all.txt": NEG},
        {"my_pos_texts.txt": ["", *POS], "my_neg_texts.txt": NEG},
        {"train/pos.txt": POS[5:], "test/pos.txt": POS[:5], "train/neg.txt": NEG},
        {"train_text.txt": TEXTS, "train_labels.txt": LABELS},
        {"a.txt": [*TEXTS, "", ""], "b.txt": LABELS},
        {"d.x": ["text", *TEXTS], "d.y": ["label", *LABELS]},
        {
            "train/seq.in": TEXTS[9:],
            "train/label": LABELS[9:],
            "test/seq.in": TEXTS[:9],
            "test/label": LABELS[:9],
        },
    ],
    ids=lambda contents: next(iter(contents)),
)
def test_a_line_is_a_text_and_a_name_or_another_file_labels_it(contents):
    assert sorted(pairs(folder(contents))) == sorted(ROWS)
    saved(zipped({name.removesuffix(".gz"): lines(own) for name, own in contents.items()}), "d.zip")
    assert sorted(pairs("d.zip")) == sorted(ROWS)


def test_a_blank_line_keeps_texts_and_labels_in_step():
    folder({"texts.txt": ["", *TEXTS, "no label here"], "labels.txt": ["pos", *LABELS, ""]})
    assert pairs("top") == [("", "pos"), *ROWS, ("no label here", "")]


def test_a_task_joins_texts_to_labels_that_are_on_s3(bucket):
    for name, items in {"texts.txt": TEXTS, "labels.txt": ["neg", "neg", *LABELS[2:]]}.items():
        Store(f"s3://{bucket}").files.write(f"d/{name}", lines(items).encode())
    assert prepared(f"s3://{bucket}/d/")["class_sizes"] == [21, 19]


def test_the_names_of_files_can_give_the_split():
    folder({"train.pos": POS[5:], "test.pos": POS[:5], "train.neg": NEG})
    found = Counter((row.split, row.label) for row in read("top", split="file"))
    assert found == {("train", "pos"): 15, ("test", "pos"): 5, ("train", "neg"): 20}


SPACED = [f"{label} {text}" for text, label in ROWS]


@pytest.mark.parametrize(
    ("contents", "message", "options", "labels"),
    [
        ({"1.txt": NEG, "5.txt": POS}, "add --label file", {"label": "file"}, {"1", "5"}),
        ({"d.txt": SPACED}, "--separator space", {"separator": "space"}, {"neg", "pos"}),
        (
            {"shop.txt": SPACED[:20], "cafe.txt": SPACED[20:]},
            "--separator space",
            {"separator": " "},
            {"neg", "pos"},
        ),
    ],
)
def test_an_ambiguous_layout_names_the_option_that_reads_it(contents, message, options, labels):
    with pytest.raises(BadInput, match=message):
        read(folder(contents))
    assert {row.label for row in read("top", **options)} == labels
    assert sorted(row.text for row in read("top", **options)) == sorted(TEXTS)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"texts.txt": TEXTS, "labels.txt": LABELS[1:]}, r"40 lines, and .*labels.txt has 39"),
        ({"a.txt": TEXTS, "b.txt": TEXTS, "labels.txt": LABELS}, "do not pair off"),
        ({"train.txt": POS, "test.txt": NEG}, "names give no classes"),
        ({"pos.html": POS, "neg.html": NEG}, r"\.html files cannot be read"),
        ({"texts.txt": POS, "script.py": NEG}, r"\.py files cannot be read"),
    ],
)
def test_files_that_make_no_dataset_are_refused(contents, message):
    with pytest.raises(BadInput, match=message):
        read(folder(contents))


@pytest.mark.parametrize("mark", ",;\t")
def test_tables_named_txt_are_not_classes(mark):
    rows = [
        f"{text.replace(',', '')}{mark}{label * (n % 5 > 0)}"
        for n, (text, label) in enumerate(ROWS)
    ]
    folder(
        {"shop.txt": [f"text{mark}label", *rows[:20]], "cafe.txt": [f"text{mark}label", *rows[20:]]}
    )
    assert {row.label for row in read("top")} == {"neg", "pos", ""}


@pytest.mark.parametrize(
    "content",
    [
        lines(SPACED),
        lines(["label text", *SPACED]),
        lines(f"{text}  {label}" for text, label in ROWS),
        delimited(ROWS, delimiter=" ").decode(),
    ],
    ids=["first", "header", "last", "quoted"],
)
def test_a_space_parts_a_label_from_its_text(content):
    assert pairs(saved(content.encode(), "d.txt"), separator=" ") == ROWS


def test_the_labels_end_is_asked_for_if_both_ends_repeat():
    rows = [(f"@shop {text}", label) for text, label in ROWS]
    saved(lines(map(" ".join, rows)).encode(), "d.txt")
    with pytest.raises(BadInput, match="--text 1 for the last"):
        read("d.txt", separator=" ")
    assert pairs("d.txt", separator=" ", text=1) == rows


@pytest.mark.parametrize(
    "shape",
    [
        lambda rows: rows,
        lambda rows: [{"text": text, "label": label} for text, label in rows],
        lambda rows: {"text": [row[0] for row in rows], "label": [row[1] for row in rows]},
    ],
    ids=["lists", "objects", "columns"],
)
def test_the_keys_of_a_json_object_give_the_split(shape):
    parts = {"Train": ROWS[:20], "more_train": ROWS[20:26], "dev": ROWS[26:30], "test": ROWS[30:]}
    document = {"version": 2} | {key: shape(rows) for key, rows in parts.items()}
    saved(json.dumps(document).encode(), "d.json")
    assert pairs("d.json") == ROWS
    assert [row.split for row in read("d.json")] == ["train"] * 26 + ["dev"] * 4 + ["test"] * 10


def test_a_study_keeps_the_split_that_the_keys_give():
    saved(
        json.dumps({"train": ROWS[:26], "val": ROWS[26:30], "test": ROWS[30:]}).encode(), "d.json"
    )
    assert prepared("d.json")["folds"] == [{"train": 26, "validation": 4, "test": 10}]


ARFF = "% note\n\n@attribute 'the text' STRING\n@Attribute class {neg, 'so so'}\n@data\n"


def test_arff_may_be_sparse_weighted_or_unlabelled():
    rows = ["'50% {off}', neg % why", "\"b\",'so so',{2}", "c,?", "{0 d}", "{0 '?', 1 'so so'}"]
    assert pairs(saved((ARFF + lines(rows)).encode(), "d.arff"), text="the text") == [
        ("50% {off}", "neg"),
        ("b", "so so"),
        ("c", ""),
        ("d", "neg"),
        ("?", "so so"),
    ]
    with pytest.raises(BadInput, match="line 6: it does not fit the 2 attributes"):
        read(saved((ARFF + "'it's bad',neg\n").encode(), "d.arff"))


@settings(max_examples=30)
@given(st.lists(texts, min_size=1, max_size=5))
def test_any_text_reads_back_from_arff(tmp_path_factory, written):
    escapes = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
    content = ARFF + lines(f"'{text.translate(escapes)}',neg" for text in written)
    path = saved(content.encode(), tmp_path_factory.mktemp("any") / "d.arff")
    assert [row.text for row in read(path, text=1)] == written


ANSWERS = ["accept", "reject", "ignore", "Accept."] * 9 + ["accept", "reject", "maybe", "accept"]


@pytest.mark.parametrize("name", ["d.jsonl", "d.csv", "d.parquet"])
def test_only_an_accepted_answer_is_a_label(name):
    table = pd.DataFrame({"text": TEXTS, "label": LABELS, "answer": ANSWERS, "site": "ab"})
    table.to_json("d.jsonl", orient="records", lines=True)
    table.to_csv("d.csv")
    table.to_parquet("d.parquet")
    assert [row.label for row in read(name)] == ["neg", "", "", "pos"] * 10
    assert [row.label for row in read(name, label="answer")][:3] == ["accept", "reject", ""]
    assert {row.label for row in read(name, label="site")} == {"ab"}


def test_prodigys_choices_are_labels_and_its_options_are_not():
    shown = {"options": [{"id": "a"}, {"id": "b"}], "config": {"choice_style": "single"}}
    given = [(["a"], "accept"), (["b"], "ignore"), ([], "accept"), (["b"], "accept")]
    json_lines({"text": "x", "accept": own, "answer": answer, **shown} for own, answer in given)
    assert [row.label for row in read("d.jsonl")] == [("a",), "", "", ("b",)]


def annotation(*choices, question="mood", **more):
    return {"result": [{"from_name": question, "value": {"choices": list(choices)}}], **more}


def label_studio(*annotated):
    tasks = [
        {"id": n, "data": {"text": f"text of task {n}"}, "annotations": own, "project": 1}
        | {"predictions": [annotation("guess")]}
        for n, own in enumerate(annotated)
    ]
    return saved(json.dumps(tasks).encode(), "d.json")


def test_label_studios_label_is_the_commonest_answer_that_stands():
    a, b, cancelled = annotation("a"), annotation("b"), annotation("b", was_cancelled=True)
    truth = annotation("b", ground_truth=True)
    cases = [
        [a],
        [cancelled],
        [cancelled, a],
        [b, a, a],
        [a, b],
        [a, a, truth],
        [annotation(*"ba")],
    ]
    found = [row.label for row in read(label_studio(*[[]] * 250, *cases))]
    assert found == [""] * 250 + [("a",), "", ("a",), ("a",), "", ("b",), ("a", "b")]


def test_label_studios_question_is_named_if_there_are_several():
    label_studio([annotation("a"), annotation("food", question="topic")])
    with pytest.raises(BadInput, match=r"'annotations\.mood', 'annotations\.topic'"):
        read("d.json")
    assert pairs("d.json", label="annotations.topic") == [("text of task 0", ("food",))]


def test_label_studios_short_exports_wrap_several_labels():
    both = {"choices": ["a", "b"]}
    json_lines([{"text": "x", "label": "a"}, {"text": "y", "label": both}])
    saved(delimited([("x", "a"), ("y", json.dumps(both))]), "d.csv")
    assert pairs("d.jsonl") == pairs("d.csv") == [("x", "a"), ("y", ("a", "b"))]


@pytest.mark.parametrize("label", [[{"start": 0, "label": "a"}], [[0, 4, "a"]]])
def test_an_object_is_no_name_for_a_class(label):
    json_lines([{"text": "x", "label": label}])
    saved(delimited([("x", json.dumps(label))]), "d.csv")
    for name in ("d.jsonl", "d.csv"):
        with pytest.raises(BadInput, match="a label must be a name or a number"):
            read(name)


NAMES = {"names": ["neg", "pos"], "_type": "ClassLabel"}


def hugging_face(values, feature):
    notes = {"huggingface": json.dumps({"info": {"features": {"label": feature}}})}
    columns = {"text": TEXTS[: len(values)], "label": values}
    parquet.write_table(pyarrow.table(columns, metadata=notes), "d.parquet")
    return "d.parquet"


@pytest.mark.parametrize(
    ("values", "feature", "labels"),
    [
        ([1, 0, -1, None], NAMES, ["pos", "neg", "", ""]),
        ([[0, 1], [1, 0]], {"feature": NAMES}, [("neg", "pos"), ("pos", "neg")]),
        ([[1], []], [NAMES], [("pos",), ()]),
        ([1, 0, -1], {"dtype": "int64"}, ["1", "0", "-1"]),
        (["good", "bad"], NAMES, ["good", "bad"]),
    ],
)
def test_hugging_faces_numbers_get_their_names(values, feature, labels):
    assert [row.label for row in read(hugging_face(values, feature))] == labels


def test_a_number_with_no_name_is_refused():
    with pytest.raises(BadInput, match="row 2: its label is '2', and the file names 2 classes"):
        read(hugging_face([1, 2], NAMES))


def test_a_labels_column_may_hold_its_name_or_a_dash():
    rows = [("w", "Joy", "---"), ("x", "-", "ANGER"), ("y", "joy", "anger"), ("z", "not_joy", "—")]
    saved(delimited(rows * 3, ["text", "joy", "anger"]), "d.csv")
    with pytest.raises(BadInput, match="give --label 2-3"):
        read("d.csv")
    saved(delimited(rows * 3, ["text", "joy", "anger"], above="Moods, May\n"), "d.csv")
    found = [row.label for row in read("d.csv", label="joy,anger")]
    assert found == [("joy",), ("anger",), ("joy", "anger"), ()] * 3


@pytest.mark.parametrize(
    "spelling", ["positive.", "Positive;", "'positive'", "“positive.”", "positive ,"]
)
def test_a_label_with_a_stray_mark_is_merged_and_counted(spelling):
    rows = [("x", "positive")] * 9 + [("y", spelling)] * 6
    seen = inspect([saved(delimited(rows), "d.csv")], Dataset(path="d.csv"))
    assert (seen["labels"], seen["merged"]) == ({"positive": 15}, {"positive": {spelling: 6}})


def test_what_was_merged_is_shown_and_recorded():
    saved(delimited([*ROWS, ("one more text", "pos.")]), "d.csv")
    assert prepared("d.csv")["merged_labels"] == {"pos": {"pos.": 1}}
    assert "21  'pos' (1 as 'pos.')" in stembench("inspect", "d.csv").stdout


def test_signs_that_mean_something_keep_labels_apart():
    labels = "C C++ C# 1 -1 .1 1.1 11 1+ A A+ A- A* A' yes yes? . , ! !! :) :( .NET NET".split()  # noqa: SIM905
    assert len(set(map(class_of, labels))) == len(labels)
    assert {class_of(label) for label in ("1", "1.", "1.0", "+1")} == {"1"}


@pytest.mark.parametrize(
    ("first", "labels"),
    [
        ("My secret diary.,rare", LABELS),
        ("this is my own secret text,comment", LABELS),
        ("this is my own secret text,N/A", [0, 1] * 20),
        ("this is my own secret text,?", [0, 1] * 20),
    ],
)
def test_a_first_row_with_an_odd_label_is_not_taken_for_a_header(first, labels):
    saved(delimited(zip(TEXTS, labels, strict=True), None, f"{first}\n"), "d.csv")
    with pytest.raises(BadInput, match=r"a header or a row\?"):
        read("d.csv")
    assert len(read("d.csv", header=0)) == 41


def test_a_surveys_question_above_numbers_is_a_header():
    header = ["What did you think of your stay?", "stars"]
    assert len(read(saved(delimited(zip(TEXTS, [1, 5] * 20, strict=True), header), "d.csv"))) == 40


LONG = "word " * 4000
REPEATS = pyarrow.DictionaryArray.from_arrays([0] * 600, [LONG])


@pytest.mark.parametrize(
    ("column", "options"),
    [
        (REPEATS, {}),
        ([LONG] * 600, {}),
        ([LONG] * 600, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
        (["short"] * 300 + [LONG] * 300, {}),
        ([[LONG] * 3] * 200, {}),
        (pyarrow.StructArray.from_arrays([REPEATS], ["body"]), {}),
    ],
    ids=["category", "string", "shared start", "late", "list", "nested"],
)
def test_each_repeat_in_a_parquet_file_counts_towards_its_size(monkeypatch, column, options):
    parquet.write_table(pyarrow.table({"text": column}), "d.parquet", compression="zstd", **options)

    def count():
        [reading] = settle({"rows": ["d.parquet"]}, Source(path="d.parquet"))["rows"].values()
        return len(list(read_rows(at("d.parquet"), reading)))

    monkeypatch.setattr(files, "ALWAYS_ALLOWED", 13_000_000)
    assert count() == len(column)
    monkeypatch.setattr(files, "ALWAYS_ALLOWED", 1 << 20)
    with pytest.raises(BadInput, match="unpacks to over 200 times its size"):
        count()


@pytest.mark.parametrize("name", ["d.json", "d.jsonl", "d.txt"])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_json_may_nest_only_so_deep(name, opening, closing):
    def nested(depth):
        inner = f"{opening * (depth - 1)}1{closing * (depth - 1)}"
        Path(name).write_text(f'{{"text": "x", "label": "a", "more": {inner}}}\n' * 2)
        return name

    assert pairs(nested(DEEPEST)) == [("x", "a")] * 2
    for depth in (DEEPEST + 1, 900, 100_000):
        with pytest.raises(BadInput, match="line 1: its lists and objects nest over 100 deep"):
            read(nested(depth))


def files_of(names, lines):
    for name in names:
        Path("d", name).parent.mkdir(parents=True, exist_ok=True)
        Path("d", name).write_text("\n".join(lines))
    return "d"


@pytest.mark.parametrize("sides", [[""], ["train_", "test_"]])
def test_a_word_such_as_testing_stays_in_a_classs_name(sides):
    classes = ["software_testing", "software_development", "sales"]
    folder = files_of([f"{side}{name}.txt" for side in sides for name in classes], TEXTS)
    assert {row.label for row in read(folder)} == set(classes)


@pytest.mark.parametrize(
    "lines",
    [
        [f"{text}@{label}" for text, label in zip(TEXTS, LABELS, strict=True)],
        [f"{label}###{text}" for text, label in zip(TEXTS, LABELS, strict=True)],
        TEXTS[:3],
    ],
    ids=["label last", "label first", "a document"],
)
def test_files_are_not_taken_for_classes_if_they_may_be_something_else(lines):
    with pytest.raises(BadInput, match="the class of each of its lines"):
        read(files_of(["amazon.txt", "yelp.txt"], lines))


@pytest.mark.parametrize(
    "header",
    [["Customer review text body", "Overall feeling"], ["Please describe your visit.", "Mood"]],
)
def test_a_long_name_is_a_header_beside_one_that_is_unlike_the_labels(header):
    saved(delimited(zip(TEXTS, LABELS, strict=True), header), "d.csv")
    assert len(read("d.csv")) == len(TEXTS)


def test_an_exclamation_mark_may_grade_a_label():
    assert len(set(map(class_of, ["good", "good!", "good!!"]))) == 3
