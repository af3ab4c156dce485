"""What the steps that work on raw text share."""

from collections.abc import Callable

from stembench_normalise.characters import with_plain_apostrophes, with_plain_letters
from stembench_normalise.tokeniser import without_markup

Rewrite = Callable[[str], str]

URL = r"(?i:https?://|www\.)\S+"


def on_prose(rewrite: Rewrite) -> Rewrite:
    """Show a rewrite the text as cleaning sees it. If it finds nothing to do, the text stays."""

    def rewritten(text: str) -> str:
        prose = with_plain_letters(with_plain_apostrophes(without_markup(text)))
        new = rewrite(prose)
        return text if new == prose else new

    return rewritten
