"""Why a method helps or harms on a dataset: what it merges, and which texts it fixes or breaks."""

from typing import NamedTuple

import numpy as np

from stembench.folds import Role
from stembench.methods import BASELINE
from stembench.plan import Cell
from stembench.workspace import Array
from stembench_report.dataset import Dataset, Model, Run
from stembench_report.forms import DROPPED, Forms, Tokens, forms_of
from stembench_report.leanings import Leanings
from stembench_report.outcomes import right_rows
from stembench_report.stored import Json, Stored
from stembench_report.wording import RANDOM

MERGES, WORDS_PER_MERGE, PROBES, NEIGHBOURS, EXAMPLES = 5, 5, 4, 5, 2
LONGEST_EXAMPLE = 280


class Vocabulary(NamedTuple):
    """A dataset's words before normalisation."""

    words: list[str]
    counts: Array
    leanings: Leanings


def explain(stored: Stored, dataset: Dataset, model: Model | None) -> list[Json]:
    """An entry per method, as in the first fold. Its `quotes` holds all of the user's words."""
    before, texts = _tokens(stored, dataset.key), stored.json(dataset.key, "texts.json")
    if before is None or texts is None:
        return []
    leanings = Leanings(dataset, before.ids, before.lengths)
    vocabulary = Vocabulary(before.words, np.bincount(before.ids), leanings)
    table = dataset.tables.get(model, {}) if model else {}

    entries = []
    for method in stored.plan.study["methods"]:
        cells = [run.cell for run in dataset.runs() if run.cell.method == method]
        key = stored.input_of(cells[0], "tokens") if cells else ""
        after = _tokens(stored, key)
        from_end = stored.array(key, "from_end.npy") if stored.has(key, "from_end.npy") else None
        if after is None or key not in stored.done:  # the second is a damaged trace
            continue
        forms = forms_of(before, after, from_end)
        kept = len(after.ids) / max(1, len(before.ids))
        facts = stored.done[key].facts | {"tokens_kept": kept}
        changes = {
            "merges": _merges(vocabulary, forms),
            "clashes": _clashes(vocabulary, forms, dataset.facts["classes"]),
            "dropped": forms.dropped,
            "rewrites": forms.rewrites,
        }
        tested = after.of_texts(dataset.folds[0] == Role.TEST)
        coverage, neighbours = _vectors(stored, cells, vocabulary, forms, tested)
        flips = _flips(dataset.truth, table, method)
        counts = {name: len(rows) for name, rows in flips.items()}
        examples = {name: _examples(dataset, texts, rows) for name, rows in flips.items()}
        quotes = changes | neighbours | examples
        entries.append({"method": method, **facts, **coverage, **counts, "quotes": quotes})
    return entries


def _tokens(stored: Stored, key: str) -> Tokens | None:
    words = stored.json(key, "words.json")
    ids, lengths = (stored.array(key, name) for name in ("ids.npy", "lengths.npy"))
    return None if words is None or ids is None or lengths is None else Tokens(words, ids, lengths)


def _merges(vocabulary: Vocabulary, forms: Forms) -> list[Json]:
    """The groups that move the most tokens: all but those of each group's commonest word."""
    counts, normal_form = vocabulary.counts, forms.of_word
    kept = normal_form != DROPPED
    largest = np.zeros(len(forms.names), int)
    np.maximum.at(largest, normal_form[kept], counts[kept])
    moved = np.bincount(normal_form[kept], counts[kept], len(largest)) - largest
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
    stored: Stored, cells: list[Cell], vocabulary: Vocabulary, forms: Forms, tested: Array
) -> tuple[Json, Json]:
    """What a method's first vectors cover of the `tested` tokens, and neighbours to quote."""
    if not (embedded := [cell for cell in cells if cell.embedding]):
        return {}, {}
    cell = min(embedded, key=lambda cell: cell.embedding == RANDOM)
    key = stored.input_of(cell, "vectors")
    known, vectors = stored.json(key, "words-0.json"), stored.array(key, "vectors-0.npy")
    if known is None or vectors is None:
        return {}, {}
    rows = {word: row for row, word in enumerate(known)}
    lacks, facts = np.array([form not in rows for form in forms.names]), stored.done[key].facts
    coverage = {
        "embedding": cell.embedding,
        "words_with_a_vector": len(known),
        "test_tokens_without_a_vector": float(lacks[tested].sum() / max(1, len(tested))),
        "ngrams": stored.has(key, "ngrams-0.json"),
        "tokens_for_vectors": facts["sets"][0].get("tokens"),
        "test_texts_skipped": facts["test_texts_skipped"],
    }
    if cell.embedding == RANDOM:  # its neighbours mean nothing
        return coverage, {}
    neighbours = {
        vocabulary.words[probe]: [known[row] for row in _nearest(vectors, rows[form])]
        for probe in vocabulary.leanings.strongest(PROBES)
        if forms.of_word[probe] != DROPPED and (form := forms.names[forms.of_word[probe]]) in rows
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
