"""Judges one dataset: picks the metric, compares the methods in each table, and makes a choice."""

from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np

from stembench.study import BASELINE
from stembench_report import metrics
from stembench_report.dataset import Dataset, Model
from stembench_report.gaps import Gap, Runs
from stembench_report.pairs import Pair, judge, remedy
from stembench_report.stored import Json

UNEVEN = 2  # the commonest class's test rows over the rarest's
FEWEST_ROWS_TO_JUDGE_A_CLASS = 30


@dataclass
class Table:
    model: Model
    methods: dict[str, Runs]
    pairs: list[Pair]
    learnt: bool

    @property
    def gains(self) -> list[Pair]:
        """The methods that can be judged against the baseline."""
        return [pair for pair in self.pairs if pair.b == BASELINE and pair.gap]


def choose_metric(dataset: Dataset, given: str | None) -> Json:
    classes, sizes = np.unique(dataset.truth, return_counts=True)
    if given:
        metric, why = given, "chosen"
    elif sizes.max() < UNEVEN * sizes.min():
        metric, why = "accuracy", "even"
    elif sizes.min() >= FEWEST_ROWS_TO_JUDGE_A_CLASS:
        metric, why = "macro_f1", "uneven"
    else:
        metric, why = "weighted_f1", "rare"
    rarest = dataset.facts["classes"][classes[sizes.argmin()]]
    return {"metric": metric, "why": why, "rarest_class": rarest, "rarest_rows": int(sizes.min())}


def verdict(dataset: Dataset, study: Json) -> Json:
    choice, margin = choose_metric(dataset, study["metric"]), study["margin"]
    guess = np.full_like(dataset.truth, dataset.commonest)
    guessing = Runs.of(dataset.truth, [guess], choice["metric"], random=False)
    tables = [
        _table(dataset, model, choice["metric"], margin, guessing) for model in dataset.tables
    ]
    # Any of these could have become the advice, so its interval must hold for all at once.
    among = max(1, sum(len(table.gains) for table in tables))
    can_fold = len(dataset.folds) == 1 and not study["datasets"][dataset.name]["test"]

    def described(table: Table) -> Json:
        pairs = [
            pair.as_row()
            | {
                "remedy": remedy(pair, len(table.pairs), margin, can_fold)
                if pair.verdict == "undecided"
                else None
            }
            for pair in table.pairs
        ]
        return {
            **table.model._asdict(),
            "learnt": table.learnt,
            "scores": {method: runs.scores.tolist() for method, runs in table.methods.items()},
            "pairs": pairs if table.learnt else [],
            "advice": _advise(table, among),
        }

    return {
        **choice,
        "guess": guessing.mean,
        "comparisons": among,
        "tables": list(map(described, tables)),
        "choice": _choose(tables, among),
    }


def _table(dataset: Dataset, model: Model, metric: str, margin: float, guessing: Runs) -> Table:
    table = dataset.tables[model]
    methods = {
        method: Runs.of(
            dataset.truth, [run.predictions for run in runs], metric, runs[0].cell.seed is not None
        )
        for method, runs in table.items()
    }

    def has_learnt(method: str) -> bool:
        # Random answers can beat the guess on an F1, but not on the mean of the classes' recall.
        classes = len(dataset.facts["classes"])
        matrix = sum(
            metrics.confusion(dataset.truth, run.predictions, classes) for run in table[method]
        )
        recall = metrics.scores(np.asarray(matrix), None)["macro_recall"] or 0
        # With under three seeds, seed noise is unknown, and the rows' luck alone must do.
        runs = methods[method]
        steady = (
            runs
            if runs.enough
            else Runs(np.array([runs.mean]), runs.rows, 0, runs.row_weight, False)
        )
        low, _ = Gap.between(steady, guessing).interval(among=len(methods))
        return low > 0 and recall > 1 / len(np.unique(dataset.truth)) + 0.01

    later_first = [(b, a) for a, b in combinations(methods, 2)]
    return Table(model, methods, judge(methods, later_first, margin), any(map(has_learnt, methods)))


def _advise(table: Table, among: int) -> Json:
    """The method to use with one model. `status` says on what grounds."""
    if not table.learnt:
        return {"method": BASELINE, "status": "not learnt"}
    intervals = {pair.a: pair.gap.interval(among) for pair in table.gains if pair.gap}
    if not intervals:
        compared = any(pair.b == BASELINE for pair in table.pairs)
        return {"method": BASELINE, "status": "too few seeds" if compared else "nothing to compare"}

    winners = [
        pair for pair in table.gains if pair.verdict == "better" and intervals[pair.a][0] > 0
    ]
    if not winners:
        bound = max(high for _, high in intervals.values())
        return {"method": BASELINE, "status": "no gain", "high": bound, "judged": list(intervals)}
    best = max(winners, key=lambda pair: pair.difference)
    low, high = intervals[best.a]
    rivals = [
        pair.a if pair.b == best.a else pair.b
        for pair in table.pairs
        if best.a in (pair.a, pair.b) and pair.verdict in ("equivalent", "undecided")
    ]
    found = {"gain": best.difference, "low": low, "high": high, "rivals": rivals}
    return {"method": best.a, "status": "gain", **found}


def _choose(tables: list[Table], among: int) -> Json:
    # By the mean over methods, so that one method's luck does not pick the table it is judged in.
    ranked = sorted(
        (table for table in tables if table.learnt),
        key=lambda table: (bool(table.gains), fmean(runs.mean for runs in table.methods.values())),
        reverse=True,
    )
    if not ranked:
        status = "not learnt" if tables else "nothing to compare"
        return {"classifier": None, "embedding": None, "method": BASELINE, "status": status}

    def advised(table: Table) -> Runs | None:
        return table.methods.get(_advise(table, among)["method"])

    choice = {**ranked[0].model._asdict(), **_advise(ranked[0], among)}
    first = advised(ranked[0])
    others = [(runs, table.model) for table in ranked[1:] if (runs := advised(table))]
    if first:
        choice["score"] = first.mean
    if first and others:
        second, model = max(others, key=lambda other: other[0].mean)
        judged = first.enough and second.enough
        clear = judged and Gap.between(first, second).interval(len(others))[0] > 0
        choice["runner_up"] = {
            **model._asdict(),
            "score": second.mean,
            "judged": judged,
            "behind": clear,
        }
    return choice
