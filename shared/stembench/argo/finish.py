"""The workflow's exit handler, which publishes the report however the tasks ended."""

from pathlib import Path, PurePosixPath
from typing import Any

from stembench import checksums, specs
from stembench.argo.run import Run
from stembench.errors import Missing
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
    results = publish(plan, store, run.report)
    run.summary = results.summary
    run.files = {name: checksums.of_bytes(content) for name, content in results.files.items()}
    run.failure = None if succeeded and not results.missing else _failure(plan, store, results)
    run.save(store, uid)
    address = f"{store.location}/{run.report}/report.html"
    outputs.mkdir(parents=True, exist_ok=True)
    (outputs / "address").write_text(address)
    (outputs / "method").write_text(results.recommended)
    print(f"{results.summary}\n\nReport: {address}")
    if results.missing and succeeded:  # Argo saw no failure, so it must hear of this one
        raise Missing(f"{results.missing[0]['reason']}. Submit the study again.")


def _failure(plan: Plan, store: Store, results: Results) -> Failure:
    """What `follow` says when Argo's own account of the pods is out of its reach."""
    if not results.missing:
        return Failure(status=1, message="a pod failed, but no run is missing from the report")
    done = store.manifests(plan.tasks)
    first = next(filter(None, (store.failure(key) for key in plan.tasks if key not in done)), None)
    return Failure(status=first.status if first else 1, message=results.missing[0]["reason"])


def publish(plan: Plan, store: Store, folder: str) -> Results:
    """Write the report to its own folder and, if it has news, to `latest` beside that."""
    latest = PurePosixPath(folder).with_name("latest")
    complete = latest.with_name("complete.json")  # so that a failed run is never the yardstick
    results: Results = specs.service("report")(
        plan, store, read_results(store.files, str(complete))
    )
    write_report(results.files, store.files, f"{folder}/")
    # A run with no news leaves `latest` alone, so that it still says what last changed.
    shown = read_results(store.files, f"{latest}/results.json")
    if shown is None or _substance(shown) != _substance(results.data):
        write_report(results.files, store.files, f"{latest}/")
    if not results.missing:
        store.files.write(str(complete), results.files["results.json"])
    return results


def _substance(results: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in results.items() if key != "changes"}
