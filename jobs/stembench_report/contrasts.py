"""Picks from a table's pairs those that show each step's effect, and where to apply a method.

Nothing is tested anew, so a pair has one verdict wherever it appears.
"""

from collections.abc import Iterator
from itertools import combinations

from stembench.methods import BASELINE, PLACES, placed
from stembench_report.stored import Json

ALONE, LEFT_OUT, TOGETHER = "alone", "left out", "together"
_OPPOSITE = {"better": "worse", "worse": "better"}
_BLANK = dict.fromkeys(("difference", "low", "high", "p", "p_holm", "remedy"))


def ablation(table: Json, study: Json, planned: set[str]) -> list[Json]:
    """`a` has the step and `b` lacks it, so a gain always speaks for the step."""
    return [
        {"step": step, "effect": effect, "place": place, **_pair(table, *methods)}
        for place in study["apply_to"]
        for step, effect, *chains in _effects(study["ablate"])
        if planned.issuperset(methods := [placed(chain, place) for chain in chains])
    ]


def _effects(steps: list[str]) -> Iterator[tuple[str | None, str, str, str]]:
    for step in steps:
        yield step, ALONE, step, BASELINE
    if len(steps) > 1:
        whole = "+".join(steps)
        for step in steps:
            yield step, LEFT_OUT, whole, "+".join(other for other in steps if other != step)
        yield None, TOGETHER, whole, BASELINE


def places(table: Json, study: Json, planned: set[str]) -> list[Json]:
    """For each method that is applied in several places, its gain in each, and their pairs."""
    found = []
    for chain in dict.fromkeys(one.partition("@")[0] for one in study["methods"] if "@" in one):
        names = {place: name for place in PLACES if (name := placed(chain, place)) in planned}
        if len(names) > 1:
            gains = {place: _pair(table, name, BASELINE) for place, name in names.items()}
            pairs = [_pair(table, a, b) for a, b in combinations(names.values(), 2)]
            found.append({"method": chain, "gains": gains, "pairs": pairs})
    return found


def _pair(table: Json, a: str, b: str) -> Json:
    for pair in table["pairs"]:
        if (pair["a"], pair["b"]) == (a, b):
            return dict(pair)
        if (pair["a"], pair["b"]) == (b, a):
            return _turned(pair)
    ran = a in table["scores"] and b in table["scores"]
    return {"a": a, "b": b, **_BLANK, "verdict": "did not learn" if ran else "missing"}


def _turned(pair: Json) -> Json:
    sources = {"difference": "difference", "low": "high", "high": "low"}
    numbers = {key: pair[source] and -pair[source] for key, source in sources.items()}
    verdict = _OPPOSITE.get(pair["verdict"], pair["verdict"])
    return pair | numbers | {"a": pair["b"], "b": pair["a"], "verdict": verdict}
