"""Stores of finished tasks, with no work behind them."""

import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner

from stembench import checksums
from stembench.cli import stembench
from stembench.store import Store
from stembench.store.records import Manifest, StoredFile
from tests.helpers import plan_of


def publish(store, key, stage="classify", seconds=1):
    with TemporaryDirectory() as folder:
        file = Path(folder, "ids.npy")
        file.write_bytes(b"0123456789")
        manifest = Manifest(
            key=key,
            stage=stage,
            attempt=uuid.uuid4().hex[:12],
            files={file.name: StoredFile(size=10, sha256=checksums.of_file(file))},
            facts={},
            libraries={},
            device="cpu",
            seconds=seconds,
            peak_memory=1,
        )
        store.publish(manifest, file.parent)
    return manifest


def finished(location="store", seconds=None, **changes):
    plan, store = plan_of(location, **changes), Store(location)
    plan.save(store)
    for key, task in plan.tasks.items():
        publish(store, key, task.stage, (seconds or {}).get(task.stage, 1))
    return plan


def command(*arguments):
    ran = CliRunner().invoke(stembench, arguments, catch_exceptions=False)
    assert ran.exit_code == 0, ran.output
    return ran.stdout
