"""Removes finished tasks, so that a run makes them anew."""

from graphlib import TopologicalSorter

from stembench.history import known_tasks, manifests_of
from stembench.plan import Plan
from stembench.store import Store


def undo(keys: set[str], plan: Plan, store: Store) -> set[str]:
    """Remove these tasks and all that were made from them, and return those that were done.

    Other studies' tasks go too: a model is of no use with vectors other than its own.
    """
    if not keys:
        return set()
    needs = {key: task.needed for key, task in known_tasks(plan, store).items()}
    doomed: dict[str, None] = {}
    for key in TopologicalSorter(needs).static_order():
        if key in keys or any(needed in doomed for needed in needs[key]):
            doomed[key] = None
    manifests = manifests_of(doomed, store)
    # From the end, so that wherever this is cut short, no task has outlived one of its inputs.
    for manifest in reversed(manifests):
        store.remove(manifest)
    return {manifest.key for manifest in manifests}
