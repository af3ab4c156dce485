"""The language found for each dataset of a study, and for samples of 200 of its rows.

python -m benchmarks.languages STUDY
"""

import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from stembench.detection import CLEAR_SHARE
from stembench.planner import make_plan
from stembench.store import Store
from stembench.study_file import load_study
from stembench_normalise.language import languages_in, shares_of_languages
from stembench_normalise.reading.rows import rows
from stembench_normalise.reading.settle import at

SAMPLES, ROWS = 50, 200


def leader(shares: dict[str, float]) -> tuple[str, float]:
    name, share = next(iter(shares.items()), ("none", 0.0))
    return name if share >= CLEAR_SHARE else "unclear", share


def main(path: Path) -> None:
    with TemporaryDirectory() as store:
        plan = make_plan(load_study(path), path.parent, Store(store))
    for name, key in plan.datasets.items():
        files = plan.tasks[key].files["rows"]
        texts = [row.text for file in files for row in rows(at(file.location), file.reading)]
        drawn = (random.Random(seed).sample(texts, ROWS) for seed in range(SAMPLES))
        found = [leader(shares_of_languages(sample)) for sample in drawn]
        counts, least = Counter(one for one, _ in found), min(share for _, share in found)
        print(f"{name}: {leader(languages_in(files))[0]}; {dict(counts)}, {least:.0%} at least")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
