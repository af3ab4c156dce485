import os
import subprocess
import time
from pathlib import Path

from tests.helpers import COMMAND, TINY_MODELS, stembench, write_study
from tests.servers import Minio


def test_a_store_that_is_stopped_for_45_seconds_costs_nothing(here, minio):
    study = write_study(embeddings="cbow", seeds=2, **TINY_MODELS)
    Path("minio/data/lab").mkdir(parents=True)
    with (
        Minio(here / "minio") as server,
        subprocess.Popen(
            [*COMMAND, "run", study, "--store=s3://lab", "--out=interrupted", "--jobs=2"],
            env=os.environ | {"AWS_ENDPOINT_URL_S3": server.endpoint},
            stderr=subprocess.PIPE,
            text=True,
        ) as run,
    ):
        assert any("] embed" in line for line in run.stderr)
        server.stop()
        time.sleep(45)
        assert run.poll() is None, run.stderr.read()
        server.start()
        log = run.stderr.read()
        assert run.wait() == 0, log
    assert "failed" not in log
    assert stembench("run", study).returncode == 0
    assert Path("interrupted/runs.csv").read_text() == Path("study-report/runs.csv").read_text()
