"""A pod that runs tasks."""

import json
import os
import time
from functools import lru_cache
from pathlib import Path

from stembench.errors import StembenchError, StorageError
from stembench.plan import Plan
from stembench.store import Store
from stembench.task_runner import run_task
from stembench.workspace import part_of


def work(plan: Plan, name: str, store: Store, outputs: Path, gpu: bool) -> None:
    pod = plan.pods[name]
    outputs.mkdir(parents=True, exist_ok=True)
    (outputs / "then").write_text(json.dumps(pod.then))

    errors = []
    for number, key in enumerate(pod.keys):
        task, start = plan.tasks[key], time.monotonic()
        print(f"{task.name}: started as {key}", flush=True)
        try:
            run_task(task, store, part_of(_progress, number, len(pod.keys)), gpu)
        except StorageError:
            raise
        except StembenchError as error:  # the tasks that share this pod still get their turn
            errors.append(type(error)(f"{task.name}: {error}"))
            print(errors[-1], flush=True)
        else:
            print(f"{task.name}: done in {time.monotonic() - start:.1f} s", flush=True)
    if errors:
        raise min(errors, key=lambda error: error.status)  # 1 is the one that Argo retries


def _progress(share: float) -> None:
    _tell_argo(int(100 * share))


@lru_cache(maxsize=1)  # so that only a new figure is written
def _tell_argo(percent: int) -> None:
    if path := os.environ.get("ARGO_PROGRESS_FILE"):
        Path(path).write_text(f"{percent}/100\n")
