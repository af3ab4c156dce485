"""Why a method helps or harms on a dataset: what it merges, and which texts it fixes or breaks."""

from typing import NamedTuple

import numpy as np

from stembench.folds import Role
from stembench.methods import BASELINE
from stembench.plan import Cell
from stembench.workspace import Array
from stembench_report.dataset import Dataset, Model, Run
from stembench_report.leanings import Leanings
from stembench_report.outcomes import right_rows
from stembench_report.stored import Json, Stored

MERGES, WORDS_PER_MERGE, PROBES, NEIGHBOURS, EXAMPLES = 5, 5, 4, 5, 2
LONGEST_EXAMPLE = 280


class Vocabulary(NamedTuple):
    """A dataset's words before normalisation."""

    words: list[str]
    counts: Array
    test_counts: Array  # in the first fold
    leanings: Leanings


class Forms(NamedTuple):
    """A dataset's words after one method."""

    names: list[str]
    of_word: Array  # an index into `names`, for each word of the vocabulary


def explain(stored: Stored, dataset: Dataset, model: Model | None) -> list[Json]:
    """An entry per method. Its `quotes` key holds all that quotes the user's texts."""
    words = stored.json(dataset.key, "words.json")
    ids, lengths = (stored.array(dataset.key, name) for name in ("ids.npy", "lengths.npy"))
    texts = stored.json(dataset.key, "texts.json")
    if words is None or ids is None or lengths is None or texts is None:
        return []
    tested = ids[np.repeat(dataset.folds[0] == Role.TEST, lengths)]
    vocabulary = Vocabulary(
        words,
        np.bincount(ids),
        np.bincount(tested, minlength=len(words)),
        Leanings(dataset, ids, lengths),
    )
    table = dataset.tables.get(model, {}) if model else {}

    entries = []
    for method in stored.plan.study["methods"]:
        cells = [run.cell for run in dataset.runs() if run.cell.method == method]
        key = stored.input_of(cells[0], "tokens") if cells else ""
        if not (forms := _forms(stored, key, ids, len(words))):
            continue
        facts = stored.done[key].facts
        merges = {
            "merges": _merges(vocabulary, forms),
            "clashes": _clashes(vocabulary, forms, dataset.facts["classes"]),
        }
        coverage, neighbours = _vectors(stored, cells, vocabulary, forms)
        flips = _flips(dataset.truth, table, method)
        counts = {name: len(rows) for name, rows in flips.items()}
        examples = {name: _examples(dataset, texts, rows) for name, rows in flips.items()}
        quotes = merges | neighbours | examples
        entries.append({"method": method, **facts, **coverage, **counts, "quotes": quotes})
    return entries


def _forms(stored: Stored, key: str, ids: Array, words: int) -> Forms | None:
    names, new_ids = stored.json(key, "words.json"), stored.array(key, "ids.npy")
    if names is None or new_ids is None:
        return None
    of_word = np.zeros(words, int)
    of_word[ids] = new_ids  # every method maps a word to one word
    return Forms(names, of_word)


def _merges(vocabulary: Vocabulary, forms: Forms) -> list[Json]:
    """The groups that move the most tokens: all but those of each group's commonest word."""
    counts, normal_form = vocabulary.counts, forms.of_word
    largest = np.zeros(len(forms.names), int)
    np.maximum.at(largest, normal_form, counts)
    moved = np.bincount(normal_form, counts) - largest
    merges = []
    for form in np.argsort(-moved, kind="stable")[:MERGES]:
        members = sorted(np.flatnonzero(normal_form == form), key=lambda word: -counts[word])
        if len(members) > 1:
            shown = [vocabulary.words[word] for word in members[:WORDS_PER_MERGE]]
            merges.append({"becomes": forms.names[form], "words": shown, "of": len(members)})
    return merges


def _clashes(vocabulary: Vocabulary, forms: Forms, classes: list[str]) -> list[Json]:
    return [
        {
            "toward": vocabulary.words[toward],
            "away": vocabulary.words[away],
            "becomes": forms.names[forms.of_word[toward]],
            "class": classes[label],
            "shares": shares,
        }
        for toward, away, label, *shares in vocabulary.leanings.clashes(forms.of_word)[:MERGES]
    ]


def _vectors(
    stored: Stored, cells: list[Cell], vocabulary: Vocabulary, forms: Forms
) -> tuple[Json, Json]:
    """What a method's first vectors cover, and the neighbours to quote from them."""
    if not (cell := next((cell for cell in cells if cell.embedding), None)):
        return {}, {}
    key = stored.input_of(cell, "vectors")
    known, vectors = stored.json(key, "words-0.json"), stored.array(key, "vectors-0.npy")
    if known is None or vectors is None:
        return {}, {}
    rows = {word: row for row, word in enumerate(known)}
    lacks = np.array([form not in rows for form in forms.names])[forms.of_word]
    tested, facts = vocabulary.test_counts, stored.done[key].facts
    coverage = {
        "embedding": cell.embedding,
        "words_with_a_vector": len(known),
        "test_tokens_without_a_vector": float(tested[lacks].sum() / tested.sum()),
        "tokens_for_vectors": facts["sets"][0]["tokens"],
        "test_texts_skipped": facts["test_texts_skipped"],
    }
    neighbours = {
        vocabulary.words[probe]: [known[row] for row in _nearest(vectors, rows[form])]
        for probe in vocabulary.leanings.strongest(PROBES)
        if (form := forms.names[forms.of_word[probe]]) in rows
    }
    return coverage, {"neighbours": neighbours}


def _nearest(vectors: Array, row: int) -> list[int]:
    closeness = vectors @ vectors[row] / np.maximum(np.linalg.norm(vectors, axis=1), 1e-9)
    ranked = np.argsort(-closeness, kind="stable")[: NEIGHBOURS + 1]
    return [int(other) for other in ranked if other != row][:NEIGHBOURS]


def _flips(truth: Array, table: dict[str, list[Run]], method: str) -> dict[str, Array]:
    if method == BASELINE or method not in table or BASELINE not in table:
        return {}
    before, after = (
        np.array([right_rows(truth, run.predictions) for run in table[name]])
        for name in (BASELINE, method)
    )
    return {
        "fixed": np.flatnonzero(after.all(axis=0) & ~before.any(axis=0)),
        "broken": np.flatnonzero(before.all(axis=0) & ~after.any(axis=0)),
    }


def _examples(dataset: Dataset, texts: list[str], flipped: Array) -> list[Json]:
    return [
        {
            "text": texts[row][:LONGEST_EXAMPLE] + "…" * (len(texts[row]) > LONGEST_EXAMPLE),
            "label": ", ".join(dataset.labels_of(row)) or "(no label)",
        }
        for row in sorted(dataset.tested[flipped], key=lambda row: len(texts[row]))[:EXAMPLES]
    ]
