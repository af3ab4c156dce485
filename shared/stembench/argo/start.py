"""The workflow's first pod, which plans."""

import json
from datetime import UTC, datetime
from pathlib import Path

from stembench.argo.pods import assign
from stembench.argo.run import Run
from stembench.errors import BadInput
from stembench.planner import make_plan
from stembench.store import Store
from stembench.study import Study


def start(
    study: Study, gpu: bool, store: Store, uid: str, workflow: str, most_pods: int, outputs: Path
) -> None:
    plan = make_plan(study, Path(), store)
    plan.save(store)  # so that gc spares the tasks that are about to be counted as done
    done = store.manifests(plan.tasks)
    plan.pods, loops = assign(plan, done, gpu)
    if len(plan.pods) > most_pods:
        raise BadInput(
            f"this study needs {len(plan.pods):,} pods, and a workflow holds {most_pods:,}. "
            "Run it with fewer seeds or methods first; the whole study then runs only the rest."
        )
    folder = f"reports/{study.name}/{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}-{workflow}"
    run = Run(plan=plan.save(store), report=folder)
    run.save(store, uid)

    outputs.mkdir(parents=True, exist_ok=True)
    (outputs / "plan").write_text(run.plan)
    for loop, names in loops.items():
        (outputs / loop).write_text(json.dumps(names))
    tasks = len(plan.tasks)
    print(f"{tasks - len(done)} of {tasks} tasks to run, in {len(plan.pods)} pods.")
