"""Puts the verdicts into the sentences that open a report."""

from collections import defaultdict
from itertools import chain, zip_longest

from stembench.methods import BASELINE
from stembench_report.gaps import FEWEST_SEEDS
from stembench_report.stored import Json
from stembench_report.wording import listed, metric_name, model_name, points, points_up

CONCLUSIVE = ("gain", "no gain")
MOST_METHODS_NAMED = 5
MOST_WORDS_NAMED = 8
SIDES = {
    "corpus": "only to what the vectors come from, and leaves the labelled texts as they are",
    "dataset": "only to the labelled texts, and not to what any vectors come from",
}


def recommend(datasets: list[str], verdicts: dict[str, Json], missing: int) -> Json:
    """The study's recommendation. A dataset that is not prepared has no verdict."""
    choices = {name: verdict["choice"] for name, verdict in verdicts.items()}
    if len(datasets) > 1:
        method, opening = _across(choices, len(datasets))
        paragraphs = [
            opening,
            *(f"On {name}: {dataset_advice(verdicts[name])}" for name in verdicts),
        ]
    elif verdicts:
        method, paragraphs = choices[datasets[0]]["method"], [dataset_advice(verdicts[datasets[0]])]
    else:
        method, paragraphs = BASELINE, [f"Use `{BASELINE}` for now: no run has finished."]
    paragraphs[:0] = (
        _given_away(verdict["giveaways"], f" of {name}" * (len(datasets) > 1))
        for name, verdict in verdicts.items()
        if verdict["giveaways"]
    )
    if missing:
        paragraphs.append(f"This may change: {missing:,} of the study's runs are missing.")
    return {"method": method, "datasets": choices, "paragraphs": paragraphs}


def _given_away(giveaways: dict[str, list[str]], of_dataset: str) -> str:
    in_turn = filter(None, chain.from_iterable(zip_longest(*giveaways.values())))
    words = [f"“{word}”" for word in dict.fromkeys(in_turn)]
    if len(words) > MOST_WORDS_NAMED:
        words[MOST_WORDS_NAMED - 1 :] = [f"{len(words) - MOST_WORDS_NAMED + 1:,} other words"]
    by = listed(words) or "a few words, which this report does not quote"
    return (
        f"The label{of_dataset} is given away in the texts, by {by}. A model need read little "
        "else, so the scores say little about any method. Unless new texts will give it away too, "
        "take that out of the texts and run again."
    )


def _across(choices: dict[str, Json], datasets: int) -> tuple[str, str]:
    """The method that suits the most datasets, and a sentence on how far they agree."""
    suits: dict[str, dict[str, float]] = defaultdict(dict)  # gains, by method and dataset
    judged = {name: choice for name, choice in choices.items() if choice["status"] in CONCLUSIVE}
    for name, choice in judged.items():
        for method, gain in choice.get("as_good", {BASELINE: 0}).items():
            suits[method][name] = gain
    if not judged:
        return BASELINE, f"Use `{BASELINE}` for now: no dataset gives a verdict."

    best = max(suits, key=lambda method: (len(suits[method]), sum(suits[method].values())))
    if len(suits[best]) < len(judged):
        own = "; ".join(f"`{choice['method']}` on {name}" for name, choice in judged.items())
        return best, f"The datasets do not agree. Use {own}. If one must serve, use `{best}`."
    if len(judged) < datasets:
        return best, f"Only {len(judged)} of the {datasets} datasets can be judged: use `{best}`."
    return best, f"All {datasets} datasets agree: use `{best}`."


def dataset_advice(verdict: Json) -> str:
    choice = verdict["choice"]
    sentences = [_what_to_use(choice, verdict)]
    if other := choice.get("runner_up"):
        doubt = "which is clearly lower" if other["behind"] else "and that gap may be luck"
        rival = f"`{other['method']}` with {model_name(other)}"
        sentences.append(
            f"That scores {choice['score']:.1%}; {rival} scores "
            f"{other['score']:.1%}, {doubt if other['judged'] else 'which cannot be judged yet'}."
        )
    steps, _, place = choice["method"].partition("@")
    if place:
        sentences.append(f"`{choice['method']}` applies `{steps}` {SIDES[place]}.")
    for table in verdict["tables"]:
        advice = table["advice"]
        if advice["status"] == "gain" and advice["method"] != choice["method"]:
            sentences.append(
                f"With {model_name(table)}, `{advice['method']}` does beat `{BASELINE}`, "
                f"by {points(advice['gain'])} points."
            )
    if idle := [_idle_runs(table) for table in verdict["tables"] if table["not_learnt"]]:
        sentences.append(_not_learnt(listed(idle), verdict))
    return " ".join(sentences)


def _what_to_use(advice: Json, verdict: Json) -> str:
    use = f"Use `{advice['method']}`" + (
        f" with {model_name(advice)}" if advice["classifier"] else ""
    )
    unit = f"points of {metric_name(verdict)}"
    sure = "with 95% confidence"
    if verdict["comparisons"] > 1:
        sure += f", allowing for all {verdict['comparisons']} comparisons with `{BASELINE}`"

    match advice["status"]:
        case "gain":
            rivals = _methods(advice["rivals"], "or")
            return (
                f"{use}. It beats no normalisation by {points(advice['gain'])} {unit} "
                f"({points(advice['low'])} to {points(advice['high'])}, {sure})."
            ) + f" It is not shown to be better than {rivals}." * bool(rivals)
        case "no gain" if advice["high"] <= 0:
            others = _methods(advice["judged"])
            return f"{use}: it beats {others}, {sure}."
        case "no gain":
            others = _methods(advice["judged"])
            bound = points_up(advice["high"])
            return f"{use}; any gain is below {bound} {unit} for {others}, {sure}." + _doubts(
                advice, verdict
            )
        case "no baseline":
            return (
                f"{use} for now: it scores highest, but `{BASELINE}` has no sound run to compare."
            )
        case "too few seeds":
            return f"{use} for now: a verdict needs {FEWEST_SEEDS} seeds or more for each method."
        case "not learnt":
            return f"{use} for now: there is no evidence for any method."
    return f"{use} for now: no method has been compared with it."


def _methods(names: list[str], last: str = "and") -> str:
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > MOST_METHODS_NAMED:
        quoted[3:] = [f"{len(quoted) - 3} other methods"]
    return listed(quoted, last)


def _doubts(advice: Json, verdict: Json) -> str:
    if better := _methods(advice["better_alone"]):
        return f" Without that allowance, {better} would count as better; more data may confirm it."
    if advice["high"] > verdict["margin"]:
        return " A larger study would narrow that."
    return ""


def _idle_runs(table: Json) -> str:
    if len(table["not_learnt"]) == len(table["scores"]):
        return model_name(table)
    return f"{model_name(table)} under {_methods(table['not_learnt'])}"


def _not_learnt(models: str, verdict: Json) -> str:
    return (
        f"{models} did no better than always guessing {verdict['guessed']} "
        f"({verdict['guess']:.1%} {metric_name(verdict)}) by more than luck, "
        "so no conclusion is drawn from those runs."
    )
