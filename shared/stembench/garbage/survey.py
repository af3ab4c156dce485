"""Lists what nothing needs, of the files that a sealed record or their own names prove ours."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from stembench import checksums, s3
from stembench.garbage.needs import Needs, is_recent
from stembench.own_files import ATTEMPT, KEY
from stembench.plan import Plan
from stembench.store import FAILURE, MANIFEST, Store, place_of, receipt_of
from stembench.store.folder import DRAFT
from stembench.store.records import Digest, Failure, Manifest, StoredFile

FOLDERS = ("tasks", "plans", "digests", "frames", "uploads")
DRAFTS = rf"(plans|digests|(frames|uploads)/{KEY}|tasks/{KEY}(/{ATTEMPT})?)/{DRAFT}"


@dataclass(frozen=True)
class Item:
    kind: str
    path: str
    files: dict[str, int]  # sizes, in the order of deletion
    claim: str | None = None  # the name by which a new run would need it
    about: str = ""
    manifest: Manifest | None = None  # of a finished task

    @property
    def size(self) -> int:
        return sum(self.files.values())


def _dependants_first(item: Item) -> int:
    """So that no task outlives its inputs, wherever deleting is cut short."""
    order = {"prepare": 3, "normalise": 2, "embed": 1}
    return order.get(item.manifest.stage, 0) if item.manifest else 0


class Survey:
    def __init__(self, needs: Needs, store: Store) -> None:
        self.needs, self.store = needs, store
        self.entries = {
            f"{folder}/{name}": entry
            for folder in FOLDERS
            for name, entry in sorted(store.files.list(folder).items())
            if not entry.linked
        }

    def items(self) -> list[Item]:
        plans = {
            name: plan
            for name in self.named(rf"plans/{KEY}\.json")
            if (plan := self.store.peek(name, Plan))
        }
        names = {key: task.name for plan in plans.values() for key, task in plan.tasks.items()}
        # Plans go after their tasks, since `run --redo` finds a task's dependants in them.
        return [
            *self.tasks(names),
            *self.attempts(),
            *self.failures(),
            *self.copies(),
            *self.digests(),
            *self.plans(plans),
            *(self.single("draft", name) for name in self.old(DRAFTS)),
        ]

    def tasks(self, names: dict[str, str]) -> list[Item]:
        def item(key: str) -> Item | None:
            path = f"tasks/{key}/{MANIFEST}"
            manifest = self.store.peek(path, Manifest)
            if manifest is None or manifest.key != key:
                return None
            files, about = (
                self.sizes(path) | self.files_of(manifest),
                names.get(key, manifest.stage),
            )
            return Item("task", f"tasks/{key}", files, key, about, manifest)

        keys = (path.split("/")[1] for path in self.named(f"tasks/{KEY}/{re.escape(MANIFEST)}"))
        with ThreadPoolExecutor(8) as pool:
            found = pool.map(item, (key for key in keys if key not in self.needs))
            return sorted(filter(None, found), key=_dependants_first)

    def attempts(self) -> Iterator[Item]:
        for path in self.old(rf"tasks/{KEY}/{ATTEMPT}\.json"):
            receipt = self.store.peek(path, Manifest)
            if receipt and receipt_of(receipt) == path:
                winner = self.store.peek(f"tasks/{receipt.key}/{MANIFEST}", Manifest)
                won = winner and winner.attempt == receipt.attempt
                files = ({} if won else self.files_of(receipt)) | self.sizes(path)
                yield Item("attempt", path.removesuffix(".json"), files, about=receipt.stage)

    def failures(self) -> Iterator[Item]:
        for path in self.named(f"tasks/{KEY}/{re.escape(FAILURE)}"):
            key = path.split("/")[1]
            if self.store.peek(path, Failure) and key not in self.needs:
                yield self.single("failure", path, key)

    def digests(self, any_age: bool = False) -> Iterator[Item]:
        for path in (self.named if any_age else self.old)(rf"digests/{KEY}\.json"):
            if (digest := self.store.peek(path, Digest)) and digest.sha256 not in self.needs:
                yield self.single("digest", path, digest.sha256)

    def plans(self, plans: dict[str, Plan]) -> Iterator[Item]:
        for path, plan in plans.items():
            # One whose tasks all stay may yet serve a report after an upgrade.
            if path in self.needs or all(key in self.needs for key in plan.tasks):
                continue
            if json.loads(self.store.files.read(path))["checksum"].startswith(Path(path).stem):
                yield Item("plan", path, self.sizes(path), path, plan.study["name"])

    def copies(self) -> Iterator[Item]:
        """Frames and uploads. Their folders are named by their content, which proves them ours."""
        folders: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path in self.named(rf"frames/{KEY}/DataFrame\.jsonl|uploads/{KEY}/(?!{DRAFT}).+"):
            top, key, name = path.split("/", 2)
            folders[top, key].append(name)
        for (top, key), names in folders.items():
            paths = [f"{top}/{key}/{name}" for name in names]
            if key in self.needs or any(is_recent(self.entries[path]) for path in paths):
                continue
            sums = list(map(self.checksum, paths))
            own = sums[0] if top == "frames" else checksums.key_of([*zip(names, sums, strict=True)])
            if own.startswith(key) and not any(one in self.needs for one in sums):
                yield Item(top.removesuffix("s"), f"{top}/{key}", self.sizes(*paths), key, names[0])

    def named(self, pattern: str) -> list[str]:
        return list(filter(re.compile(pattern).fullmatch, self.entries))

    def old(self, pattern: str) -> list[str]:
        return [path for path in self.named(pattern) if not is_recent(self.entries[path])]

    def sizes(self, *paths: str) -> dict[str, int]:
        return {path: self.entries[path].size for path in paths}

    def single(self, kind: str, path: str, claim: str | None = None) -> Item:
        return Item(kind, path, self.sizes(path), claim)

    def files_of(self, manifest: Manifest) -> dict[str, int]:
        """Those of its files that nobody has changed."""
        sealed = self.entries.get(f"tasks/{manifest.key}/{MANIFEST}")
        # S3 dates every write, which spares downloading what is older than its manifest.
        is_dated = self.store.location.startswith(s3.SCHEME)
        is_current = is_dated and receipt_of(manifest) not in self.entries

        def is_unchanged(path: str, file: StoredFile) -> bool:
            if (entry := self.entries.get(path)) is None or entry.size != file.size:
                return False
            if is_current and sealed and entry.modified < sealed.modified:
                return True
            with suppress(FileNotFoundError):  # another run has removed it
                return self.checksum(path) == file.sha256
            return False

        files = {place_of(manifest, name): file for name, file in manifest.files.items()}
        return {path: file.size for path, file in files.items() if is_unchanged(path, file)}

    def checksum(self, path: str) -> str:
        with TemporaryDirectory(prefix="stembench-") as scratch:
            return checksums.of_file(self.store.files.fetch(path, Path(scratch)))
