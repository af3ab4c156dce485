"""Notes what a report was made from, so that a finished study is not reported on again."""

from contextlib import suppress
from pathlib import Path

from stembench import checksums, specs
from stembench.errors import BadInput
from stembench.plan import Plan
from stembench.results import Results
from stembench.store import Store
from stembench.store.folder import Folder
from stembench.store.records import Record

NAME = ".receipt.json"


class Receipt(Record):
    source: str
    files: dict[str, str]  # their checksums
    summary: str


def write_receipt(results: Results, plan: Plan, store: Store, out: Path) -> None:
    if not results.missing and (source := _source(plan, store)):
        files = {name: checksums.of_file(out / name) for name in results.files}
        Folder(out).write(NAME, Receipt(source=source, files=files, summary=results.summary).seal())


def standing_summary(plan: Plan, store: Store, out: Path) -> str | None:
    """The summary of the report in `out`, if making it again would change nothing."""
    with suppress(OSError, BadInput):
        receipt = Receipt.unseal((out / NAME).read_bytes())
        if receipt and receipt.source == _source(plan, store):
            whole = all(checksums.of_file(out / n) == own for n, own in receipt.files.items())
            return receipt.summary if whole else None
    return None


def _source(plan: Plan, store: Store) -> str | None:
    identifier = plan.save(store)  # which also tells `gc` that the study is in use
    done = store.manifests(plan.tasks)
    if len(done) < len(plan.tasks):
        return None
    code = [
        specs.hash_of_package(name) for name in (__name__, specs.find(specs.Service, "report").code)
    ]
    return checksums.key_of([identifier, [done[key].attempt for key in plan.tasks], code])
