"""Times the report of a study of 1,000 runs: python -m benchmarks.large_report LABELLED_FILE

The file is prepared and normalised for real. The predictions are made up, and there are no vectors.
"""

import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from stembench.store import Store
from stembench_report.report import report
from tests.report.staged import stage


def main(data: str) -> None:
    study = {
        "datasets": {f"copy {number}": str(Path(data).absolute()) for number in range(4)},
        "embeddings": ["cbow", "skipgram"],
        "classifiers": "lstm",
        "methods": ["porter", "lancaster", "snowball", "lemma"],
        "seeds": 25,
        "folds": 1,
    }
    with TemporaryDirectory() as folder, chdir(folder):
        plan = stage(lambda cell: 0.85, **study)
        start = time.monotonic()
        results = report(plan, Store("store"))
        results.write("out")
        seconds, size = time.monotonic() - start, len(results.files["report.html"])
    print(f"{len(results.runs):,} runs: {seconds:.1f} s, and a page of {size / 1e6:.2f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
