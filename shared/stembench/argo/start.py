"""The workflow's first pod, which plans."""

import json
import time
from pathlib import Path
from typing import NamedTuple

from stembench.argo.parameters import Parameters
from stembench.argo.pods import assign
from stembench.argo.run import Run, report_folder
from stembench.errors import BadInput
from stembench.plan import Scheduled
from stembench.planner import make_plan
from stembench.store import Store


class Workflow(NamedTuple):
    uid: str
    name: str
    release: str  # the chart's namespace and name
    most_pods: int
    most_seconds: int


def start(parameters: Parameters, workflow: Workflow, store: Store, outputs: Path) -> None:
    study, gpu, keep = parameters
    plan = make_plan(study, Path(), store)
    if keep:
        now = time.time()
        plan.scheduled = Scheduled(
            schedule=f"{workflow.release}/{study.name}",
            uid=workflow.uid,
            keep=keep,
            started=now,
            deadline=now + workflow.most_seconds,
        )
    plan.save(store)  # so that gc spares the tasks that are about to be counted as done
    done = store.manifests(plan.tasks)
    plan.pods, loops = assign(plan, done, gpu)
    if len(plan.pods) > workflow.most_pods:
        raise BadInput(
            f"this study needs {len(plan.pods):,} pods, and a workflow holds "
            f"{workflow.most_pods:,}. Run it with fewer seeds or methods first; "
            "the whole study then runs only the rest."
        )
    folder = report_folder(study.name, workflow.name)
    run = Run(plan=plan.save(store), report=folder, scheduled=plan.scheduled)
    run.save(store, workflow.uid)

    outputs.mkdir(parents=True, exist_ok=True)
    (outputs / "plan").write_text(run.plan)
    for loop, names in loops.items():
        (outputs / loop).write_text(json.dumps(names))
    tasks = len(plan.tasks)
    print(f"{tasks - len(done)} of {tasks} tasks to run, in {len(plan.pods)} pods.")
