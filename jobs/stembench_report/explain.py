"""Why a method helps or harms on a dataset: what it merges, and which texts it fixes or breaks."""

import numpy as np

from stembench.folds import Role
from stembench.study import BASELINE
from stembench.workspace import Array
from stembench_report.dataset import Dataset, Model, Run
from stembench_report.leanings import Leanings
from stembench_report.stored import Json, Stored

MERGES, WORDS_PER_MERGE, PROBES, NEIGHBOURS, EXAMPLES = 5, 5, 4, 5, 2
LONGEST_EXAMPLE = 280


def explain(stored: Stored, dataset: Dataset, model: Model | None) -> list[Json]:
    """An entry per method. Its `quotes` key holds all that quotes the user's texts."""
    words = stored.json(dataset.key, "words.json")
    ids, lengths = (stored.array(dataset.key, name) for name in ("ids.npy", "lengths.npy"))
    texts = stored.json(dataset.key, "texts.json")
    if words is None or ids is None or lengths is None or texts is None:
        return []
    counts, leanings = np.bincount(ids), Leanings(dataset, ids, lengths)
    tested = np.bincount(
        ids[np.repeat(dataset.folds[0] == Role.TEST, lengths)], minlength=len(words)
    )
    table = dataset.tables.get(model, {}) if model else {}

    entries = []
    for method in stored.plan.study["methods"]:
        cells = [run.cell for run in dataset.runs() if run.cell.method == method]
        key = stored.input_of(cells[0], "tokens") if cells else ""
        forms, new_ids = stored.json(key, "words.json"), stored.array(key, "ids.npy")
        if forms is None or new_ids is None:
            continue
        normal_form = np.zeros(len(words), int)
        normal_form[ids] = new_ids  # every method maps a word to one word
        entry: Json = {"method": method, **stored.done[key].facts}
        quotes: Json = {
            "merges": _merges(words, counts, normal_form, forms),
            "clashes": [
                {
                    "toward": words[toward],
                    "away": words[away],
                    "becomes": forms[normal_form[toward]],
                    "class": dataset.facts["classes"][label],
                    "shares": shares,
                }
                for toward, away, label, *shares in leanings.clashes(normal_form)[:MERGES]
            ],
        }
        if embedded := next((cell for cell in cells if cell.embedding), None):
            key = stored.input_of(embedded, "vectors")
            known, vectors = stored.json(key, "words-0.json"), stored.array(key, "vectors-0.npy")
            if known is not None and vectors is not None:
                rows = {word: row for row, word in enumerate(known)}
                lacks = np.array([form not in rows for form in forms])[normal_form]
                entry |= {
                    "embedding": embedded.embedding,
                    "words_with_a_vector": len(known),
                    "test_tokens_without_a_vector": float(tested[lacks].sum() / tested.sum()),
                    "tokens_for_vectors": stored.done[key].facts["sets"][0]["tokens"],
                    "test_texts_skipped": stored.done[key].facts["test_texts_skipped"],
                }
                quotes["neighbours"] = {
                    words[probe]: [known[row] for row in _nearest(vectors, rows[form])]
                    for probe in leanings.strongest(PROBES)
                    if (form := forms[normal_form[probe]]) in rows
                }
        if method != BASELINE and method in table and BASELINE in table:
            for name, flipped in _flips(dataset.truth, table[BASELINE], table[method]).items():
                entry[name] = len(flipped)
                quotes[name] = _examples(dataset, texts, dataset.tested[flipped])
        entries.append({**entry, "quotes": quotes})
    return entries


def _merges(words: list[str], counts: Array, normal_form: Array, forms: list[str]) -> list[Json]:
    """The groups that move the most tokens: all but those of each group's commonest word."""
    largest = np.zeros(len(forms), int)
    np.maximum.at(largest, normal_form, counts)
    moved = np.bincount(normal_form, counts) - largest
    merges = []
    for form in np.argsort(-moved, kind="stable")[:MERGES]:
        members = sorted(np.flatnonzero(normal_form == form), key=lambda word: -counts[word])
        if len(members) > 1:
            shown = [words[word] for word in members[:WORDS_PER_MERGE]]
            merges.append({"becomes": forms[form], "words": shown, "of": len(members)})
    return merges


def _nearest(vectors: Array, row: int) -> list[int]:
    closeness = vectors @ vectors[row] / np.maximum(np.linalg.norm(vectors, axis=1), 1e-9)
    ranked = np.argsort(-closeness, kind="stable")[: NEIGHBOURS + 1]
    return [int(other) for other in ranked if other != row][:NEIGHBOURS]


def _flips(truth: Array, baseline: list[Run], method: list[Run]) -> dict[str, Array]:
    before, after = (
        np.array([run.predictions == truth for run in runs]) for runs in (baseline, method)
    )
    return {
        "fixed": np.flatnonzero(after.all(axis=0) & ~before.any(axis=0)),
        "broken": np.flatnonzero(before.all(axis=0) & ~after.any(axis=0)),
    }


def _examples(dataset: Dataset, texts: list[str], rows: Array) -> list[Json]:
    return [
        {
            "text": texts[row][:LONGEST_EXAMPLE] + "…" * (len(texts[row]) > LONGEST_EXAMPLE),
            "label": dataset.facts["classes"][dataset.labels[row]],
        }
        for row in sorted(rows, key=lambda row: len(texts[row]))[:EXAMPLES]
    ]
