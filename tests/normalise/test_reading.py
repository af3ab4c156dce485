import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stembench.errors import BadInput
from stembench_normalise import reader
from stembench_normalise.inspection import inspect
from tests.helpers import reviews, write_csv

CLEAN = b'review,sentiment\n"Good, ""very""\ngood film",pos\nNA,neg\nnot my kind of film,neg\n'
TEXTS = ['Good, "very"\ngood film', "NA", "not my kind of film"]


@pytest.fixture
def see(tmp_path):
    def see(content, name="data.csv", text=None, label=None):
        (tmp_path / name).write_bytes(content)
        return inspect([str(tmp_path / name)], text, label)

    return see


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CLEAN, "data.csv"),
        (gzip.compress(CLEAN), "DATA.CSV.GZ"),
        (b"\xef\xbb\xbf" + CLEAN, "data.csv"),
        (CLEAN.replace(b"g\n", b"g\r\n").replace(b"s\n", b"s\r"), "data.csv"),
        (b"\n" + CLEAN.replace(b"NA", b"\n,\nNA") + b"\n\n", "data.csv"),
        (CLEAN.replace(b",s", b";s").replace(b",p", b";p").replace(b",n", b";n"), "data.csv"),
        (CLEAN.replace(b",s", b"\ts").replace(b",p", b"\tp").replace(b",n", b"\tn"), "data.tsv"),
        (CLEAN.replace(b"review,", b"Review , "), "data.csv"),
        (CLEAN.replace(b"film,neg", b"film, NEG "), "data.csv"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(see, content, name):
    seen = see(content, name)
    assert (seen["rows"], seen["labels"], seen["sample"]) == (3, {"neg": 2, "pos": 1}, TEXTS)


def test_plain_text_has_a_text_on_each_line(see):
    seen = see(gzip.compress("one\u0085line\r\n\ntwo".encode()), "corpus.txt.gz")
    assert (seen["rows"], seen["label"], seen["sample"]) == (2, None, ["one\u0085line", "two"])


def test_whole_numbers_are_one_class_however_they_are_written(see):
    assert see(b"text,label\na,1\nb,1.0\nc,1\nd,10\ne,\n")["labels"] == {"1": 3, "10": 1}


def test_columns_with_unusual_names_are_known_by_their_content(tmp_path):
    rows = [(number, label, text) for number, (text, label) in enumerate(reviews())]
    seen = inspect([str(write_csv(tmp_path / "d.csv", rows, ["id", "v1", "v2"]))], None, None)
    assert (seen["text"], seen["label"]) == ("v2", "v1")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        (b"text,label\n", "only a header"),
        (b"text,label\nfine,a\ncaf\xe9,b\n", "line 3: this is not UTF-8"),
        ("text,label\nfine,a\n".encode("utf-16"), "line 1: this is not UTF-8"),
        (b'text,label\nfine,a\n"open,b\nswallowed,c\n', "line 3: the quotes do not match"),
        (b"text,label\nfine,a\none, two,b\n", "line 3: it has 3 fields and the header has 2"),
        (b"text,label\nfine,a\ncut sho", "line 3: it has 1 field"),
        (b"My reviews\ntext,label\nfine,a\n", "Keep the header on the first line"),
        (
            b"a fine film,a\na bad film,b\na good film,a\nan ok film,a\nnot for me,b\n",
            "like a header",
        ),
        (b"sep=,\ntext,label\na fine film,a\na bad film,a\nnot for me,a\n", "like a header"),
        (b"Survey,May\ntext,label\na fine film,a\na bad film,a\nnot for me,a\n", "like a header"),
        (b'text\tlabel\n"so big\ta\nfine\tb\nit is 27"\ta\n', "line 2: a quote opens here"),
        (b"a,b,label\nthe first one,the second one,x\n", "which column holds the texts"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(see, content, message):
    with pytest.raises(BadInput, match=message):
        see(content)


def test_usual_names_outrank_the_look_of_a_column(see):
    rows = "".join(f"hi,a note of many words {n},class{n},train\n" for n in range(9))
    seen = see(f"text,note,label,split\n{rows}".encode())
    assert (seen["text"], seen["label"]) == ("text", "label")


def test_the_first_file_settles_the_columns_and_an_empty_one_adds_nothing(tmp_path):
    wordy = [("", text, label) for text, label in reviews(10)]
    titled = [(text, "short", label) for text, label in reviews(10)]
    files = [
        str(write_csv(tmp_path / f"{number}.csv", rows, ["title", "words", "label"]))
        for number, rows in enumerate([[], wordy, titled])
    ]
    seen = inspect(files, None, None)
    assert (seen["rows"], seen["text"]) == (20, "words")


def test_a_table_saved_as_plain_text_is_no_corpus(see):
    with pytest.raises(BadInput, match="its lines have columns"):
        see(b"a fine film\tpos\na bad film\tneg\n", "data.txt")


def test_a_cut_gzip_file_is_refused(see):
    with pytest.raises(BadInput, match="gzip data is damaged"):
        see(gzip.compress(CLEAN)[:-10], "data.csv.gz")


fields = st.text(st.characters(codec="utf-8", exclude_characters="\0"))


@given(st.lists(st.tuples(fields.filter(str.strip), fields)), st.sampled_from(",;|"))
def test_any_texts_and_labels_read_back(tmp_path_factory, rows, separator):
    path = write_csv(tmp_path_factory.mktemp("csv") / "d.csv", rows, delimiter=separator)
    reading = {"format": "table", "text_index": 0, "label_index": 1}
    with Path(path).open("rb") as stream:
        assert list(reader.rows(stream, "d.csv", reading)) == rows
