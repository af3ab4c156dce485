"""Scores a step against an outside list, or counts what it changes in clean text.

python -m benchmarks.word_lists list STEP PAIRS.tsv [--tuning]
python -m benchmarks.word_lists text STEP TEXTS.txt

A line of PAIRS is a word, a tab, and its right form; a word with several has a line for each.
Words are dealt into two halves by a hash of their right form. Tune on one, and report the other.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

from rapidfuzz.distance import Levenshtein

from stembench_normalise.method import Method


def score_list(method: Method, lines: Iterable[str], is_tuning: bool) -> None:
    rights: dict[str, set[str]] = defaultdict(set)
    for word, right in (line.split("\t") for line in lines):
        rights[word].add(right)
    outcomes: Counter[str] = Counter()
    for word, right_forms in rights.items():
        if crc32(min(right_forms).encode()) % 2 == is_tuning:
            new = " ".join(method(method.text(word)))
            outcomes["right" if new in right_forms else "left" if new == word else "wrong"] += 1
    shares = (f"{name} {count / outcomes.total():.1%}" for name, count in outcomes.most_common())
    print(f"{outcomes.total()} words:", ", ".join(shares))


def count_changes(method: Method, lines: Iterable[str]) -> None:
    words = changes = 0
    for text in map(method.text, lines):
        words += len(text.tokens)
        changes += Levenshtein.distance(text.tokens, method(text))
    print(f"{changes} of {words} words changed: 1 in {words // max(changes, 1)}")


if __name__ == "__main__":
    kind, step, path, *options = sys.argv[1:]
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    if kind == "list":
        score_list(Method(step, "english", {}), lines, "--tuning" in options)
    else:
        count_changes(Method(step, "english", {}), lines)
