"""How the report writes names and numbers."""

import json
import math

from stembench_report.stored import Json

NAMES = {
    "lstm": "LSTM",
    "cnn": "CNN",
    "linear": "Linear model",
    "nbsvm": "NB-SVM",
    "naive-bayes": "Naive Bayes",
    "logistic": "Logistic regression",
    "svm": "SVM",
    "cbow": "CBOW",
    "skipgram": "Skip-gram",
    "fasttext": "fastText",
}
RANDOM, PRETRAINED = "random", "pretrained"  # the embeddings that a study does not train
METRIC_NAMES = {"accuracy": "accuracy", "macro_f1": "macro F1", "weighted_f1": "weighted F1"}


def name_of(name: str) -> str:
    return NAMES.get(name, name)


def model_name(entry: Json) -> str:
    classifier, embedding = name_of(entry["classifier"]), entry["embedding"]
    if embedding in (RANDOM, PRETRAINED):
        return f"{classifier} on {embedding} vectors"
    return f"{classifier} on {name_of(embedding)}" if embedding else classifier


def settings_listed(settings: Json) -> str:
    """Those that are set, by their names in a study file."""
    return ", ".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)}"
        for name, value in settings.items()
        if value is not None
    )


def metric_name(verdict: Json) -> str:
    exact = verdict["multi_label"] and verdict["metric"] == "accuracy"
    return "exact match" if exact else METRIC_NAMES[verdict["metric"]]


def listed(items: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def class_word(dataset: Json) -> str:
    """What one of a dataset's classes is called."""
    return "label" if dataset["multi_label"] else "class"


def classes_counted(dataset: Json) -> str:
    count = len(dataset["classes"])
    return counted(count, "label") if dataset["multi_label"] else f"{count:,} classes"


def percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:.2f}"


def signed(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:+z.2f}"


def interval(pair: Json) -> str:
    return "" if pair["low"] is None else f"{signed(pair['low'])} to {signed(pair['high'])}"


def points(fraction: float) -> str:
    return f"{100 * fraction:.{2 if abs(fraction) < 0.001 else 1}f}"


def points_up(fraction: float) -> str:
    """For an upper bound, which rounding must not lower."""
    return f"{math.ceil(1000 * fraction) / 10:.1f}"


def spread(score: Json) -> str:
    return percent(score["mean"]) + ("" if score["sd"] is None else f" ± {percent(score['sd'])}")


def p_value(p: float | None) -> str:
    return "" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"
