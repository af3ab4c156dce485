"""A folder that stembench shares with its user. It changes only what it wrote there, unchanged."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import Field

from stembench import checksums
from stembench.errors import BadInput
from stembench.store.backend import Backend
from stembench.store.folder import Folder
from stembench.store.records import Record

RECEIPT = ".receipt.json"
MOST_FILES_NAMED = 8
_NO_PLAIN_FILE = "no plain file"  # in place of a checksum, so that it matches none

Content = bytes | Path


class Receipt(Record):
    files: dict[str, str] = Field(default_factory=dict)  # their checksums
    replaced: dict[str, str] = Field(default_factory=dict)  # those before a write that is under way
    # Of a finished report: what it was made from, and what the terminal showed.
    source: str = ""
    summary: str = ""

    @property
    def names(self) -> set[str]:
        return {*self.files, *self.replaced}


class WouldOverwrite(BadInput):
    """A file is in the way that may be the user's work."""


class OutputFolder:
    """The files of one `kind`, such as a report's, which each write replaces as a whole.

    `option` names another folder. `vouched` has the checksums of files that are known by other
    means to be stembench's.
    """

    def __init__(
        self,
        place: Backend,
        kind: re.Pattern[str],
        option: str = "",
        prefix: str = "",
        vouched: Mapping[str, str] | None = None,
    ) -> None:
        self._place, self._kind, self._option = place, kind, option
        self._prefix, self._vouched = prefix, vouched or {}

    def receipt(self) -> Receipt:
        if self._checksum(RECEIPT) is None:
            return Receipt()
        if self._is_plain(RECEIPT) and (receipt := Receipt.unseal(self._read(RECEIPT))):
            return receipt
        raise self._refusal([RECEIPT], Receipt())

    def check(self, names: Iterable[str]) -> None:
        """Refuse now what a later write of these names would refuse."""
        self._replaceable(dict.fromkeys(names), self.receipt())

    def check_content(self, files: Mapping[str, Content]) -> None:
        self._replaceable(_checksums(files), self.receipt())

    def write(self, files: Mapping[str, Content]) -> None:
        """Write these, in order, and remove the earlier ones that are not among them."""
        before, new = self.receipt(), _checksums(files)
        found = self._replaceable(new, before)
        after = Receipt(
            files=self._of_other_kinds(before.files) | new,
            replaced=self._of_other_kinds(before.replaced),
        )
        if after.files == before.files:
            after.source, after.summary = before.source, before.summary
        # Wherever this is cut short, the receipt knows each file, as it was or as it becomes.
        self._save(Receipt(files=after.files, replaced=after.replaced | found))
        for name in found.keys() - new.keys():
            self._place.delete(self._prefix + name)
        for name, content in files.items():
            if isinstance(content, Path):
                self._place.upload(self._prefix + name, content)
            else:
                self._place.write(self._prefix + name, content)
        self._save(after)

    def remove(self) -> None:
        """Delete the files that nobody has changed, and then the receipt."""
        try:
            receipt = self.receipt()
        except WouldOverwrite:
            receipt = None
        for name in self._recorded(known := receipt or Receipt()):
            if (checksum := self._checksum(name)) and self._is_ours(name, checksum, known):
                self._place.delete(self._prefix + name)
        if receipt:
            self._place.delete(self._prefix + RECEIPT)

    def note(self, source: str, summary: str) -> None:
        self._save(self.receipt().model_copy(update={"source": source, "summary": summary}))

    def is_whole(self) -> bool:
        receipt = self.receipt()
        return all(
            self._checksum(name) == receipt.files.get(name) for name in self._recorded(receipt)
        )

    def _replaceable(self, new: Mapping[str, str | None], receipt: Receipt) -> dict[str, str]:
        """The checksums of the files that a write would replace or remove, if it may."""
        names = sorted({*new, *self._recorded(receipt)})
        found = {name: checksum for name in names if (checksum := self._checksum(name))}
        if in_the_way := [
            name
            for name, checksum in found.items()
            if checksum != new.get(name) and not self._is_ours(name, checksum, receipt)
        ]:
            raise self._refusal(in_the_way, receipt)
        return found

    def _recorded(self, receipt: Receipt) -> list[str]:
        return list(filter(self._kind.fullmatch, {*receipt.names, *self._vouched}))

    def _is_ours(self, name: str, checksum: str, receipt: Receipt) -> bool:
        return any(
            known.get(name) == checksum
            for known in (receipt.files, receipt.replaced, self._vouched)
        )

    def _of_other_kinds(self, files: dict[str, str]) -> dict[str, str]:
        return {name: own for name, own in files.items() if not self._kind.fullmatch(name)}

    def _checksum(self, name: str) -> str | None:
        if not self._is_plain(name):
            return _NO_PLAIN_FILE
        try:
            if isinstance(self._place, Folder):  # an export's vectors may not fit in memory
                return checksums.of_file(self._place.root / self._prefix / name)
            return checksums.of_bytes(self._read(name))
        except FileNotFoundError:
            return None
        except NotADirectoryError as error:
            folder = next(one for one in Path(error.filename).parents if one.exists())
            raise WouldOverwrite(f"{folder}: a folder must go here. Move the file away.") from None

    def _is_plain(self, name: str) -> bool:
        """A link, a folder or a pipe in a file's place is the user's, whatever it leads to."""
        if not isinstance(self._place, Folder):
            return True
        path = self._place.root / self._prefix / name
        return not path.is_symlink() and (path.is_file() or not path.exists())

    def _read(self, name: str) -> bytes:
        return self._place.read(self._prefix + name)

    def _save(self, receipt: Receipt) -> None:
        self._place.write(self._prefix + RECEIPT, receipt.seal())

    def _refusal(self, names: list[str], receipt: Receipt) -> WouldOverwrite:
        causes = {
            "changed since stembench wrote them": [n for n in names if n in receipt.names],
            "not stembench's, or from a release that kept no receipt for them": [
                name for name in names if name not in receipt.names
            ],
        }
        listed = " ".join(f"These are {why}: {_some(own)}." for why, own in causes.items() if own)
        elsewhere = f", or name another folder with {self._option}" * bool(self._option)
        return WouldOverwrite(
            f"{self._place.location}/{self._prefix}: writing here would overwrite files. {listed} "
            f"Move them away{elsewhere}."
        )


def _checksums(files: Mapping[str, Content]) -> dict[str, str]:
    return {
        name: checksums.of_file(one) if isinstance(one, Path) else checksums.of_bytes(one)
        for name, one in files.items()
    }


def _some(names: list[str]) -> str:
    names = sorted(names, key=lambda name: "/" in name)
    more = names[MOST_FILES_NAMED:]
    where = f" in {Path(more[0]).parent}/" if more and "/" in more[0] else ""
    return ", ".join(names[:MOST_FILES_NAMED]) + f" and {len(more)} more{where}" * bool(more)
