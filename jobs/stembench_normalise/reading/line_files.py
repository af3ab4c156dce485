"""Datasets of several files with a text on each line: a file for each class, or labels beside."""

import re
from fnmatch import fnmatch

from stembench.errors import BadInput
from stembench.sources import Dataset
from stembench_normalise.reading import formats
from stembench_normalise.reading.cells import Reading
from stembench_normalise.reading.columns import USUAL_NAMES, looks_like_labels, words_in
from stembench_normalise.reading.files import File
from stembench_normalise.reading.folders import common_start
from stembench_normalise.reading.lines import SPACE_HINT, first_lines, has_columns, labelled_ends
from stembench_normalise.reading.sides import SPLIT_NAMES, side_of, words_of

BY_NAME = "file"  # as a `label` or a `split`: each file's name gives it
MOST_CLASS_FILES, FEWEST_LINES = 20, 10  # past either, each file may be one text


def settle_line_files(files: list[File], dataset: Dataset) -> dict[str, Reading] | None:
    """Return a reading for each file, or None if the files are not laid out like this."""
    names_columns = dataset.text or dataset.separator or dataset.header or dataset.group
    if len(files) < 2 or names_columns or dataset.split not in (None, BY_NAME):
        return None
    if any(formats.by_name(file) not in ("lines", None) for file in files):
        return None
    odd_suffixes = {file.name: file.suffix for file in files if formats.by_name(file) is None}
    try:
        tops = {one.name: top for one in files if (top := first_lines(one, dataset.encoding))}
    except BadInput:
        if odd_suffixes:
            return None  # it is more likely no text file than in another encoding
        raise
    if len(tops) < 2:
        return None

    paths = _below_their_folder(list(tops))
    if label_files := [name for name, top in tops.items() if _holds_labels(name, top, dataset)]:
        readings = _side_by_side(paths, label_files, dataset)
    else:
        classes = dict(zip(paths, _distinctive_parts(list(paths.values())), strict=True))
        # `reviews.pos` is a file of texts, and `notes.pdf` is not.
        fitting = all(odd_suffixes.get(n, "")[1:] in ("", classes[n].lower()) for n in classes)
        asked = dataset.label == BY_NAME and not _has_such_a_column(next(iter(tops.values())))
        if not asked and (dataset.label or not fitting or not all(map(_is_prose, tops.values()))):
            return None
        readings = _file_per_class(classes, tops, asked)
    for name, reading in readings.items():
        reading |= {"text": None, "label": None}
        if dataset.encoding:
            reading["encoding"] = dataset.encoding
        if dataset.split:
            reading.setdefault("named", {})["split"] = side_of(paths[name])
    return readings


def _is_prose(lines: list[str]) -> bool:
    return formats.by_lines(lines) == "lines" and not has_columns(lines)


def _has_such_a_column(lines: list[str]) -> bool:
    return has_columns(lines) and BY_NAME in re.findall(r"\w+", lines[0].casefold())


def _holds_labels(name: str, lines: list[str], dataset: Dataset) -> bool:
    own_name = name.rpartition("/")[2]
    if dataset.label is not None:
        return any(fnmatch(own_name, one) for one in dataset.columns("label") if not one.isdigit())
    is_named = not USUAL_NAMES["label"].isdisjoint(words_of(own_name.casefold()))
    repeat = looks_like_labels(lines) or (is_named and len(set(lines)) < len(lines))
    return repeat and words_in(lines) < 3 and (is_named or not has_columns(lines))


def _side_by_side(
    paths: dict[str, str], label_files: list[str], dataset: Dataset
) -> dict[str, Reading]:
    readings: dict[str, Reading] = {}
    text_files = [name for name in paths if name not in label_files]
    words = {name: set(words_of(path)) for name, path in paths.items()}
    for pair, name in enumerate(label_files):
        likeness = {other: len(words[name] & words[other]) for other in text_files}
        most = max(likeness.values(), default=0)
        partners = [other for other in text_files if likeness[other] == most]
        if len(partners) == 1 and partners[0] not in readings:
            readings[partners[0]] = {"format": "lines", "pair": pair}
            readings[name] = {"format": "labels", "pair": pair, "label_index": 0}
            if dataset.label_separator is not None:
                readings[name]["label_separator"] = dataset.label_separator
    for name in paths:
        if name not in readings:
            raise BadInput(
                f"{name}: {paths[label_files[0]]} seems to hold labels, but the files do not pair "
                "off as texts and labels. Pick the pairs with a glob, such as 'train_*', or "
                f"add --label {BY_NAME} if each file is a class."
            )
    return {name: readings[name] for name in paths}


def _file_per_class(
    classes: dict[str, str], tops: dict[str, list[str]], asked: bool
) -> dict[str, Reading]:
    origin = next(iter(classes))
    if len(set(classes.values())) < 2 or not all(classes.values()):
        raise BadInput(
            f"{origin}: its lines have no columns, and the files' names give no classes. "
            + SPACE_HINT
        )
    numbered = any(re.search(r"\d", name) for name in classes.values())
    documents = len(tops) > MOST_CLASS_FILES or max(map(len, tops.values())) < FEWEST_LINES
    labelled = all(labelled_ends(top) or _has_marked_labels(top) for top in tops.values())
    if not asked and (numbered or documents or labelled):
        raise BadInput(
            f"{origin}: is {classes[origin]!r} the class of each of its lines? If so, add "
            f"--label {BY_NAME}. {SPACE_HINT} If another mark parts them, give that as --separator."
        )
    return {name: {"format": "lines", "named": {"label": own}} for name, own in classes.items()}


def _has_marked_labels(lines: list[str]) -> bool:
    """As in `A fine film@pos`."""
    for pattern in (r"[^\w\s](\w+)\s*$", r"^(\w+)[^\w\s]"):
        words = [found[1] for line in lines if (found := re.search(pattern, line))]
        if len(words) > 0.9 * len(lines) and looks_like_labels(words):
            return True
    return False


def _below_their_folder(names: list[str]) -> dict[str, str]:
    shared = common_start(name.split("/")[:-1] for name in names)
    return {name: name.split("/", shared)[-1] for name in names}


def _distinctive_parts(paths: list[str]) -> list[str]:
    """`pos` and `neg`, of `train/reviews.pos.txt` and `test/reviews.neg.gz`."""
    bare = [re.sub(r"(?i)(\.te?xt)?(\.(gz|bz2|xz|zstd?))?$", "", path) for path in paths]
    words = _without_sides(list(map(words_of, bare)))
    start = common_start(words)
    end = common_start(own[start:][::-1] for own in words)
    return ["_".join(own[start : len(own) - end]) for own in words]


def _without_sides(names: list[list[str]]) -> list[list[str]]:
    """A word is a side only where every name has one: `software_testing` may be a class."""
    shortest = min(map(len, names))
    places = [
        place
        for place in range(-shortest, shortest)
        if all(words[place].casefold() in SPLIT_NAMES for words in names)
    ]
    return [
        [word for n, word in enumerate(words) if n not in places and n - len(words) not in places]
        for words in names
    ]
