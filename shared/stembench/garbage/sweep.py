"""Deletes what a survey found, giving way to any run that starts meanwhile."""

from collections.abc import Iterable

from stembench.garbage.needs import Needs
from stembench.garbage.survey import Item
from stembench.store import MANIFEST, Store, receipt_of


def sweep(items: Iterable[Item], needs: Needs, store: Store) -> list[Item]:
    """Return the items that were deleted."""
    return [item for item in items if _delete(item, needs, store)]


def _delete(item: Item, needs: Needs, store: Store) -> bool:
    def is_claimed() -> bool:
        needs.refresh()
        return item.claim is not None and item.claim in needs

    if is_claimed():
        return False
    paths = list(item.files)
    if item.manifest:
        store.withdraw(item.manifest)
        # A run saves its plan before it asks what is done, so this sees any that counts on it.
        if is_claimed():
            store.reinstate(item.manifest)
            return False
        paths.remove(f"{item.path}/{MANIFEST}")  # a manifest there now is a new run's
        paths.append(receipt_of(item.manifest))
    for path in paths:
        store.files.delete(path)
    return True
