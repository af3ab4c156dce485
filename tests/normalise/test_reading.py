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
        (b"text,label\n", "empty below its header"),
        (b"text,label\nfine,a\ncaf\xe9,b\n", "line 3: this is not UTF-8"),
        ("text,label\nfine,a\n".encode("utf-16"), "line 1: this is not UTF-8"),
        (b'text,label\nfine,a\n"open,b\nswallowed,c\n', "line 3: the quotes do not match"),
        (b"text,label\nfine,a\none, two,b\n", "line 3: it has 3 fields and the header has 2"),
        (b"text,label\nfine,a\ncut sho", "line 3: it has 1 field"),
        (b"My reviews\ntext,label\nfine,a\n", "Keep the header on the first line"),
        (b"a fine film,a\na bad film,b\na good film,a\nan ok film,a\nnot for me,b\n", "like data"),
        (b"a,b,label\nthe first one,the second one,x\n", "which column holds the texts"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(see, content, message):
    with pytest.raises(BadInput, match=message):
        see(content)


def test_a_cut_gzip_file_is_refused(see):
    with pytest.raises(BadInput, match="gzip data is damaged"):
        see(gzip.compress(CLEAN)[:-10], "data.csv.gz")


fields = st.text(st.characters(codec="utf-8", exclude_characters="\0"))


@given(st.lists(st.tuples(fields.filter(str.strip), fields)), st.sampled_from(reader.SEPARATORS))
def test_any_texts_and_labels_read_back(tmp_path_factory, rows, separator):
    path = write_csv(tmp_path_factory.mktemp("csv") / "d.csv", rows, delimiter=separator)
    reading = {"format": "table", "text_index": 0, "label_index": 1}
    with Path(path).open("rb") as stream:
        assert list(reader.rows(stream, "d.csv", reading)) == rows
