"""A store's files in a local folder."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stembench.errors import storage_error
from stembench.store.backend import Entry

DRAFT = r"\.[0-9a-f]{12}4[0-9a-f]{3}[89ab][0-9a-f]{15}\.draft"  # the names that _draft gives


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().absolute()
        self.location = str(self.root)

    def read(self, name: str) -> bytes:
        return (self.root / name).read_bytes()

    def write(self, name: str, content: bytes) -> None:
        with self._draft(name) as draft:
            draft.write_bytes(content)
            draft.replace(self.root / name)

    def create(self, name: str, content: bytes) -> bool:
        with self._draft(name) as draft:
            draft.write_bytes(content)
            try:
                os.link(draft, self.root / name)  # unlike a rename, this never replaces a file
            except FileExistsError:
                return False
        return True

    def upload(self, name: str, path: Path) -> None:
        with self._draft(name) as draft:
            shutil.copyfile(path, draft)
            draft.replace(self.root / name)

    def fetch(self, name: str, scratch: Path) -> Path:
        return (self.root / name).resolve(strict=True)

    def list(self, folder: str) -> dict[str, Entry]:
        top = self.root / folder
        entries, linked = {}, top.is_symlink()
        for parent, _, names in os.walk(top):
            for path in (Path(parent, name) for name in names):
                with suppress(FileNotFoundError):  # another run's draft
                    status = path.stat()
                    entries[str(path.relative_to(top))] = Entry(
                        status.st_size,
                        status.st_ctime,
                        status.st_mtime,
                        linked or path.is_symlink(),
                    )
        return entries

    def delete(self, name: str) -> None:
        (self.root / name).unlink(missing_ok=True)
        with suppress(OSError):  # the first folder that holds something else
            for folder in Path(name).parents[:-1]:
                (self.root / folder).rmdir()

    @contextmanager
    def _draft(self, name: str) -> Iterator[Path]:
        draft = (self.root / name).with_name(f".{uuid.uuid4().hex}.draft")
        try:
            for _ in range(5):  # another process may remove the folder while it is empty
                with suppress(FileNotFoundError):
                    draft.parent.mkdir(parents=True, exist_ok=True)
                    draft.touch()
                    break
            yield draft
        except OSError as error:
            raise storage_error(error, self.root) from None
        finally:
            with suppress(OSError):
                draft.unlink()
