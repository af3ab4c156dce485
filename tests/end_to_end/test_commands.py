import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import stembench as library
from tests.conftest import skip_unless_in_ci
from tests.helpers import COMMAND, TINY_MODELS, reviews, stembench, study, write_csv, write_study
from tests.servers import free_port

pytestmark = pytest.mark.usefixtures("here")
FILES = {"report.html", "report.md", "results.json", "runs.csv"}


def names_in(folder):
    return {path.name for path in Path(folder).iterdir()}


def assert_one_message(finished, status, message):
    assert finished.returncode == status, finished.stderr
    assert finished.stderr.count("Error") == 1
    assert message in finished.stderr.splitlines()[-1]
    assert "Traceback" not in finished.stderr


def test_a_data_file_alone_gives_a_report_and_a_study_that_is_then_done():
    Path("random.py").write_text("raise SystemExit('a file of the user was imported')")
    script = Path(sys.executable).with_name("stembench")
    first = subprocess.run([script, "run", "--data", "reviews.csv"], capture_output=True, text=True)
    Path("random.py").unlink()
    assert first.returncode == 0, first.stderr
    assert first.stdout.lstrip().startswith("Use `")
    assert "reviews-report/report.html" in first.stdout
    assert names_in("reviews-report") == FILES | {"study.yaml", "report-paper", ".receipt.json"}
    advice = shlex.split(first.stdout.splitlines()[-1])
    assert advice == ["stembench", "run", "--data", "reviews.csv", "--classifiers", "linear,lstm"]

    tasks = json.loads(stembench("plan", "reviews-report/study.yaml", "--json").stdout)["tasks"]
    assert [task["done"] for task in tasks] == [True] * 11
    assert "0 of 11 tasks to run" in stembench("run", "reviews-report/study.yaml").stderr
    assert stembench("report", "reviews-report/study.yaml", "--out", "again").returncode == 0
    for name in FILES:
        assert Path("again", name).read_bytes() == Path("reviews-report", name).read_bytes()
    stembench("report", "reviews-report/study.yaml", "--out", "again", "--no-texts")
    assert "delighted" in Path("reviews-report/results.json").read_text()
    assert "delighted" not in Path("again/results.json").read_text()

    mistyped = stembench("report", "reviews-report/study.yaml", "--store", "nowhere")
    assert_one_message(mistyped, 3, "holds no run of this study")
    assert Path("reviews-report/runs.csv").read_text() == Path("again/runs.csv").read_text()


def test_python_gets_the_runs_as_a_data_frame():
    results = library.run(study(datasets={"reviews": {"path": Path("reviews.csv")}}), store="store")
    assert list(results.runs.method) == ["none", "porter"]
    assert results.runs.accuracy.min() > 0.75
    assert names_in(".") == {"reviews.csv", "store"}


def test_inspect():
    seen = json.loads(stembench("inspect", "reviews.csv", "--json").stdout)
    assert seen == {
        "rows": 200,
        "text": "review",
        "label": "sentiment",
        "labels": {"positive": 100, "negative": 100},
        "sample": [text for text, _ in reviews(5)],
    }
    assert "100  'positive'" in stembench("inspect", "reviews.csv").stdout


def test_normalise_goes_line_for_line():
    finished = stembench("normalise", "--method", "lemma", input="she was running\n\n42\nA\x85b")
    assert finished.stdout == "she be run\n\n\na b\n"


def test_version():
    assert stembench("--version").stdout == f"stembench {library.__version__}\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--data absent.csv", "absent.csv: there is no such file"),
        ("--data reviews.csv --text reveiw", "unknown column 'reveiw'. Did you mean 'review'?"),
        ("--data reviews.csv --methods portr", "unknown method 'portr'. Did you mean 'porter'?"),
        ("--data empty.csv", "empty.csv: the file is empty"),
        ("--data one.csv", "one.csv: there is only one class, 'positive'"),
        ("absent.yaml", "cannot read the study file"),
        ("", "Name a study file"),
    ],
)
def test_bad_input_gets_one_message(options, message):
    Path("empty.csv").touch()
    write_csv("one.csv", reviews(classes=["positive"]))
    assert_one_message(stembench("run", *options.split()), 2, message)


def test_a_fault_at_the_end_of_one_input_is_found_before_any_training():
    Path("late.txt").write_bytes(b"a line of the corpus\n" * 200_000 + b"caf\xe9\n")
    finished = stembench("run", write_study(corpus="late.txt"), "--jobs", 2)
    assert_one_message(finished, 2, "late.txt, line 200001: this is not UTF-8")
    tasks = json.loads(stembench("plan", "study.yaml", "--json").stdout)["tasks"]
    assert not any(task["done"] for task in tasks if task["stage"] in ("embed", "classify"))


def test_a_failed_task_costs_only_the_tasks_that_need_it():
    vectors = TINY_MODELS["word2vec"] | {"min_count": 10**6}
    finished = stembench("run", write_study(embeddings="cbow", seeds=1, word2vec=vectors))
    assert_one_message(finished, 2, "lower word2vec.min_count")
    results = json.loads(Path("study-report/results.json").read_text())
    assert [run["classifier"] for run in results["runs"]] == ["linear", "linear"]
    assert ["no word occurs" in cell["reason"] for cell in results["missing"]] == [True, True]


@pytest.mark.parametrize("verb", ["plan", "gc", "run"])
def test_a_library_that_a_job_image_lacks_is_named(verb):
    without = "import sys; sys.modules['rich'] = None; from stembench.cli import main; main()"
    command = [sys.executable, "-c", without, verb, write_study()]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert_one_message(finished, 3, "a library is missing: No module named 'rich")


def test_a_library_that_a_task_lacks_is_named(here):
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text("import sys; sys.modules['Stemmer'] = None")
    without = os.environ | {"PYTHONPATH": str(here / "site")}
    finished = stembench("run", write_study(methods=["porter"]), env=without)
    assert finished.returncode == 3
    assert "a library is missing: import of Stemmer" in finished.stderr
    assert "Traceback" not in finished.stderr


def test_an_unreachable_store():
    closed = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{free_port()}",
        "STEMBENCH_OUTAGE_SECONDS": "0",
    }
    finished = stembench("run", write_study(), "--store", "s3://lab/x", env=os.environ | closed)
    assert_one_message(finished, 1, "cannot reach s3://lab/x at 127.0.0.1")


@pytest.mark.parametrize("use", ["--store", "--out", "TMPDIR"])
def test_a_full_disk(use):
    Path("small").mkdir()
    mount = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount += ['mount -t tmpfs -o size=12k tmpfs small && exec "$@"', "sh"]
    if sys.platform != "linux" or subprocess.run([*mount, "true"], capture_output=True).returncode:
        skip_unless_in_ci("a small disk needs Linux's user namespaces")
    options, env = ([], {use: "small"}) if use == "TMPDIR" else ([use, "small"], {})
    finished = subprocess.run(
        [*mount, *COMMAND, "run", write_study(), *options],
        capture_output=True,
        text=True,
        env=os.environ | env,
    )
    assert_one_message(finished, 1, "no space is left on the disk of")
    assert "/small" in finished.stderr
