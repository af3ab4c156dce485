"""Stores whose predictions a test sets, so that it knows what the report should say."""

from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from stembench import checksums
from stembench.folds import tested_rows
from stembench.store import Store
from stembench.store.records import Manifest, StoredFile
from stembench.task_runner import run_task
from stembench_report.report import report
from tests.helpers import output, plan_of

CURVE = [{"loss": 0.5, "validation_loss": 0.5, "validation_accuracy": a} for a in (0.7, 0.8)]


def stage(accuracy, device=lambda cell: "cpu", **changes):
    """Prepare and normalise for real. `accuracy(cell)` sets each run, or is None to omit it."""
    plan, store = plan_of(**{"folds": 2, **changes}), Store("store")
    for task in plan.tasks.values():
        if task.stage in ("prepare", "normalise"):
            run_task(task, store, print)
    truths = {}
    for name, key in plan.datasets.items():
        dataset = output(key)
        truths[name] = dataset.array("labels.npy")[tested_rows(dataset.array("folds.npy"))]

    for cell in (cell for cell in plan.cells if accuracy(cell) is not None):
        truth = truths[cell.dataset]
        luck = np.random.default_rng(int(cell.key, 16)).normal(0, 0.01, len(truth))
        right = np.random.default_rng(0).random(len(truth)) + luck < accuracy(cell)
        fold = {"validation_accuracy": 0.8, "parameters": 9} | (
            {"curve": CURVE} if cell.seed else {}
        )
        predictions = np.where(right, truth, (truth + 1) % (truth.max() + 1))
        publish(cell.key, predictions, [fold], device(cell))
    return plan


def publish(key, predictions, folds, device="cpu"):
    """Store a classify task's results."""
    file = Path(mkdtemp(dir="."), "predictions.npy")
    np.save(file, predictions)
    manifest = Manifest(
        key=key,
        stage="classify",
        attempt="staged",
        files={file.name: StoredFile(size=file.stat().st_size, sha256=checksums.of_file(file))},
        facts={"folds": folds},
        libraries={},
        device=device,
        seconds=1,
        peak_memory=1,
    )
    Store("store").publish(manifest, file.parent)


def staged_report(accuracy, **changes):
    return report(stage(accuracy, **changes), Store("store"))
