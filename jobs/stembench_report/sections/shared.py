"""What several sections need."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from stembench.languages import OTHER
from stembench_report.stored import Json
from stembench_report.wording import classes_counted, counted

FEW_GROUPS = 100


def entries(results: Json, table: str, dataset: str) -> list[Json]:
    return [entry for entry in results[table] if entry["dataset"] == dataset]


def grouped(items: list[Json], key: Callable[[Json], str]) -> dict[str, list[Json]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def slugs(results: Json) -> dict[str, str]:
    """For each prepared dataset, the start of its files' names."""
    return {
        name: "-".join([str(number), *re.findall("[a-z0-9]+", name.lower())])
        for number, name in enumerate(results["datasets"], 1)
        if name in results["verdicts"]
    }


def seed_of(cell: Json) -> str:
    return "" if cell["seed"] is None else str(cell["seed"])


def _near_copies(near: Json) -> Iterator[str]:
    if near["rows"]:
        yield (
            f"{near['rows']:,} rows are near copies, in {counted(near['sets'], 'set')}; "
            "a set stays on one side of every split."
        )
    if near["templated"]:
        yield (
            f"{near['templated']:,} rows follow a template that is too common to keep on one "
            "side, so their scores hold only for texts of that template."
        )


def rows_used(dataset: Json) -> str:
    dropped = ", ".join(f"{rows:,} ({why})" for why, rows in dataset["dropped"].items() if rows)
    used = f"{dataset['texts']:,} of {dataset['rows_read']:,} rows are used"
    kinds = f"{'with' if dataset['multi_label'] else 'in'} {classes_counted(dataset)}"
    sentences = [f"{used}, {kinds}, and {dataset['test_rows']:,} are tested."]
    groups = dataset["test_groups"]
    if groups and (dataset.get("groups") or groups < min(FEW_GROUPS, dataset["test_rows"])):
        wide = ", so the intervals are wide" * (groups < FEW_GROUPS)
        sentences.append(f"Those come from {counted(groups, 'group')}{wide}.")
    if near := dataset.get("near_copies"):  # an earlier release did not look for them
        sentences += _near_copies(near)
    if dropped:
        sentences.append(f"Left out: {dropped}.")
    if rare := dataset.get("rare_labels"):
        sentences.append(f"Left out for having too few rows: {counted(len(rare), 'label')}.")
    if (language := dataset["language"]) == OTHER:
        sentences.append("The texts are taken to be in no known language.")
    else:
        sentences.append(f"The language is {language.title()}.")
    return " ".join(sentences)
