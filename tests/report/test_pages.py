import csv
import io
import shutil
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from stembench_report.blocks import Table
from stembench_report.paper import as_latex
from tests.conftest import skip_unless_in_ci
from tests.helpers import reviews, write_csv
from tests.report.staged import staged_report

ODD = ["<script>x</script>", "=1+1", "a|b", "50%_&", "*[x](http://y)*", "w" * 150]


@pytest.fixture
def odd_report(here):
    rows = [
        (f"{ODD[row % len(ODD)]} {text}", ODD[row % len(ODD)])
        for row, (text, _) in enumerate(reviews(600))
    ]
    write_csv("reviews.csv", rows)
    return staged_report(
        lambda cell: 0.8 + (cell.method == "porter") / 10 if cell.seed != 4 else None,
        datasets={"a <b> `c` & d": "reviews.csv"},
        embeddings="cbow",
        seeds=4,
    )


def test_labels_and_texts_stay_text_in_html_and_markdown(odd_report):
    [example, _] = odd_report.data["vocabulary"][1]["quotes"]["fixed"]
    markdown = MarkdownIt().enable("table").render(odd_report.files["report.md"].decode())
    for page in (odd_report.files["report.html"].decode(), markdown):
        parser, tags, texts = HTMLParser(), set(), []
        parser.handle_starttag = lambda tag, attributes, tags=tags: tags.add(tag)
        parser.handle_data = texts.append
        parser.feed(page)
        assert {*ODD, example["text"]} <= set(texts)
        assert tags.isdisjoint({"script", "em", "a", "b"})


def test_labels_stay_text_in_the_files_for_a_paper(odd_report):
    files = {
        name.removeprefix("report-paper/1-a-b-c-d-"): file
        for name, file in odd_report.files.items()
    }
    table = list(csv.DictReader(io.StringIO(files["classes.csv"].decode("utf-8-sig"))))
    assert {row["Class"] for row in table} == set(ODD) - {"=1+1"} | {"'=1+1"}
    [_, porter, *_] = csv.DictReader(io.StringIO(files["verdicts.csv"].decode("utf-8-sig")))
    assert (
        0
        < float(porter["95% interval low"])
        < float(porter["Gain"])
        < float(porter["95% interval high"])
    )
    for escaped in (r"50\%\_\&", r"a\textbar{}b", r"\textless{}script\textgreater{}"):
        assert escaped in files["classes.tex"].decode()
    assert files["gains.pdf"].startswith(b"%PDF")
    assert b"porter" in files["gains.svg"]
    assert b"max_tokens = 400" in files["report-paper/methods.txt"]


def test_latex_commands_in_a_label_are_not_run():
    assert r"{[}1] \textbackslash{}input\{x\}" in as_latex(Table(["Class"], [[r"[1] \input{x}"]]))


def test_the_page_needs_no_network_and_fits_every_screen(odd_report, here):
    if not (chromium := shutil.which("chromium")):
        skip_unless_in_ci("looking at the page needs `chromium` on the PATH")
    (here / "alone.html").write_bytes(odd_report.files["report.html"])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        for width in (1280, 360):
            page, requests = (
                browser.new_page(viewport={"width": width, "height": 800}, offline=True),
                [],
            )
            page.on("request", lambda request, requests=requests: requests.append(request.url))
            page.goto((here / "alone.html").as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert requests == [(here / "alone.html").as_uri()]
            assert page.locator("script").count() == 0
            assert page.locator("figure svg").count() == 3
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            # A wide table scrolls within its own box; nothing else may stick out.
            edges = page.locator("body *:not(.table *, svg *)").evaluate_all(
                "all => all.map(one => one.getBoundingClientRect().right)"
            )
            assert max(edges) <= width
