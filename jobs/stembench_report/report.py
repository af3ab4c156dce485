"""Makes the four output files."""

import json

import pandas as pd

from stembench.plan import Plan
from stembench.results import Results
from stembench.store import Store
from stembench_report import render
from stembench_report.changes import changes
from stembench_report.collect import Json, collect
from stembench_report.metrics import METRICS
from stembench_report.outline import headlines, outline

CELL = ("dataset", "method", "embedding", "classifier", "seed")
COLUMNS = (*CELL, *METRICS, "validation_accuracy", "test_rows")


def report(plan: Plan, store: Store, previous: Json | None = None) -> Results:
    """`previous` is an earlier report's results.json, to say what changed since."""
    data = collect(plan, store)
    if previous:
        data["changes"] = changes(previous, data)
    types = {"seed": "Int64", **dict.fromkeys(METRICS, float)}
    runs = pd.DataFrame(data["runs"], columns=COLUMNS).astype(types)
    blocks = list(outline(data))
    return Results(
        runs=runs,
        data=data,
        summary=render.terminal(headlines(data)),
        pages={
            "report.html": render.html(blocks, plan.study["name"]),
            "report.md": render.markdown(blocks),
            "results.json": json.dumps(data, indent=1) + "\n",
            "runs.csv": runs.to_csv(index=False, lineterminator="\n"),
        },
    )
