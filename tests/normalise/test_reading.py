import gzip

import pytest

from stembench.errors import BadInput
from stembench.sources import Dataset
from stembench_normalise import inspection
from tests.helpers import reviews, write_csv

CLEAN = b'review,sentiment\n"Good, ""very""\ngood film",pos\nNA,neg\nnot my kind of film,neg\n'
TEXTS = ['Good, "very"\ngood film', "NA", "not my kind of film"]


def inspect(paths, **options):
    return inspection.inspect(list(map(str, paths)), Dataset(path="given", **options))


@pytest.fixture
def see(tmp_path):
    def see(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content)
        return inspect([tmp_path / name], **options)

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
        (CLEAN.replace(b'""very""', b'\\"very\\"'), "data.csv"),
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
    seen = inspect([write_csv(tmp_path / "d.csv", rows, ["id", "v1", "v2"])])
    assert (seen["text"], seen["label"]) == ("v2", "v1")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        (b"text,label\n", "only a header"),
        (b"text,label\nfine,a\ncaf\xe9,b\n", "line 3: this is not UTF-8 text.*--encoding"),
        ("text,label\nfine,a\n".encode("utf-16-le"), "line 1: this is not UTF-8"),
        (b'text,label\nfine,a\n"cut, short\n', "line 3: the quotes do not match"),
        (b'text,label\nfine,a\n"so big,a\nfine,b\nit is 27",a\n', "line 3: a quote opens here"),
        (b"text,label\nfine,a\nfine,a,a note\n", "line 3: it has 3 fields and the table has 2"),
        (b"text,label\nfine,a\ncut sho", "line 3: it has 1 field"),
        (b"title,text,label\nmy own long title,x,a\none, two,x,a\n", "line 3: it has 4 fields"),
        (b"a,b,label\nthe first one,the second one,x\n", "which column holds the texts"),
        (b"v1,spam\nwin a big prize right now friend,spam\n", "a header or a row"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(see, content, message):
    with pytest.raises(BadInput, match=message):
        see(content, label="label" if b"label" in content else 2)


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        (b'text,label\nfine,b\n"open,b\nnext,c\n', {}, ["fine", '"open', "next"]),
        (b'text\tlabel\n"so\ta\nfine\tb\n27"\ta\n', {}, ['"so', "fine", '27"']),
        (
            b'"Wow" he said\t1\n" no\t0\nyes "\t1\nok\t0\n',
            {"text": 1},
            ['"Wow" he said', '" no', 'yes "', "ok"],
        ),
        (b'text,label\n"so,a\nfine,a\n27",a\n', {"quote": "none"}, ['"so', "fine", '27"']),
        (b'text,label\n"so,a\nfine,a\n27",a\n', {"quote": '"'}, ["so,a\nfine,a\n27"]),
        (b"text,label\none, two,b\nfine,b\n", {}, ["one, two", "fine"]),
        (b"label|text|n|\na|one|two|5|\na|three|6|\n", {}, ["one|two", "three"]),
        (
            b"label,text,,\n" + b"a,x,,\n" * 4 + b"a,one, two, three\n" + b"a,x,,\n",
            {},
            [*"xxxx", "one, two, three"],
        ),
        (b'"label", "text"\n"a", "one, two"\n', {}, ["one, two"]),
        (b"label,text,note\na,one\na,two,x\n", {}, ["one", "two"]),
        (b"text,label\ncaf\xe9,a\n", {"encoding": "latin-1"}, ["café"]),
        ("text,label\ncafé,a\n".encode("utf-8-sig"), {"encoding": "latin-1"}, ["café"]),
        (b"one@a\ntwo@a\n", {"separator": "@", "text": 1, "label": 2}, ["one", "two"]),
        (b"text,label\none,a\n", {"header": 0, "text": 1, "label": 2}, ["text", "one"]),
        (b"Subject,Body,label\nHi,you,a\n,me,a\n", {"text": "subject,BODY"}, ["Hi\nyou", "me"]),
        (b"0,1\none,a\ntwo,a\n", {"text": "0", "label": "1"}, ["one", "two"]),
        (
            b"what a fine film,comment\nis it fine,question\nso it is,comment\nis it so,question\n",
            {},
            ["what a fine film", "is it fine", "so it is", "is it so"],
        ),
    ],
)
def test_no_row_is_lost_or_cut(see, content, options, texts):
    seen = see(content, **options)
    assert seen["labels"]
    assert seen["sample"] == texts


def test_usual_names_outrank_the_look_of_a_column(see):
    rows = "".join(f"hi{n},a note of many words {n},class{n},train\n" for n in range(9))
    seen = see(f"text,note,label,split\n{rows}".encode())
    assert (seen["text"], seen["label"]) == ("text", "label")


def test_the_first_file_settles_the_columns_and_an_empty_one_adds_nothing(tmp_path):
    wordy = [("", text, label) for text, label in reviews(10)]
    titled = [(text, "short", label) for text, label in reviews(10)]
    files = [
        str(write_csv(tmp_path / f"{number}.csv", rows, ["title", "words", "label"]))
        for number, rows in enumerate([[], wordy, titled])
    ]
    seen = inspect(files)
    assert (seen["rows"], seen["text"]) == (20, "words")


def test_a_corpus_saved_with_tabs_gives_only_its_texts(see):
    assert see(b"1\ta fine film\n2\ta bad film\n", "data.txt")["sample"] == [
        "a fine film",
        "a bad film",
    ]


def lines(rows):
    return "".join(f"{text},{label}\n" for text, label in rows)


MANY = lines(reviews(210))
LONG = "a text that has far more than five words"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f'text,label\n{MANY}"so,positive\nbig",late\nfine,late\n', "line 212: a quote opens"),
        (f"{LONG},rare\n{MANY}", "a header or a row"),
        (f"text,label\n{MANY}both,positive|negative\n", "one label or several"),
        ("words,label,content\n" + MANY.replace("\n", ",video\n"), "which column holds the texts"),
    ],
    ids=["quotes", "header", "labels", "text"],
)
def test_doubt_beyond_the_first_rows_is_refused_too(see, content, message):
    with pytest.raises(BadInput, match=message):
        see(content.encode())


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (f"text,label\n{LONG},comment\n{MANY}", 211),
        (f"{LONG},\n{LONG} too,\n{MANY}", 212),
        (f"text, label\n{MANY}\ufefftext, label\n{MANY}", 420),
        (
            "text,label\n" + "".join(f"{n},{line}\n" for n, line in enumerate(MANY.splitlines())),
            210,
        ),
    ],
    ids=["a class with a usual name", "no labels at first", "joined files", "from R"],
)
def test_the_header_takes_no_row_and_gives_none(see, content, rows):
    seen = see(content.encode())
    assert (seen["rows"], seen["labels"]["positive"]) == (rows, rows // 210 * 105)


def test_a_file_unlike_a_headerless_first_one_is_refused(tmp_path):
    first = write_csv(tmp_path / "a.csv", reviews(10), next(reviews(seed=1)))
    second = write_csv(tmp_path / "b.csv", (row[::-1] for row in reviews(10)), ["label", "text"])
    with pytest.raises(BadInput, match="it is not laid out as"):
        inspection.settle({"rows": [str(first), str(second)]}, Dataset(path="given"))
