"""Runs one task. Every worker, local or in a pod, comes through here."""

import errno
import platform
import shutil
import threading
import time
import traceback
import uuid
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Self

import psutil

from stembench import checksums
from stembench.errors import (
    Missing,
    NotStored,
    StembenchError,
    StorageError,
    disk_full,
    not_installed,
)
from stembench.plan import Task, code_of, version_of
from stembench.store import Store
from stembench.store.records import Failure, Manifest, StoredFile
from stembench.workspace import Progress, Workspace


def run_task(task: Task, store: Store, progress: Progress, needs_gpu: bool = False) -> None:
    """Make a task done, or record in the store why it failed and raise that."""
    if store.manifest(task.key):
        return
    try:
        with TemporaryDirectory(prefix="stembench-") as scratch:
            try:
                _attempt(Workspace(task, store, Path(scratch), progress, needs_gpu), store)
            except StembenchError:
                raise
            except Exception as error:
                raise _explain(error, scratch) from error
    except (StorageError, NotStored):  # no fault of this task
        raise
    except StembenchError as error:
        trace = "".join(traceback.format_exception(error.__cause__)) if error.__cause__ else ""
        failure = Failure(status=error.status, message=str(error), traceback=trace)
        with suppress(StorageError):
            store.record_failure(task.key, failure)
        raise


def _attempt(workspace: Workspace, store: Store) -> None:
    task = workspace.task
    installed = version_of(task.stage, task.settings)
    if installed != task.version:
        raise Missing(
            f"it was planned for {task.version}, but this worker has {installed}. "
            "Plan and run with the same stembench."
        )
    code = code_of(task.stage, task.settings)
    start = time.monotonic()
    with _MemoryWatch() as memory:
        facts = code[0].load()(workspace)

    libraries = {name: version(name) for name in ("stembench", "numpy")}
    for spec in code:
        libraries |= spec.library_versions()
    manifest = Manifest(
        key=task.key,
        stage=task.stage,
        attempt=uuid.uuid4().hex[:12],
        files={
            path.name: StoredFile(size=path.stat().st_size, sha256=checksums.of_file(path))
            for path in sorted(workspace.out.iterdir())
        },
        facts=facts,
        libraries={"python": platform.python_version(), **libraries, **workspace.libraries},
        device=workspace.device,
        seconds=round(time.monotonic() - start, 2),
        peak_memory=memory.peak,
    )
    store.publish(manifest, workspace.out)


def _explain(error: Exception, scratch: str) -> StembenchError:
    if isinstance(error, ModuleNotFoundError):
        return not_installed(error)
    # NumPy and HDF5 report a full disk with no error number.
    full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
    if full or shutil.disk_usage(scratch).free < 1 << 16:
        return disk_full(f"the temporary folder {Path(gettempdir())} (TMPDIR moves it)")
    traceback.print_exception(error)
    return StembenchError(f"{type(error).__name__}: {error}".strip())


class _MemoryWatch:
    """Samples resident memory. The system's own peak would include the worker's earlier tasks."""

    def __enter__(self) -> Self:
        self.peak = psutil.Process().memory_info().rss
        self._over = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def _watch(self) -> None:
        while not self._over.wait(0.1):
            self.peak = max(self.peak, psutil.Process().memory_info().rss)

    def __exit__(self, *_: object) -> None:
        self._over.set()
