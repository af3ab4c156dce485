"""stembench's side of each row, and its stored results as the plain side's input."""

from pathlib import Path
from typing import Any

import stembench
from stembench import tokens
from stembench.folds import tested_rows
from stembench.local.display import Display
from stembench.local.scheduler import Scheduler
from stembench.plan import Plan
from stembench.planner import make_plan
from stembench.store import Store
from stembench.study_file import parse_study
from stembench.workspace import Output

Json = dict[str, Any]


def stages_job(study: Json, store: Path, stages: list[str]) -> None:
    plan = plan_of(study, store)
    wanted = {key for key, task in plan.tasks.items() if task.stage in stages}
    with Display(plan, quiet=True) as display:
        Scheduler(plan, Store(store), None, display, None).finish(wanted)
    assert Store(store).manifests(wanted).keys() == wanted, "a stage was timed, but did not run"


def lstm_job(study: Json, store: Path) -> float:
    stages_job(study, store, ["classify"])
    plan = plan_of(study, store)
    [dataset] = (output(key, store) for key in plan.datasets.values())
    truth = dataset.array("labels.npy")[tested_rows(dataset.array("folds.npy"))]
    right = [(output(cell.key, store).array("predictions.npy") == truth) for cell in plan.cells]
    return float(sum(one.mean() for one in right) / len(right))


def study_job(study: Json, store: Path) -> float:
    results = stembench.run(study, store, out=store / "report", quiet=True)
    return float(results.runs.accuracy.mean())


def plan_of(study: Json, store: Path) -> Plan:
    return make_plan(parse_study(study), Path(), Store(store))


def output(key: str, store: Path) -> Output:
    opened = Store(store)
    manifest = opened.manifest(key)
    assert manifest is not None
    return Output(opened, manifest, store)


def vectors(key: str, store: Path) -> dict[str, Any]:
    embedded = output(key, store)
    return dict(zip(embedded.json("words-0.json"), embedded.array("vectors-0.npy"), strict=True))


def as_lines(keys: list[str], store: Path, path: Path) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for part in (output(key, store) for key in keys):
            words = part.json("words.json")
            file.writelines(" ".join(words[n] for n in ids) + "\n" for ids in tokens.texts(part))
    return path
