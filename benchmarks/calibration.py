"""Prints how often the verdict errs on simulated predictions: python -m benchmarks.calibration"""

from itertools import product

from benchmarks.simulation import CLASSES, nearly_identical, ordinary, two_points_apart
from stembench.study import METRICS

TRIALS = 500
ROWS, SEEDS = (200, 2000, 10_000), (3, 5, 10)
KINDS = {"ordinary": (ordinary, 0.01), "nearly identical": (nearly_identical, 0.001)}


def main() -> None:
    header = ["Predictions", "Classes", "Metric", "Rows", *(f"{seeds} seeds" for seeds in SEEDS)]
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for kind, classes, metric, rows in product(KINDS, CLASSES, METRICS, ROWS):
        world, gap = KINDS[kind]
        cells = []
        for seeds in SEEDS:
            false_alarms, _ = world(metric, classes, rows, seeds, 0).rates(TRIALS)
            _, coverage = world(metric, classes, rows, seeds, gap).rates(TRIALS)
            cells.append(f"{100 * false_alarms:.1f} / {100 * coverage:.1f}")
        print(f"| {kind} | {classes} | {metric} | {rows:,} | {' | '.join(cells)} |", flush=True)

    print(f"\n| Classes | {' | '.join(METRICS)} |\n|---|{'---|' * len(METRICS)}")
    for classes in CLASSES:
        found = (two_points_apart(metric, classes).rates(TRIALS)[0] for metric in METRICS)
        print(f"| {classes} | {' | '.join(f'{100 * share:.1f}' for share in found)} |")


if __name__ == "__main__":
    main()
