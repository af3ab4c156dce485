"""Decides which rows of a dataset are used, and counts the rest by reason."""

from collections import Counter, defaultdict
from typing import NamedTuple

from stembench.errors import BadInput

FEWEST_ROWS_IN_A_CLASS = 5
MOST_CLASSES = 1000


class Example(NamedTuple):
    row: int  # from 1, over the dataset's files and then its test files
    text: str
    label: str  # its class, or "" for none
    has_words: bool
    fingerprint: int
    fixed_test: bool


def select(examples: list[Example], origin: str) -> tuple[list[Example], dict[str, int]]:
    worded = [example for example in examples if example.has_words]
    labelled = [example for example in worded if example.label]
    distinct = _one_of_each_text(labelled)

    sizes = Counter(example.label for example in distinct if not example.fixed_test)
    classes = {label for label, size in sizes.items() if size >= FEWEST_ROWS_IN_A_CLASS}
    _check_classes(sizes, classes, origin)
    untrained = Counter(example.label for example in distinct if example.label not in sizes)
    for label, size in untrained.items():
        if size >= FEWEST_ROWS_IN_A_CLASS:
            raise BadInput(
                f"{origin}: no row has the label {label!r}, which {size:,} test rows have. "
                "Spell the labels alike in both files."
            )
    kept = [example for example in distinct if example.label in classes]
    return kept, {
        "empty text": len(examples) - len(worded),
        "no label": len(worded) - len(labelled),
        "copy": len(labelled) - len(distinct),
        "rare class": len(distinct) - len(kept),
    }


def _one_of_each_text(examples: list[Example]) -> list[Example]:
    copies = defaultdict(list)
    for example in examples:
        copies[example.fingerprint].append(example)
    kept = []
    for group in copies.values():
        # A text that the user put in the test file stays there.
        rivals = [example for example in group if example.fixed_test] or group
        votes = Counter(example.label for example in rivals)
        kept.append(max(rivals, key=lambda example: (votes[example.label], example.label)))
    return sorted(kept)


def _check_classes(sizes: Counter[str], classes: set[str], origin: str) -> None:
    if not sizes:
        problem = "no training row has both words and a label"
    elif len(sizes) == 1:
        problem = f"there is only one class, {next(iter(sizes))!r}, and a study needs two or more"
    elif len(classes) > MOST_CLASSES:
        problem = f"there are {len(classes):,} classes, and the limit is {MOST_CLASSES:,}"
    elif len(classes) < 2:
        problem = (
            f"a study needs two classes of {FEWEST_ROWS_IN_A_CLASS} or more different texts, "
            f"and {len(classes)} of the {len(sizes):,} classes here have that many"
        )
    else:
        return
    raise BadInput(f"{origin}: {problem}. Check the columns with `stembench inspect`.")
