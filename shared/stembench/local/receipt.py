"""Notes what a report was made from, so that a finished study is not reported on again."""

from pathlib import Path

from stembench import checksums, specs
from stembench.plan import Plan
from stembench.results import Results, report_in
from stembench.store import Store


def write_receipt(results: Results, plan: Plan, store: Store, out: Path) -> None:
    if not results.missing and (source := _source(plan, store)):
        report_in(out).note(source, results.summary)


def standing_summary(plan: Plan, store: Store, out: Path) -> str | None:
    """The summary of the report in `out`, if making it again would change nothing."""
    folder = report_in(out)
    receipt = folder.receipt()
    stands = receipt.source and receipt.source == _source(plan, store) and folder.is_whole()
    return receipt.summary if stands else None


def _source(plan: Plan, store: Store) -> str | None:
    identifier = plan.save(store)  # which also tells `gc` that the study is in use
    done = store.manifests(plan.tasks)
    if len(done) < len(plan.tasks):
        return None
    code = [
        specs.hash_of_package(name) for name in (__name__, specs.find(specs.Service, "report").code)
    ]
    return checksums.key_of([identifier, [done[key].attempt for key in plan.tasks], code])
