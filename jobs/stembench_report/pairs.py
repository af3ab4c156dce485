"""Gives each pair of methods in one table its verdict, and says what would settle the undecided."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from statsmodels.stats.multitest import multipletests

from stembench_report.gaps import ALPHA, FEWEST_SEEDS, Gap, Runs

SEED_COUNTS = (4, 5, 6, 8, 10, 12, 15, 20, 25, 30)
ROW_FACTORS = (2, 3, 5, 10, 20, 50, 100)


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    difference: float
    gap: Gap | None  # None on too few seeds
    p_holm: float | None
    verdict: str

    def as_row(self) -> dict[str, Any]:
        low, high = self.gap.interval() if self.gap else (None, None)
        p = self.gap.p if self.gap else None
        return {
            "a": self.a,
            "b": self.b,
            "difference": self.difference,
            "low": low,
            "high": high,
            "p": p,
            "p_holm": self.p_holm,
            "verdict": self.verdict,
        }


def judge(
    methods: Mapping[str, Runs], pairs: Iterable[tuple[str, str]], margin: float
) -> list[Pair]:
    pairs = list(pairs)
    gaps = {
        (a, b): Gap.between(methods[a], methods[b])
        for a, b in pairs
        if methods[a].enough and methods[b].enough
    }
    corrected = multipletests([gap.p for gap in gaps.values()], method="holm")[1] if gaps else []
    p_holm = dict(zip(gaps, map(float, corrected), strict=True))
    return [
        Pair(
            a,
            b,
            methods[a].mean - methods[b].mean,
            gaps.get((a, b)),
            p_holm.get((a, b)),
            _verdict(gaps[a, b], p_holm[a, b], margin) if (a, b) in gaps else "undecided",
        )
        for a, b in pairs
    ]


def _verdict(gap: Gap, p_holm: float, margin: float) -> str:
    if p_holm < ALPHA:
        return "better" if gap.difference > 0 else "worse"
    low, high = gap.interval()
    return "equivalent" if -margin <= low and high <= margin else "undecided"


def remedy(
    pair: Pair, pairs: int, margin: float, can_fold: bool, data: str = "labelled rows"
) -> str:
    """The cheapest larger study that would settle an undecided pair, if its gap stays."""
    gap = pair.gap
    if gap is None:
        return f"{FEWEST_SEEDS} seeds or more"

    def settles(seeds: int, factor: int) -> bool:
        grown = gap.grown(seeds, factor)
        return _verdict(grown, grown.p * pairs, margin) != "undecided"

    now = min((side.seeds for side in gap.sides), default=max(SEED_COUNTS))
    counts = [0, *(count for count in SEED_COUNTS if count > now)]
    steps = [(1, ""), *[(5, "folds: 5")] * can_fold]
    for factor in ROW_FACTORS:
        more = f"{factor} times the {data}"
        steps.append((5 * factor, f"folds: 5, {more}") if can_fold else (factor, more))
    for factor, step in steps:
        if settles(counts[-1], factor):
            seeds = next(count for count in counts if settles(count, factor))
            return ", ".join(filter(None, [step, f"{seeds} seeds" if seeds else ""]))
    return f"far more seeds and {data}"
