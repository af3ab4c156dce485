"""Judges one dataset: picks the metric, compares the methods in each table, and makes a choice."""

from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np

from stembench.methods import BASELINE
from stembench_report.dataset import Dataset, Model
from stembench_report.gaps import Gap, Runs
from stembench_report.guessing import Guess, best_guess
from stembench_report.outcomes import Marks
from stembench_report.pairs import Pair, judge, remedy
from stembench_report.stored import Json
from stembench_report.wording import RANDOM

UNEVEN = 2  # the commonest class's test rows over the rarest's
FEWEST_ROWS_TO_JUDGE_A_CLASS = 30


@dataclass
class Table:
    model: Model
    methods: dict[str, Runs]  # those that learnt
    idle: dict[str, Runs]  # those that did not
    pairs: list[Pair]

    @property
    def gains(self) -> list[Pair]:
        """The methods that can be judged against the baseline."""
        return [pair for pair in self.pairs if pair.b == BASELINE and pair.gap]


def choose_metric(dataset: Dataset, given: str | None) -> Json:
    classes, sizes = np.unique(Marks.of(dataset.truth).classes, return_counts=True)
    if given:
        metric, why = given, "chosen"
    elif sizes.max() < UNEVEN * sizes.min() and not dataset.multi_label:
        metric, why = "accuracy", "even"
    elif sizes.min() >= FEWEST_ROWS_TO_JUDGE_A_CLASS:
        metric, why = "macro_f1", "uneven"
    else:
        metric, why = "weighted_f1", "rare"
    rarest = dataset.facts["classes"][classes[sizes.argmin()]]
    return {"metric": metric, "why": why, "rarest_class": rarest, "rarest_rows": int(sizes.min())}


def verdict(dataset: Dataset, study: Json) -> Json:
    choice, margin = choose_metric(dataset, study["metric"]), study["margin"]
    guess = best_guess(dataset, choice["metric"])
    tables = [_table(dataset, model, choice["metric"], margin, guess) for model in dataset.tables]
    # Any of these could have become the advice, so its interval must hold for all at once.
    among = max(1, sum(len(table.gains) for table in tables))
    advised = [(table, _advise(table, among)) for table in tables]
    source = study["datasets"][dataset.name]
    fixed = source["test"] or source["split"]
    can_fold = len(dataset.folds) == 1 and not fixed
    data = (
        f"{'test' if fixed else 'labelled'} {'groups' if dataset.facts.get('groups') else 'rows'}"
    )

    def described(table: Table, advice: Json) -> Json:
        remedies = {
            (pair.a, pair.b): remedy(pair, len(table.pairs), margin, can_fold, data)
            for pair in table.pairs
            if pair.verdict == "undecided"
        }
        every = table.methods | table.idle
        return {
            **table.model._asdict(),
            "scores": {name: every[name].scores.tolist() for name in dataset.tables[table.model]},
            "not_learnt": list(table.idle),
            "pairs": [p.as_row() | {"remedy": remedies.get((p.a, p.b))} for p in table.pairs],
            "advice": advice,
        }

    return {
        **choice,
        "margin": margin,
        "multi_label": dataset.multi_label,
        "guess": guess.runs.mean,
        "guessed": guess.name,
        "giveaways": {
            name: words if study["quote_texts"] else [] for name, words in dataset.giveaways.items()
        },
        "comparisons": among,
        "tables": [described(table, advice) for table, advice in advised],
        "controls": [pair for table in tables for pair in _controls(table, tables, margin)],
        "choice": _choose(advised),
    }


def _table(dataset: Dataset, model: Model, metric: str, margin: float, guess: Guess) -> Table:
    learnt: dict[str, Runs] = {}
    idle: dict[str, Runs] = {}
    for method, runs in dataset.tables[model].items():
        predictions = [run.predictions for run in runs]
        # Run by run, so that seeds which differ widely do not pass for a failure to learn.
        side = learnt if fmean(map(guess.is_beaten_by, predictions)) > 0.5 else idle
        random = runs[0].cell.seed is not None
        side[method] = Runs.of(dataset.truth, predictions, metric, random, dataset.groups)
    later_first = [(b, a) for a, b in combinations(learnt, 2)]
    return Table(model, learnt, idle, judge(learnt, later_first, margin))


def _controls(table: Table, tables: list[Table], margin: float) -> list[Json]:
    """A model against its classifier on random vectors, method by method, as one Holm family."""
    twin = Model(table.model.classifier, RANDOM)
    control = next((one for one in tables if one.model == twin), table)
    if control is table:
        return []
    # It counts if only one side learns: that is what a control is there to show.
    own, others = table.methods | table.idle, control.methods | control.idle
    methods = [m for m in own if m in others and (m in table.methods or m in control.methods)]
    runs = own | {f"{method} {RANDOM}": one for method, one in others.items()}
    return [
        {**table.model._asdict(), "method": pair.a}
        | {key: value for key, value in pair.as_row().items() if key not in ("a", "b")}
        for pair in judge(runs, [(method, f"{method} {RANDOM}") for method in methods], margin)
    ]


def _advise(table: Table, among: int) -> Json:
    """The method to use with one model. `status` says on what grounds."""
    if not table.methods:
        return {"method": BASELINE, "status": "not learnt"}
    if BASELINE not in table.methods:
        highest = max(table.methods, key=lambda method: table.methods[method].mean)
        return {"method": highest, "status": "no baseline"}
    intervals = {pair.a: pair.gap.interval(among) for pair in table.gains if pair.gap}
    if not intervals:
        return {
            "method": BASELINE,
            "status": "too few seeds" if table.pairs else "nothing to compare",
        }

    better = {pair.a: pair.difference for pair in table.gains if pair.verdict == "better"}
    winners = {method: gain for method, gain in better.items() if intervals[method][0] > 0}
    if not winners:
        bound = max(high for _, high in intervals.values())
        found = {"high": bound, "judged": list(intervals), "better_alone": list(better)}
        return {"method": BASELINE, "status": "no gain", **found}
    best = max(winners, key=winners.__getitem__)
    low, high = intervals[best]
    rivals = [
        pair.a if pair.b == best else pair.b
        for pair in table.pairs
        if best in (pair.a, pair.b) and pair.verdict in ("equivalent", "undecided")
    ]
    as_good = {method: gain for method, gain in winners.items() if method in (best, *rivals)}
    found = {"gain": winners[best], "low": low, "high": high, "rivals": rivals, "as_good": as_good}
    return {"method": best, "status": "gain", **found}


def _choose(advised: list[tuple[Table, Json]]) -> Json:
    """The model that scores highest with its advised method, and how it stands to the next."""
    ranked = sorted(
        (
            (table.methods[advice["method"]], table.model._asdict() | advice)
            for table, advice in advised
            if table.methods
        ),
        key=lambda entry: -entry[0].mean,
    )
    if not ranked:
        status = "not learnt" if advised else "nothing to compare"
        return {"classifier": None, "embedding": None, "method": BASELINE, "status": status}
    (first, choice), *others = ranked
    choice["score"] = first.mean
    if others:
        second, other = others[0]
        judged = first.enough and second.enough
        # Either of any two tables could have come first.
        pairs = len(ranked) * len(others) // 2
        choice["runner_up"] = {
            **{key: other[key] for key in ("classifier", "embedding", "method")},
            "score": second.mean,
            "judged": judged,
            "behind": judged and Gap.between(first, second).interval(pairs)[0] > 0,
        }
    return choice
