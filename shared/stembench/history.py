"""What a store's saved plans say of its tasks, whichever study they belong to."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from stembench.errors import BadInput
from stembench.plan import Plan, Task
from stembench.store import MANIFEST, Store
from stembench.store.records import Manifest


def known_tasks(plan: Plan, store: Store, newest: int | None = None) -> dict[str, Task]:
    """The tasks of `plan` and of the saved plans, or of only so many of the newest."""
    entries = store.files.list("plans")
    tasks = dict(plan.tasks)
    for name in sorted(entries, key=lambda name: -entries[name].written)[:newest]:
        with suppress(BadInput):  # a newer stembench's
            if name.endswith(".json") and (saved := store.peek(f"plans/{name}", Plan)):
                tasks = saved.tasks | tasks
    return tasks


def manifests_of(keys: Iterable[str], store: Store) -> list[Manifest]:
    """Unlike Store.manifests, this neither checks the tasks' files nor removes damage."""

    def read(key: str) -> Manifest | None:
        manifest = store.peek(f"tasks/{key}/{MANIFEST}", Manifest)
        return manifest if manifest and manifest.key == key else None

    with ThreadPoolExecutor(8) as pool:
        return list(filter(None, pool.map(read, keys)))
