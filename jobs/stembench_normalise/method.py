"""Runs a method's steps on a text, and remembers where each new token came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from stembench.errors import BadInput
from stembench.methods import steps_of
from stembench.specs import Step
from stembench.workspace import Array
from stembench_normalise.characters import keeping_case
from stembench_normalise.tokeniser import Tokeniser

Tokens = list[str]


class Text(NamedTuple):
    raw: str  # only a step that works on text reads it
    tokens: Tokens  # the baseline's


def unchanged(language: str) -> Callable[[str], str]:
    return str


class Method:
    def __init__(self, name: str, language: str, cleaning: dict[str, Any]) -> None:
        self.language, self.tokenise = language, Tokeniser(**cleaning)
        steps = steps_of(name)
        self.steps = [step for step in steps if step.works_on != "text"]
        self.rewrites = [self._made(step) for step in steps if step.works_on == "text"]
        self.learnt: list[Any] = []  # JSON, for each step that learns
        self._functions = [None if step.learn else self._made(step) for step in self.steps]

    @property
    def learns(self) -> bool:
        return any(step.learn for step in self.steps)

    @property
    def works_on_words(self) -> bool:
        return not self.rewrites and all(step.works_on == "word" for step in self.steps)

    def text(self, raw: str) -> Text:
        return Text(raw, self.tokenise(raw))

    def learn(self, texts: Sequence[Text]) -> None:
        """Each step that learns sees the texts as the steps before it leave them."""
        self.learnt = []
        for place, step in enumerate(self.steps):
            if step.learn:
                seen = (self._run(text, place)[-1] for text in texts)
                self.learnt.append(resolve_name(step.learn)(seen))
                self._functions[place] = self._made(step, self.learnt[-1])

    def recall(self, learnt: list[Any]) -> None:
        self.learnt = learnt
        learners = (place for place, step in enumerate(self.steps) if step.learn)
        for place, own in zip(learners, learnt, strict=True):
            self._functions[place] = self._made(self.steps[place], own)

    def __call__(self, text: Text) -> Tokens:
        return self._run(text, len(self.steps))[-1]

    def forms(self, words: list[str]) -> list[Tokens]:
        """What each word becomes, if the method works on words."""
        first, *others = (function for function in self._functions if function)
        forms = list(map(first, words))
        for function in others:
            forms = [[new for word in form for new in function(word)] for form in forms]
        return forms

    def traced(self, text: Text) -> tuple[Tokens, Array]:
        """The tokens and, for each, how many baseline tokens follow the one that it came from."""
        stages = self._run(text, len(self.steps))
        from_end = np.arange(len(text.tokens))[::-1]
        from_end = _carried(from_end, text.tokens, stages[0])
        for step, function, before, after in zip(
            self.steps, self._functions, stages, stages[1:], strict=False
        ):
            if step.works_on == "word" and function:
                from_end = from_end.repeat(np.fromiter(map(len, map(function, before)), int))
            else:
                from_end = _carried(from_end, before, after)
        return stages[-1], from_end

    def _run(self, text: Text, steps: int) -> list[Tokens]:
        """The tokens after cleaning, and after each of the first `steps` steps that follow it."""
        raw = text.raw
        for rewrite in self.rewrites:
            raw = rewrite(raw)
        stages = [text.tokens if raw == text.raw else self.tokenise(raw)]
        for step, function in zip(self.steps[:steps], self._functions, strict=False):
            assert function is not None, f"{step.name} has not learnt"
            if step.works_on == "word":
                stages.append(list(chain.from_iterable(map(function, stages[-1]))))
            else:
                stages.append(list(function(list(stages[-1]))))
        return stages

    def _made(self, step: Step, *learnt: Any) -> Callable[[Any], Any]:
        number = [] if step.number is None else [step.number]
        function: Callable[[Any], Any] = step.load()(self.language, *number, *learnt)
        if step.works_on != "word":
            return function
        return cache(lambda word: keeping_case(function, word, self.language).split())


def _carried(values: Array, before: Tokens, after: Tokens) -> Array:
    """Give each token after a step the value of the token that it replaces, or that it follows."""
    if before == after:
        return values
    if not before:
        return np.zeros(len(after), int)
    sources = np.empty(len(after), int)
    for edit in Levenshtein.opcodes(before, after):
        new = sources[edit.dest_start : edit.dest_end]
        inserted = edit.tag == "insert"
        new[:] = max(0, edit.src_start - 1) if inserted else edit.src_start + np.arange(len(new))
    return values[sources]


def normalise_lines(
    lines: Iterable[bytes], name: str, language: str, cleaning: dict[str, Any]
) -> Iterator[str]:
    method = Method(name, language, cleaning)
    texts: Iterable[Text] = (method.text(_decoded(*line)) for line in enumerate(lines, 1))
    if method.learns:  # from the lines themselves, as there is nothing else
        method.learn(texts := list(texts))
    return (" ".join(method(text)) for text in texts)


def _decoded(number: int, line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        raise BadInput(f"line {number} of the input is not UTF-8. Convert it.") from None
