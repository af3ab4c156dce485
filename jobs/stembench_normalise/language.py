"""Tells which languages a dataset's texts are in."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from stembench.inputs import InputFile
from stembench.languages import NAMES, OTHER
from stembench_normalise.reading.rows import rows
from stembench_normalise.reading.settle import at
from stembench_normalise.tokeniser import without_markup

Item = TypeVar("Item")

MOST_FILES, MOST_ROWS, MOST_TEXTS = 200, 20_000, 400
MOST_CHARACTERS = 1000
SURE = 0.5  # the identifier's confidence in one text
FEWEST_SURE = 0.2  # of the texts; with fewer, they are too short to be judged one by one

_NOT_PROSE = re.compile(r"[@#]\w+|(?:https?://|www\.)\S+|\d+", re.ASCII)
# The identifier tells these from the standard language, whose steps suit them best all the same.
_VARIETIES = {"ary": "ar", "arz": "ar", "pcm": "en", "wuu": "zh", "yue": "zh"}


def languages_in(files: list[InputFile]) -> dict[str, float]:
    chosen = _spread(files, MOST_FILES)
    texts = [
        row.text
        for file in chosen
        for row in islice(rows(at(file.location), file.reading), MOST_ROWS // len(chosen))
    ]
    return shares_of_languages(_spread(texts, MOST_TEXTS))


def shares_of_languages(texts: Sequence[str]) -> dict[str, float]:
    """The commonest comes first. There is none if the texts look like no language."""
    plain = (_NOT_PROSE.sub(" ", without_markup(text)[:MOST_CHARACTERS]).lower() for text in texts)
    prose = [text for text in plain if any(map(str.isalpha, text))]
    guesses = list(map(_guess, prose))
    sure = Counter(language for language, confidence in guesses if confidence >= SURE)
    if sure.total() >= FEWEST_SURE * len(guesses):
        return {language: count / sure.total() for language, count in sure.most_common()}
    # Even made-up words look like some language once they are joined, so half must agree.
    together, _ = _guess(" ".join(prose))
    agreeing = sum(language == together for language, _ in guesses)
    return {together: 1.0} if 2 * agreeing >= len(guesses) else {}


def _guess(text: str) -> tuple[str, float]:
    code, confidence = _identifier().classify(text)
    return NAMES.get(_VARIETIES.get(code, code), OTHER), confidence


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _spread(items: Sequence[Item], most: int) -> list[Item]:
    return [items[n * len(items) // most] for n in range(most)] if len(items) > most else [*items]
