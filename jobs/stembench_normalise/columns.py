"""Decides which columns hold the texts and the labels. It guesses only when the choice is plain."""

from collections.abc import Callable
from statistics import fmean

from stembench.errors import BadInput, unknown

USUAL_NAMES = {
    "text": {"text", "review", "content", "body", "tweet", "sentence", "message", "comment"},
    "label": {"label", "sentiment", "class", "category", "target", "polarity"},
}


class Columns:
    def __init__(self, location: str, header: list[str], sample: list[list[str]]) -> None:
        self.location = location
        self.names = [name.strip() for name in header]
        self.values = [[row[index].strip() for row in sample] for index in range(len(header))]

    def text(self, given: str | None) -> int:
        if given is not None:
            return self._named(given)
        if len(self.names) == 1:
            return 0
        return self._plain_choice("text", self._looks_like_text, taken=None)

    def label(self, given: str | None, text: int) -> int:
        if given is None:
            return self._plain_choice("label", self._looks_like_labels, taken=text)
        if self._named(given) == text:
            raise BadInput(f"{self.location}: the texts and the labels must be different columns.")
        return self._named(given)

    def check_header(self) -> None:
        """Refuse a first line that is a title or data, and would be lost or taken for a row."""
        usual = set.union(*USUAL_NAMES.values())
        if usual.intersection(name.casefold() for name in self.names):
            return
        for name, values in zip(self.names, self.values, strict=True):
            is_a_title = values[0].casefold() in usual and values.count(values[0]) == 1
            if is_a_title or len(name.split()) > 5 or (name and name in values):
                raise BadInput(
                    f"{self.location}: the first line, with {name[:40]!r}, does not look like a "
                    "header. It must name the columns; if it does, give the name with --text."
                )

    def _named(self, name: str) -> int:
        for fold in (str, str.casefold):
            found = [index for index, own in enumerate(self.names) if fold(own) == fold(name)]
            if len(found) > 1:
                raise BadInput(f"{self.location}: two columns are named {name!r}. Rename one.")
            if found:
                return found[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        raise BadInput(f"{self.location}: {unknown('column', name, self.names)}")

    def _plain_choice(self, role: str, fits: Callable[[int], bool], taken: int | None) -> int:
        free = [index for index in range(len(self.names)) if index != taken]
        named = [index for index in free if self.names[index].casefold() in USUAL_NAMES[role]]
        fitting = list(filter(fits, free))
        candidates = [index for index in named if index in fitting] or named or fitting
        if len(candidates) == 1:
            return candidates[0]
        listed = ", ".join(
            repr(self.names[index]) for index in candidates or range(len(self.names))
        )
        raise BadInput(
            f"{self.location}: which column holds the {role}s? "
            f"Name it with --{role}, or `{role}:` in a study file. Columns: {listed}."
        )

    def _looks_like_text(self, index: int) -> bool:
        values = self.values[index]
        wordy = fmean(len(value.split()) for value in values) >= 3
        return wordy and not self._looks_like_labels(index)

    def _looks_like_labels(self, index: int) -> bool:
        filled = [value for value in self.values[index] if value]
        return len(filled) > len(self.values[index]) / 2 and len(set(filled)) <= len(filled) / 2
