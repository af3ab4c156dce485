"""Compares a method with itself under other seeds, on real training.

python -m benchmarks.same_method LABELLED_FILE STORE
"""

import sys
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import stembench
from stembench.folds import tested_rows
from stembench.store import Store
from stembench.study import METRICS
from stembench.study_file import read_yaml
from stembench.workspace import Output
from stembench_report.gaps import ALPHA, Gap, Runs

SEEDS = 12
DRAWS = 2000


def main(data: str, location: str) -> None:
    demo = read_yaml((Path(__file__).parents[1] / "examples/demo.yaml").read_bytes(), "the demo")
    own = {"datasets": {"data": data}, "methods": [], "classifiers": "lstm", "seeds": SEEDS}
    results = stembench.run(demo | own, store=location).data
    store = Store(location)

    def load(key: str, name: str) -> np.ndarray:
        with TemporaryDirectory() as scratch:
            return Output(store, store.manifests([key])[key], Path(scratch)).array(name)

    prepared = results["datasets"]["data"]["key"]
    truth = load(prepared, "labels.npy")[tested_rows(load(prepared, "folds.npy"))]
    print(f"| Vectors | Seeds a side | {' | '.join(METRICS)} |\n|---|---|{'---|' * len(METRICS)}")
    for embedding in demo["embeddings"]:
        runs = [run for run in results["runs"] if run["embedding"] == embedding]
        predictions = np.array([load(run["key"], "predictions.npy") for run in runs])
        for size in (3, 5, 6):
            groups = list(combinations(range(SEEDS), size))
            pairs = [(a, b) for a, b in combinations(groups, 2) if not set(a) & set(b)]
            drawn = [pairs[i] for i in np.random.default_rng(0).permutation(len(pairs))[:DRAWS]]
            shares = []
            for metric in METRICS:
                of = {g: Runs.of(truth, predictions[list(g)], metric, random=True) for g in groups}
                shares.append(np.mean([Gap.between(of[a], of[b]).p < ALPHA for a, b in drawn]))
            print(f"| {embedding} | {size} | {' | '.join(f'{100 * s:.1f}' for s in shares)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
