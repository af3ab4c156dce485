"""Decides which rows of a dataset are used, and counts the rest by reason."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from stembench.errors import BadInput
from stembench.folds import Role
from stembench_normalise.baseline import Coder
from stembench_normalise.examples import Example, Examples
from stembench_normalise.near_copies import NearCopies, find_near_copies, without_bridges

FEWEST_ROWS_IN_A_CLASS = 5
MOST_CLASSES = 1000
_LEAKED = "Near copies of held-out texts do not train; without `test` and `split`, they would. "


class Selection(NamedTuple):
    kept: list[Example]
    dropped: dict[str, int]  # by reason
    classes: list[str]
    rare: list[str]
    near_copies: NearCopies


def select(examples: Examples, coder: Coder, origin: str) -> Selection:
    kept, dropped = examples.all, dict[str, int]()

    def keep(rest: Iterable[Example], reason: str) -> None:
        nonlocal kept
        before, kept = len(kept), list(rest)
        if len(kept) < before:
            dropped[reason] = before - len(kept)

    # A text without words stays: a method may read its emoji, or keep its digits.
    keep((one for one in kept if one.text.strip()), "empty text")
    keep((one for one in kept if one.classes is not None), "no label")
    keep((one for one in kept if one.classes or examples.multi_label), "dropped class")
    keep((one for one in kept if one.role is not None), "no split")
    sides = _sides(kept, lambda one: one.group)
    keep(_one_of_each_text(kept), "copy")
    keep((one for one in kept if not one.group or one.role == sides[one.group]), "group held out")
    near = find_near_copies(kept, coder)
    leaking = _leaking(kept, near)
    keep((one for one in kept if one.row not in leaking), "near copy held out")
    keep(without_bridges(kept, near), "near copy in another group")

    training = [one for one in kept if one.role == Role.TRAIN]
    sizes = _sizes(training)
    # A label that nearly every text has leaves too few texts without it.
    most = len(training) - FEWEST_ROWS_IN_A_CLASS * examples.multi_label
    classes = {name for name, size in sizes.items() if FEWEST_ROWS_IN_A_CLASS <= size <= most}
    _check_classes(sizes, classes, dropped, origin)
    for name, size in _sizes(kept).items():
        if name not in sizes and size >= FEWEST_ROWS_IN_A_CLASS:
            raise BadInput(
                f"{origin}: no training row has the label {name!r}, which {size:,} others have. "
                + (_LEAKED if "near copy held out" in dropped else "")
                + "Spell the labels alike, or drop it with `labels:`."
            )
    rare = sorted(_sizes(kept).keys() - classes)
    if not examples.multi_label:
        keep((one for one in kept if classes.issuperset(one.classes or ())), "rare class")
    return Selection(kept, dropped, sorted(classes), rare, near)


def _leaking(examples: list[Example], near: NearCopies) -> set[int]:
    """The near copies of held-out rows. A few classes that have little else are templates."""
    sides = _sides(examples, lambda one: near.sets[one.row])
    leaking = {one.row for one in examples if one.role != sides[near.sets[one.row]]}
    training = [one for one in examples if one.role == Role.TRAIN]
    before, after = _sizes(training), _sizes([one for one in training if one.row not in leaking])
    starved = {name for name in before if after[name] < FEWEST_ROWS_IN_A_CLASS <= before[name]}
    if 2 * len(starved) >= len(before):
        return leaking
    spared = {one.row for one in training if starved.intersection(one.classes or ())} & leaking
    sets = {near.sets[row] for row in spared}
    near.templated.update(row for row, own in near.sets.items() if own in sets)
    return leaking - spared


def _sides(
    examples: list[Example], key: Callable[[Example], Hashable]
) -> dict[Hashable, Role | None]:
    """The side of a fixed split that each key belongs to: test rows win, then validation rows."""
    return {key(one): one.role for one in sorted(examples, key=lambda one: one.role or 0)}


def _sizes(examples: list[Example]) -> Counter[str]:
    return Counter(name for one in examples for name in one.classes or ())


def _one_of_each_text(examples: list[Example]) -> list[Example]:
    copies = defaultdict(list)
    for example in examples:
        # Any other difference, even of case or of one mark, is one that some method can see.
        copies[" ".join(example.text.split())].append(example)
    kept = []
    for group in copies.values():
        # A text that the user put among the test rows stays there.
        latest = max(one.role or 0 for one in group)
        rivals = [one for one in group if one.role == latest]
        votes = Counter(one.classes for one in rivals)
        kept.append(
            max(rivals, key=lambda one: (votes[one.classes], one.classes, one.group, one.text))
        )
    return sorted(kept)


def _check_classes(
    sizes: Counter[str], classes: set[str], dropped: dict[str, int], origin: str
) -> None:
    if not sizes:
        problem = "no training row has both a text and a label"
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
    if leaked := dropped.get("near copy held out"):
        raise BadInput(
            f"{origin}: {problem}, once {leaked:,} near copies of held-out texts are left out. "
            "Leave out `test` and `split`, and stembench makes a split that keeps them together."
        )
    raise BadInput(f"{origin}: {problem}. Check the columns with `stembench inspect`.")
