"""Whatever happens to a run, it ends with the scores of an undisturbed one."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from stembench.cli.run import run as command
from stembench.store import Store
from tests.helpers import (
    COMMAND,
    TINY_MODELS,
    output,
    plan_of,
    run_here,
    scores,
    stembench,
    write_reviews,
    write_study,
)

STUDY = {"embeddings": "skipgram", "seeds": 1, **TINY_MODELS}
RUN = ["run", "study.yaml", "--jobs", "2", "--store"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    write_reviews(folder / "reviews.csv")
    write_study(folder / "study.yaml", **STUDY)
    finished = stembench(*RUN, "store", cwd=folder)
    assert finished.returncode == 0, finished.stderr
    return folder


@pytest.fixture
def finish(undisturbed, here):
    """Run the study to its end, and hold it to the undisturbed run."""
    write_study(**STUDY)

    def finish(store="store"):
        finished = stembench(*RUN, store)
        assert finished.returncode == 0, finished.stderr
        plan = plan_of(store, **STUDY)
        assert scores(plan, store) == scores(plan, undisturbed / "store")
        runs = Path("study-report/runs.csv")
        assert runs.read_text() == (undisturbed / runs).read_text()
        return finished.stderr

    return finish


def start(store="store", **options):
    return subprocess.Popen([*COMMAND, *RUN, store], stderr=subprocess.PIPE, text=True, **options)


def await_line(process, words):
    assert any(words in line for line in process.stderr)
    return psutil.Process(process.pid).children(recursive=True)


def assert_all_end(workers):
    for worker in psutil.wait_procs(workers, timeout=5)[1]:
        # An orphan's exit status may never be collected.
        while worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE:
            psutil.wait_procs([worker], timeout=1)


def test_two_runs_at_once_on_an_empty_store_both_finish_right(finish, location, undisturbed):
    with subprocess.Popen([*COMMAND, *RUN, location, "--out", "other", "--jobs", "1"]) as other:
        finish(location)
    assert other.returncode == 0
    assert Path("other/runs.csv").read_text() == Path("study-report/runs.csv").read_text()


def test_inputs_on_s3_give_the_same_scores(finish, minio, bucket):
    minio.upload_file("reviews.csv", bucket, "in/reviews.csv")
    write_study(**STUDY, datasets={"reviews": f"s3://{bucket}/in/"})
    finish()


def test_kill_9_at_each_stage(finish):
    for tasks_done in (1, 4, 7):
        with start() as process:
            workers = await_line(process, f"[{tasks_done}/9]")
            for victim in [process, *workers]:
                victim.kill()
    assert "9 of 9" not in finish()


def test_workers_end_with_a_killed_runner_and_quick_cells_are_reported_first(finish):
    write_study(**STUDY | {"word2vec": {"epochs": 10**7}})
    with start() as process:
        workers = await_line(process, "First results are in")
        process.kill()
    assert_all_end(workers)
    assert Path("study-report/runs.csv").read_text().count("linear") == 2


def test_ctrl_c_stops_cleanly(finish):
    Path("scratch").mkdir()
    with start(
        env=os.environ | {"TMPDIR": "scratch"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        workers = await_line(process, "[3/9]")
        process.send_signal(signal.SIGINT)
        last_words = process.stderr.read()
    assert process.returncode == 130
    assert "Finished tasks are kept" in last_words
    assert "Traceback" not in last_words
    assert not any(worker.is_running() for worker in workers)
    assert not list(Path("scratch").iterdir())


def test_a_killed_worker_fails_its_task_alone(finish):
    write_study(**STUDY | {"word2vec": {"epochs": 10**7}})
    with start() as process:
        for worker in await_line(process, "First results are in"):
            worker.kill()
        assert "its worker was killed" in process.stderr.read()
    assert process.returncode == 1
    assert "want of memory" in Path("study-report/report.md").read_text()


def test_damage_that_only_a_reader_can_find_is_mended_in_the_same_run(finish, undisturbed):
    shutil.copytree(undisturbed / "store", "store")
    plan = plan_of(**STUDY)
    linear, _, lstm, _ = (cell.key for cell in plan.cells)
    [embed] = plan.tasks[lstm].needs["vectors"]
    for path in (output(linear).path("predictions.npy"), output(embed).path("vectors-0.npy")):
        path.write_bytes(path.read_bytes()[:-4] + b"\x07\0\0\0")
        (path.parents[1] / "manifest.json").touch()
    Store("store").files.delete(f"tasks/{lstm}/manifest.json")
    log = finish()
    assert "1 of 9 tasks to run" in log
    assert "embed reviews none" in log


def test_every_stored_file_can_be_altered(finish, undisturbed):
    shutil.copytree(undisturbed / "store", "store")
    for path in Path("store").rglob("*.*"):
        if path.name != "manifest.json":
            content = bytearray(path.read_bytes())
            content[len(content) // 2] ^= 1
            path.write_bytes(content)
    assert "9 of 9 tasks to run" in finish()


def test_a_finished_study_keeps_its_report_until_something_changes(here):
    def run(*options):
        done = CliRunner().invoke(command, [write_study(), "--store=store", *options])
        assert (done.exit_code, "Use `" in done.stdout) == (0, True)
        return page.stat().st_ino

    run_here()
    page = Path("study-report/report.html")
    first, content = run(), page.read_bytes()
    assert run() == first
    page.unlink()
    run()
    assert page.read_bytes() == content
    run("--no-texts")
    assert page.read_bytes() != content
