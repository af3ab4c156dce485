"""Follows a workflow to its end, and fetches its report."""

import time
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from stembench.argo.run import Run, run_named
from stembench.client.cluster import Cluster, Resource
from stembench.client.nodes import describe, lasting_failure
from stembench.errors import BadInput, Missing, StembenchError
from stembench.results import REPORT, check_report_folder, report_in, write_report
from stembench.store import Store
from stembench.store.records import Failure

SECONDS_BETWEEN_LOOKS = 3


class Outcome(NamedTuple):
    report: tuple[str, Path] | None  # its summary, and the folder that it was fetched to
    error: StembenchError | None


def follow(cluster: Cluster, name: str, out: Path | None, tell: Callable[[str], None]) -> Outcome:
    if out:
        check_report_folder(out)
    uid, workflow = _await_end(cluster, name, tell)
    with cluster.store() as store:
        run = Run.load(store, uid) if uid else run_named(store, name)
        report = _fetch_report(run, store, out) if run else None
    if not workflow and not report:
        missing = f"there is no workflow {name} in the namespace {cluster.namespace}"
        return Outcome(None, BadInput(f"{missing}, and the store has no report of it."))
    failure = _failure(workflow, run)
    if failure is None:
        return Outcome(report, None)
    kind = {2: BadInput, 3: Missing}.get(failure.status, StembenchError)
    return Outcome(report, kind(f"the workflow {name} failed: {failure.message}"))


def _await_end(
    cluster: Cluster, name: str, tell: Callable[[str], None]
) -> tuple[str | None, Resource | None]:
    """The workflow's UID if it was ever seen, and how it ended unless Argo has removed it."""
    uid, told = None, ""
    while workflow := cluster.workflow(name):
        uid = workflow["metadata"]["uid"]
        if workflow.get("status", {}).get("phase") in ("Succeeded", "Failed", "Error"):
            break
        if (state := describe(workflow)) != told:
            tell(told := state)
        time.sleep(SECONDS_BETWEEN_LOOKS)
    return uid, workflow


def _fetch_report(run: Run, store: Store, out: Path | None) -> tuple[str, Path] | None:
    if run.summary is None:
        return None
    out = out or Path(f"{PurePosixPath(run.report).parent.name}-report")
    names = filter(REPORT.fullmatch, store.files.list(run.report))
    write_report({name: store.files.read(f"{run.report}/{name}") for name in names}, report_in(out))
    return run.summary, out


def _failure(workflow: Resource | None, run: Run | None) -> Failure | None:
    """Argo's account of it if that is within reach, and otherwise the store's."""
    recorded = run.failure if run else None
    if workflow is None:
        return recorded
    status = workflow["status"]
    if status["phase"] == "Succeeded":
        return None
    overall = Failure(status=1, message=status.get("message", "see `argo get`."))
    return lasting_failure(workflow) or recorded or overall
