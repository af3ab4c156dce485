"""What annotation tools export: only an answer that was given, and stands, is a label."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from stembench.labels import class_of
from stembench_normalise.reading.cells import Line, Reading, Record, as_text, cell
from stembench_normalise.reading.columns import Column

QUESTION = "annotations."  # then its name: the column that holds a Label Studio question's answers


def is_label_studio(record: Record) -> bool:
    given = _annotations(record)
    has_results = isinstance(given, list) and all(cell(one, "result") is not None for one in given)
    return has_results and any(key.startswith("data.") for key in record)


def answered(task: Line) -> Line:
    """A Label Studio task as its data, and the commonest answer to each question."""
    standing = [
        one
        for one in _listed(_annotations(task.record))
        if not cell(one, "was_cancelled") and not cell(one, "skipped")
    ]
    votes: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for annotation in [one for one in standing if cell(one, "ground_truth")] or standing:
        for result in _listed(cell(annotation, "result")):
            if choices := _choices(cell(result, "value")):
                votes[QUESTION + as_text(cell(result, "from_name"))][choices] += 1
    fields = task.record.items() if isinstance(task.record, Mapping) else ()
    record = {key: value for key, value in fields if key.split(".")[0] in ("id", "data", "meta")}
    for question, counts in votes.items():
        (best, most), *others = counts.most_common(2)
        record[question] = None if others and others[0][1] == most else list(best)
    return Line(task.number, record)


def has_answer(task: Line) -> bool:
    return any(key.startswith(QUESTION) for key in task.record)


def _annotations(record: Record) -> Any:
    older = cell(record, "completions")
    return cell(record, "annotations") if older is None else older


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _choices(value: Any) -> tuple[str, ...]:
    paths = ["/".join(map(as_text, _listed(path))) for path in _listed(cell(value, "taxonomy"))]
    chosen = [*_listed(cell(value, "choices")), *paths, cell(value, "rating")]
    return tuple(sorted(filter(None, map(as_text, chosen))))


def answer_columns(columns: list[Column], label_studio: bool) -> list[Column]:
    """Where a tool puts the labels, whatever other columns look like."""
    if label_studio:
        return [column for column in columns if column.name.startswith(QUESTION)]
    return [one for one in columns if one.name == "accept"] if _verdicts(columns) else []


def settle_verdicts(columns: list[Column], labels: list[Column]) -> Reading:
    """Prodigy keeps the label that it offered, even where the answer was to reject it."""
    verdicts = _verdicts(columns)
    offered = [column for column in columns if column.has_name({"label", "accept"})]
    if verdicts is None or not offered or labels[0] not in [*offered, verdicts]:
        return {}
    # The answers to a question about one label are two classes.
    standing = ["accept", "reject"] if verdicts in labels else ["accept"]
    return {"verdict_index": verdicts.key, "verdicts": standing}


def _verdicts(columns: list[Column]) -> Column | None:
    for column in (one for one in columns if one.has_name({"answer"})):
        said = [class_of(value) for value in column.values if value]
        if sum(one in ("accept", "reject", "ignore") for one in said) > len(said) / 2:
            return column
    return None
