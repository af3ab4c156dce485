"""Puts the verdicts into the sentences that open a report."""

from collections import Counter, defaultdict

from stembench.study import BASELINE
from stembench_report.gaps import FEWEST_SEEDS
from stembench_report.stored import Json
from stembench_report.wording import METRIC_NAMES, listed, model_name, points, points_up

CONCLUSIVE = ("gain", "no gain")


def recommend(verdicts: dict[str, Json], missing: int) -> Json:
    """The study's recommendation. Where datasets differ, its method is the commonest choice."""
    choices = {name: verdict["choice"] for name, verdict in verdicts.items()}
    by_method = defaultdict(list)
    for name, choice in choices.items():
        if choice["status"] in CONCLUSIVE:
            by_method[choice["method"]].append(name)
    votes = Counter({method: len(names) for method, names in by_method.items()})
    leaders = [method for method, count in votes.items() if count == max(votes.values())]

    several = len(verdicts) > 1
    paragraphs = [_agreement(by_method, len(verdicts))] * several
    paragraphs += [f"On {name}: " * several + dataset_advice(one) for name, one in verdicts.items()]
    if not verdicts:
        paragraphs = [f"Use `{BASELINE}` for now: no run has finished."]
    if missing:
        paragraphs.append(f"This may change: {missing:,} of the study's runs are missing.")
    return {
        "method": leaders[0] if len(leaders) == 1 else BASELINE,
        "datasets": choices,
        "paragraphs": paragraphs,
    }


def _agreement(by_method: dict[str, list[str]], datasets: int) -> str:
    judged = sum(map(len, by_method.values()))
    if not by_method:
        return f"Use `{BASELINE}` for now: no dataset gives a verdict."
    if len(by_method) == 1:
        which = f"All {datasets} datasets agree"
        if judged < datasets:
            which = f"Only {judged} of the {datasets} datasets can be judged"
        return f"{which}: use `{next(iter(by_method))}`."
    parts = "; ".join(f"`{method}` on {listed(names)}" for method, names in by_method.items())
    return f"The datasets do not agree. Use {parts}."


def dataset_advice(verdict: Json) -> str:
    choice = verdict["choice"]
    sentences = [table_advice(choice, choice, verdict)]
    if other := choice.get("runner_up"):
        doubt = "which is clearly lower" if other["behind"] else "and that gap may be luck"
        sentences.append(
            f"{model_name(choice)} scores {choice['score']:.1%}; {model_name(other)} scores "
            f"{other['score']:.1%}, {doubt if other['judged'] else 'on too few seeds to judge'}."
        )
    for table in verdict["tables"]:
        advice = table["advice"]
        if advice["status"] == "gain" and advice["method"] != choice["method"]:
            sentences.append(
                f"With {model_name(table)}, `{advice['method']}` does beat `{BASELINE}`, "
                f"by {points(advice['gain'])} points."
            )
    if idle := [model_name(table) for table in verdict["tables"] if not table["learnt"]]:
        sentences.append(_not_learnt(listed(idle), verdict))
    return " ".join(sentences)


def table_advice(model: Json, advice: Json, verdict: Json) -> str:
    use = f"Use `{advice['method']}`" + (
        f" with {model_name(model)}" if model["classifier"] else ""
    )
    unit = f"points of {METRIC_NAMES[verdict['metric']]}"
    sure = "with 95% confidence"
    if verdict["comparisons"] > 1:
        sure += f", allowing for all {verdict['comparisons']} comparisons with `{BASELINE}`"

    match advice["status"]:
        case "gain":
            rivals = listed([f"`{method}`" for method in advice["rivals"]])
            return (
                f"{use}. It beats no normalisation by {points(advice['gain'])} {unit} "
                f"({points(advice['low'])} to {points(advice['high'])}, {sure})."
            ) + f" It is not shown to be better than {rivals}." * bool(rivals)
        case "no gain" if advice["high"] <= 0:
            others = listed([f"`{method}`" for method in advice["judged"]])
            return f"{use}: it beats {others}, {sure}."
        case "no gain":
            others = listed([f"`{method}`" for method in advice["judged"]])
            bound = points_up(advice["high"])
            return f"{use}; any gain is below {bound} {unit} for {others}, {sure}."
        case "too few seeds":
            return f"{use} for now: a verdict needs {FEWEST_SEEDS} seeds or more for each method."
        case "not learnt":
            return f"{use} for now: there is no evidence for any method."
    return f"{use} for now: no method has been compared with it."


def _not_learnt(models: str, verdict: Json) -> str:
    return (
        f"{models} did no better than always guessing the commonest class "
        f"({verdict['guess']:.1%} {METRIC_NAMES[verdict['metric']]}) by more than luck, "
        "so no conclusion is drawn from those runs."
    )
