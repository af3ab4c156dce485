"""stembench changes only files that it wrote and that nobody has changed since."""

import json
import os
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

import stembench
from stembench import checksums, specs
from stembench.cli import stembench as cli
from stembench.errors import BadInput
from stembench.output_folder import RECEIPT, OutputFolder
from stembench.results import PAGES, PAPER, PAPER_FILE, REPORT, check_report_folder, report_in
from stembench.store import Store
from stembench.store.folder import Folder
from tests.core.made_up import command
from tests.helpers import run_here, study, write_reviews, write_study
from tests.report.staged import staged_report

pytestmark = pytest.mark.usefixtures("here")
OLD = {"report.md": b"old", f"{PAPER}/1-old-scores.csv": b"old", "results.json": b"old"}
NEW = {"report.md": b"new", f"{PAPER}/1-new-scores.csv": b"new", "results.json": b"new"}
QUICK = ["run", "--data", "reviews.csv", "--methods", "none", "--jobs", "1"]


def files_in(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != RECEIPT)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def refused(*arguments, match):
    before = files_in(".")
    with pytest.raises(BadInput, match=match):
        CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert files_in(".") == before


@pytest.mark.parametrize("name", [*PAGES, f"{PAPER}/1-reviews-scores.tex", PAPER, RECEIPT])
def test_every_writer_refuses_a_users_file_before_any_work(name, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", os.devnull)
    Folder(Path("mine")).write(name, b"mine")
    for verb in ("run", "report", "submit"):
        write_study()
        refused(verb, "study.yaml", "--out", "mine", match=name)
    refused(*QUICK, "--out", "mine", match=name)
    with pytest.raises(BadInput, match=name):
        stembench.run(study(), out="mine")
    assert not Path(".stembench").exists()
    with pytest.raises(BadInput, match=name):
        staged_report(lambda cell: 0.8).write("mine")
    assert files_in("mine") == ({} if name == RECEIPT else {name: b"mine"})


def test_an_input_is_not_overwritten():
    Path("mine").mkdir()
    write_reviews("mine/runs.csv")
    refused("run", "--data", "mine/runs.csv", "--out", "mine", match="runs.csv")


def test_the_early_check_knows_every_name_of_a_report():
    options = {"ablate": ["porter", "stopwords"], "embeddings": ["cbow", "random"], "seeds": 2}
    datasets = {"評論": "reviews.csv", "My reviews": "reviews.csv"}
    for name in staged_report(lambda cell: 0.8, datasets=datasets, **options).files:
        assert name in PAGES or PAPER_FILE.fullmatch(name.removeprefix(f"{PAPER}/")), name


def test_a_saved_study_is_replaced_until_it_is_edited_and_then_still_runs():
    Path("out").mkdir()
    Path("out/.writable").write_text("mine")
    command(*QUICK, "--out=out")
    command(*QUICK, "--out=out", "--no-texts")
    saved = Path("out/study.yaml")
    assert "quote_texts" in saved.read_text()
    saved.write_text(edited := saved.read_text() + "margin: 0.02\n")
    refused(*QUICK, "--out=out", match="wrote them: study.yaml")
    command("run", str(saved), "--out=out")
    assert (saved.read_text(), Path("out/.writable").read_text()) == (edited, "mine")


def test_an_edited_report_is_kept_and_a_deleted_one_is_made_again():
    run_here()
    run = ["run", write_study(), "--store=store"]
    command(*run)
    page = Path("study-report/report.md")
    content = page.read_bytes()
    page.write_bytes(content.swapcase())
    refused(*run, match="changed since stembench wrote them: report.md")
    page.rename(page.with_name("notes.md"))
    command(*run)
    assert page.read_bytes() == content


def test_a_report_between_two_runs_does_not_pass_for_the_runs():
    run_here()
    arguments, page = [write_study(), "--store=store"], Path("study-report/results.json")
    command("run", *arguments)
    content = page.read_bytes()
    command("report", *arguments, "--no-texts")
    command("run", *arguments)
    assert page.read_bytes() == content


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to("../moved.md")])
def test_only_a_plain_file_is_replaced(make):
    report_in("out").write(OLD)
    Path("out/report.md").rename("moved.md")
    make(Path("out/report.md"))
    with pytest.raises(BadInput, match=r"report\.md"):
        report_in("out").write(NEW)


class Killed(Folder):
    def __init__(self, root, changes):
        super().__init__(root)
        self.left = iter(range(changes))

    def write(self, *arguments):
        next(self.left)
        super().write(*arguments)

    def delete(self, name):
        next(self.left)
        super().delete(name)


def test_a_write_can_be_killed_anywhere_and_twice():
    def finishes(folder, files, changes):
        try:
            OutputFolder(Killed(folder, changes), REPORT).write(files)
        except StopIteration:
            return False
        return True

    for first in count():
        for second in range(8):
            folder = Path(f"{first}-{second}")
            report_in(folder).write(OLD)
            finished = finishes(folder, NEW, first)
            finishes(folder, dict.fromkeys(OLD, b"between"), second)
            check_report_folder(folder)
            report_in(folder).write({"report.md": b"last"})
            assert files_in(folder) == {"report.md": b"last"}
        if finished:
            break
    assert first > len(NEW)


def test_an_earlier_releases_report_is_replaced_if_its_receipt_proves_it():
    for name, content in OLD.items():
        Folder(Path("out")).write(name, content)
    with pytest.raises(BadInput, match=r"kept no receipt.*another folder with --out"):
        check_report_folder("out")

    files = {name: checksums.of_bytes(content) for name, content in OLD.items()}
    receipt = {"format": 1, "source": "a", "files": files, "summary": "b"}
    Path("out", RECEIPT).write_text(json.dumps(receipt | {"checksum": checksums.of_json(receipt)}))
    report_in("out").write(NEW)
    assert files_in("out") == NEW


def test_an_edit_during_a_run_stops_no_training(monkeypatch):
    def edit_and_report(self, skip):
        Folder(Path("out")).write("report.md", b"mine")
        self.report()
        went_on.append(True)
        return {}

    went_on = []
    run_here()
    monkeypatch.setattr("stembench.local.Scheduler.run", edit_and_report)
    with pytest.raises(BadInput, match=r"report\.md"):
        stembench.run(study(), store="store", out="out", quiet=True)
    assert (went_on, files_in("out")) == ([True], {"report.md": b"mine"})


@pytest.mark.parametrize("name", ["pipeline.json", "model-words.json"])
def test_an_export_is_replaced_until_it_is_edited(name):
    run_here(classifiers="nbsvm")
    export = ["export", write_study(classifiers="nbsvm"), "--store=store", "--to=model"]
    command(*export, "--method=none")
    Path("model/model-card.md").write_text("mine")
    command(*export, "--method=porter")
    assert stembench.load("model").description.method == "porter"
    assert Path("model/model-card.md").read_text() == "mine"

    edited = Path("model", name)
    edited.write_text(edited.read_text().replace("t", "T", 1))
    refused(*export, "--refit", match=f"changed since stembench wrote them: {name}")


def test_a_report_and_an_export_can_share_a_folder():
    plan = run_here()
    command("export", write_study(), "--store=store", "--to=both")
    model = files_in("both")
    results = specs.service("report")(plan, Store("store"))
    results.write("both")
    command("export", "study.yaml", "--store=store", "--to=both")
    assert files_in("both") == model | results.files
