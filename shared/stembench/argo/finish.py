"""The workflow's exit handler, which publishes the report however the tasks ended."""

from pathlib import Path, PurePosixPath
from typing import Any

from stembench import checksums, specs
from stembench.argo.run import DATED, Run, renewed, report_at
from stembench.errors import Missing
from stembench.output_folder import WouldOverwrite
from stembench.plan import Plan
from stembench.results import Results, read_results, write_report
from stembench.store import Store
from stembench.store.records import Failure


def finish(store: Store, uid: str, succeeded: bool, outputs: Path) -> None:
    run = Run.load(store, uid)
    if run is None and not succeeded:
        print("The study was not planned, so there is nothing to report.")
        return
    if run is None:
        raise Missing(f"{store.location} has lost this workflow's record. Submit it again.")

    plan = Plan.load(store, run.plan)
    results = publish(plan, store, run)
    run.files = {name: checksums.of_bytes(content) for name, content in results.files.items()}
    run.failure = None if succeeded and not results.missing else _failure(plan, store, results)
    run.save(store, uid)
    address = f"{store.location}/{run.report}/report.html"
    outputs.mkdir(parents=True, exist_ok=True)
    (outputs / "address").write_text(address)
    (outputs / "method").write_text(results.recommended)
    print(f"{run.summary}\n\nReport: {address}")
    if results.missing and succeeded:  # Argo saw no failure, so it must hear of this one
        raise Missing(f"{results.missing[0]['reason']}. Submit the study again.")


def _failure(plan: Plan, store: Store, results: Results) -> Failure:
    """What `follow` says when Argo's own account of the pods is out of its reach."""
    if not results.missing:
        return Failure(status=1, message="a pod failed, but no run is missing from the report")
    done = store.manifests(plan.tasks)
    first = next(filter(None, (store.failure(key) for key in plan.tasks if key not in done)), None)
    return Failure(status=first.status if first else 1, message=results.missing[0]["reason"])


def publish(plan: Plan, store: Store, run: Run) -> Results:
    """Write the report to its own folder and, if it has news, to `latest` beside that."""
    latest = PurePosixPath(run.report).with_name("latest")
    complete = latest.with_name("complete.json")  # so that a failed run is never the yardstick
    results: Results = specs.service("report")(
        plan, store, read_results(store.files, str(complete))
    )
    run.summary = results.summary
    try:
        write_report(results.files, report_at(store, run.report, run.files))
    except WouldOverwrite:  # the workflow is retried, and its first report cannot be replaced
        run.report = renewed(run.report)
        write_report(results.files, report_at(store, run.report))
    # A run with no news leaves `latest` alone, so that it still says what last changed.
    shown = read_results(store.files, f"{latest}/results.json")
    if shown is None or _substance(shown) != _substance(results.data):
        try:
            _write_latest(results, store, latest)
        except WouldOverwrite as refusal:
            run.summary += f"\n\nThe latest report is not updated. {refusal}"
    if not results.missing:
        store.files.write(str(complete), results.files["results.json"])
    return results


def _write_latest(results: Results, store: Store, latest: PurePosixPath) -> None:
    try:
        write_report(results.files, report_at(store, str(latest)))
    except WouldOverwrite:  # an earlier release kept no receipt, or two workflows wrote at once
        write_report(results.files, report_at(store, str(latest), _copies(store, latest)))


def _copies(store: Store, latest: PurePosixPath) -> dict[str, str]:
    """The checksums of the files in `latest` that some workflow's own folder has too."""
    entries = store.files.list(str(latest.parent))
    tops = {name.partition("/")[0] for name in entries}
    dated = sorted(filter(DATED.fullmatch, tops), reverse=True)
    copies = {}
    for name in store.files.list(str(latest)):
        content = store.files.read(f"{latest}/{name}")
        namesakes = (f"{folder}/{name}" for folder in dated)
        alike = (one for one in namesakes if one in entries and entries[one].size == len(content))
        if any(store.files.read(f"{latest.parent}/{one}") == content for one in alike):
            copies[name] = checksums.of_bytes(content)
    return copies


def _substance(results: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in results.items() if key != "changes"}
