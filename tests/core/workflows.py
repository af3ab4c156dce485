"""A workflow's pods, run in turn in this process."""

import os
from pathlib import Path

from stembench.argo.finish import finish
from stembench.argo.parameters import Parameters
from stembench.argo.start import Workflow, start
from stembench.argo.work import work
from stembench.plan import Plan
from stembench.store import Store
from stembench.study_file import parse_study
from tests.helpers import reviews, study


def add_corpus_file(number):
    path = Path(f"news/{number}.txt")
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(text for text, _ in reviews(seed=number)))
    os.utime(path, (1e9 - number, 1e9 - number))  # the newest file comes first by name


def planned(uid, store="store", gpu=False, keep=0, most_pods=99, most_seconds=3600, **changes):
    workflow = Workflow(uid, f"named-{uid}", "team/stembench", most_pods, most_seconds)
    start(Parameters(parse_study(study(**changes)), gpu, keep), workflow, Store(store), Path(uid))
    return Plan.load(Store(store), Path(uid, "plan").read_text())


def worked(uid, store="store", **changes):
    """Plan, do every pod's work in order, and report."""
    plan, stages = planned(uid, store, **changes), ["prepare", "normalise", "embed", "classify"]
    order = {name: stages.index(plan.tasks[pod.keys[0]].stage) for name, pod in plan.pods.items()}
    for name in sorted(order, key=order.get):
        work(plan, name, Store(store), Path(uid), gpu=False)
    finish(Store(store), uid, True, Path(uid))
    return [plan.tasks[key].name for pod in plan.pods.values() for key in pod.keys]
