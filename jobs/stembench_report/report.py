"""Makes the output files."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from stembench.plan import Plan
from stembench.results import PAPER, Results
from stembench.store import Store
from stembench_report import render
from stembench_report.changes import changes
from stembench_report.collect import collect
from stembench_report.metrics import METRICS, MULTI_LABEL_METRICS
from stembench_report.paper import paper_files
from stembench_report.sections import headlines, outline
from stembench_report.stored import Json, Stored

CELL = ("dataset", "method", "embedding", "classifier", "seed")
COLUMNS = (*CELL, *METRICS, "validation_accuracy", "test_rows", *MULTI_LABEL_METRICS)


def report(plan: Plan, store: Store, previous: Json | None = None) -> Results:
    """`previous` is an earlier report's results.json, to say what changed since."""
    with TemporaryDirectory(prefix="stembench-") as scratch:
        data = collect(Stored(plan, store, Path(scratch)))
    if previous:
        data["changes"] = changes(previous, data)
    types = {"seed": "Int64", **dict.fromkeys(METRICS + MULTI_LABEL_METRICS, float)}
    runs = pd.DataFrame(data["runs"], columns=COLUMNS).astype(types)
    blocks = list(outline(data))
    paper = dict(paper_files(data, blocks))
    data["paper_files"] = list(paper)
    texts = {
        "report.html": render.html(blocks, plan.study["name"]),
        "report.md": render.markdown(blocks),
        "runs.csv": runs.to_csv(index=False, lineterminator="\n"),
        "results.json": json.dumps(data, indent=1) + "\n",
    }
    files = {f"{PAPER}/{name}": content for name, content in paper.items()}
    files |= {name: text.encode() for name, text in texts.items()}
    return Results(runs=runs, data=data, summary=render.terminal(headlines(data)), files=files)
