"""The example in docs/plug-ins.md, as it stands there."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

from tests.helpers import stembench, write_study

PAGE = Path(__file__).parents[2] / "docs" / "plug-ins.md"


def test_the_example_runs_exports_and_reruns_after_an_edit(here, monkeypatch):
    for name, code in re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)```", PAGE.read_text(), re.M | re.S):
        Path("source", name).parent.mkdir(parents=True, exist_ok=True)
        Path("source", name).write_text(code)
    offline = ["--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", "-q", *offline, "--target=site", "./source"]
    subprocess.run(install, check=True)
    monkeypatch.setenv("PYTHONPATH", str(here / "site"))

    study = write_study(methods=["singular"], classifiers=["ridge", "nbsvm"])
    run = stembench("run", study, "--jobs", 1)
    assert run.returncode == 0, run.stderr
    runs = pd.read_csv("study-report/runs.csv").set_index(["method", "classifier"])
    assert runs.accuracy["singular", "ridge"] > 0.7

    stembench("export", study, "--to=model", "--method=singular", "--classifier=ridge")
    labelled = stembench("predict", "model", "--json", input="It delights\nIt hates\n").stdout
    assert [json.loads(line)["predicted"] for line in labelled.splitlines()] == [
        "positive",
        "negative",
    ]

    module = Path("site/my_steps/__init__.py")
    module.write_text(module.read_text().replace("> 3", "> 4"))
    tasks = json.loads(stembench("plan", study, "--json").stdout)["tasks"]
    assert {task["name"] for task in tasks if task["done"]} == {
        "prepare reviews",
        "normalise reviews none",
        "classify reviews none nbsvm",
    }
    assert "earlier" not in stembench("report", study).stderr
