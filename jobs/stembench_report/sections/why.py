"""What each method does to the words and the texts."""

from collections.abc import Iterator

from stembench.methods import BASELINE
from stembench_report.blocks import Block, Fold, Heading, Paragraph, Table, numeric
from stembench_report.sections.shared import entries
from stembench_report.stored import Json
from stembench_report.wording import PRETRAINED, RANDOM, model_name, name_of

COLUMNS = {
    "tokens_kept": ("Tokens kept", ".1%"),
    "words": ("Distinct words", ","),
    "words_seen_once": ("Seen once", ","),
    "words_with_a_vector": ("Words with a vector", ","),
    "test_tokens_without_a_vector": ("Test tokens without one", ".2%"),
    "fixed": ("Texts fixed", ","),
    "broken": ("Texts broken", ","),
}


def section(results: Json, name: str) -> Iterator[Block]:
    methods = entries(results, "vocabulary", name)
    if not methods:
        return
    yield Heading(2, f"What the methods do: {name}")
    yield vocabulary(results, name)
    notes = []
    if any("fixed" in entry for entry in methods):
        model = model_name(results["verdicts"][name]["choice"])
        notes.append(
            f"A test text is fixed if {model} gets it wrong in every run of {BASELINE} and right "
            "in every run of the method, and broken if the reverse."
        )
        if results["datasets"][name]["multi_label"]:
            notes.append("A text is right only if all its labels are.")
    if any(entry["method"].endswith("@corpus") for entry in methods):
        notes.append("The words counted are the dataset's, which @corpus leaves as they are.")
    if embedded := next((entry for entry in methods if "embedding" in entry), None):
        notes += _about_vectors(embedded, results["study"], name)
    if notes:
        yield Paragraph(" ".join(notes))
    for entry in methods:
        if "quotes" in entry and (blocks := list(_quotes(entry))):
            yield Fold(f"Words and texts under {entry['method']}", blocks)


def _about_vectors(entry: Json, study: Json, name: str) -> Iterator[str]:
    yield f"The vectors counted are the {name_of(entry['embedding'])} ones."
    if entry["embedding"] not in (RANDOM, PRETRAINED):
        source = "the first fold's training rows"
        if study["datasets"][name]["corpus"] or study["corpus"]:
            skipped = entry["test_texts_skipped"]
            source = f"the corpus, less {skipped:,} of its documents that are test texts"
        tokens = entry["tokens_for_vectors"]
        yield f"Under {entry['method']} they were trained on {tokens:,} tokens: {source}."
    if entry["ngrams"]:
        yield "A token without a vector of its own gets one from its n-grams."


def vocabulary(results: Json, name: str) -> Table:
    methods = entries(results, "vocabulary", name)
    keys = [key for key in COLUMNS if any(key in entry for entry in methods)]
    if methods and all(entry["tokens_kept"] == 1 for entry in methods):
        keys.remove("tokens_kept")
    rows = [
        [
            entry["method"],
            *(format(entry[key], COLUMNS[key][1]) if key in entry else "" for key in keys),
        ]
        for entry in methods
    ]
    return numeric(["Method", *(COLUMNS[key][0] for key in keys)], rows)


def _quotes(entry: Json) -> Iterator[Block]:
    quotes = entry["quotes"]
    if quotes["dropped"]:
        yield Heading(4, "The commonest words that it drops")
        yield Paragraph(", ".join(f"{one['word']} ({one['times']:,})" for one in quotes["dropped"]))
    if quotes["rewrites"]:
        yield Heading(4, "Its commonest rewrites")
        rows = [[one["words"], one["becomes"], f"{one['times']:,}"] for one in quotes["rewrites"]]
        yield numeric(["Words", "Become", "Times"], rows, 2)
    if quotes["merges"]:
        yield Heading(4, "Its commonest merges")
        rows = [
            [
                merge["becomes"],
                ", ".join(merge["words"]) + ", …" * (merge["of"] > len(merge["words"])),
            ]
            for merge in quotes["merges"]
        ]
        yield Table(["Becomes", "Words"], rows)
        yield Heading(4, "Merges of words that lean opposite ways")
        yield from _clashes(quotes["clashes"])
    if quotes.get("neighbours"):
        whose = "the" if entry["embedding"] == PRETRAINED else "the first seed's"
        yield Heading(4, f"Nearest neighbours, in {whose} {name_of(entry['embedding'])} vectors")
        rows = [[word, ", ".join(near)] for word, near in quotes["neighbours"].items()]
        yield Table(["Word", "Neighbours"], rows)
    rows = [
        [outcome, example["label"], example["text"]]
        for outcome in ("fixed", "broken")
        for example in quotes.get(outcome, ())
    ]
    if rows:
        yield Heading(4, "The shortest test texts that it fixes or breaks")
        yield Table(["Outcome", "Label", "Text"], rows)


def _clashes(clashes: list[Json]) -> Iterator[Block]:
    if not clashes:
        yield Paragraph("The training rows show none clearly.")
        return
    yield Paragraph("In brackets is the share of a word's training texts that are in the class.")
    rows = [
        [
            clash["becomes"],
            clash["class"],
            *(
                f"{clash[side]} ({share:.0%})"
                for side, share in zip(("toward", "away"), clash["shares"], strict=True)
            ),
        ]
        for clash in clashes
    ]
    yield Table(["Becomes", "Class", "Leans toward it", "Leans away"], rows)
