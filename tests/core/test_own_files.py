"""stembench's own files are never inputs."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from stembench import inputs
from stembench.client.uploads import upload_inputs
from stembench.errors import BadInput
from stembench.frames import with_plain_paths
from stembench.output_folder import RECEIPT
from stembench.store import Store
from stembench.study_file import parse_study
from tests.core.made_up import command
from tests.core.workflows import worked
from tests.helpers import study, write_study

pytestmark = pytest.mark.usefixtures("here")
LOOKALIKES = [
    "a/model-1.txt",
    "a/report-paper/methods.txt",
    "a/results.json",
    "a/runs.csv",
    "a/runs/monday.json",
    "a/tasks/1/manifest.json",
    "inputs/uploaded.csv",
    "model/model-reviews.csv",
    "out/more.csv",
]


def found(root, pattern=""):
    files = inputs.find(f"{root}/{pattern}", Path())
    return [file.location.removeprefix(f"{root}/") for file in files]


@pytest.mark.parametrize("options", [[], ["--store=kept", "--out=."]])
def test_the_current_folder_gives_the_same_twice(options):
    def run():
        command("run", "--data", ".", "--methods=none", "--jobs=1", *options)
        return next(Path().glob("**/results.json")).read_text()

    first = run()
    assert run() == first
    assert len(json.loads(first)["datasets"]["study"]["files"]) == 1


def test_a_zipped_folder_leaves_out_its_report():
    command("report", write_study(), "--out=project/out")
    shutil.copy("reviews.csv", "project")
    shutil.make_archive("project", "zip", "project")
    assert json.loads(command("inspect", "project.zip", "--json"))["rows"] == 200


@pytest.mark.parametrize("receipts", [True, False], ids=["today", "earlier release"])
def test_folders_and_globs_leave_out_reports_exports_and_stores(location, receipts):
    store = Store(location)
    worked("run", location, methods=[])
    upload = upload_inputs(parse_study(study()), Path(), store, print)["datasets"]["reviews"]
    with_plain_paths(pd.DataFrame({"text": ["a"]}), store)
    command("report", write_study(methods=[]), f"--store={location}", "--out=local/out")
    command("export", "study.yaml", f"--store={location}", "--to=local/model")
    for name in Store("local").files.list("."):
        if receipts or not name.endswith(RECEIPT):
            store.files.upload(name, Path("local", name))
    with pytest.raises(BadInput, match="only files that stembench wrote"):
        found(location)

    for name in LOOKALIKES:
        store.files.write(name, b'{"format": 1}')
    assert found(location) == LOOKALIKES
    assert found(location, "**/*.csv") == [name for name in LOOKALIKES if name.endswith(".csv")]
    assert found(location, "out/*") == ["out/more.csv"]
    assert found(location, "out/runs.csv") == ["out/runs.csv"]
    assert found(upload["path"]) == ["reviews.csv"]
