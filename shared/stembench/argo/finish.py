"""The workflow's last pod, which publishes the report however the tasks ended."""

from pathlib import Path, PurePosixPath
from typing import Any

from stembench import specs
from stembench.argo.run import Run
from stembench.errors import Missing
from stembench.plan import Plan
from stembench.results import Results, read_results, write_report
from stembench.store import Store


def finish(store: Store, uid: str, succeeded: bool, outputs: Path) -> None:
    run = Run.load(store, uid)
    if run is None and not succeeded:
        print("The study was not planned, so there is nothing to report.")
        return
    if run is None:
        raise Missing(f"{store.location} has lost this workflow's record. Submit it again.")

    results = publish(Plan.load(store, run.plan), store, run.report)
    run.model_copy(update={"summary": results.summary}).save(store, uid)
    results.write(outputs)
    address = f"{store.location}/{run.report}/report.html"
    (outputs / "address").write_text(address)
    (outputs / "method").write_text(results.recommended)
    print(f"{results.summary}\n\nReport: {address}")
    if results.missing and succeeded:  # Argo saw no failure, so it must hear of this one
        raise Missing(f"{results.missing[0]['reason']}. Submit the study again.")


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
