"""The one cleaning and the one tokeniser that every method shares."""

import html
import unicodedata
from html.entities import html5

import regex

_ENTITY = regex.compile(r"&(?:amp;)*(#?\w{1,32};)")

# A tag's first attribute must have a value, so the prose in "if a <b and c=1> d" is kept.
_MARKUP = regex.compile(
    r"""<(?: (script|style)\b [^<>]*+ > (?:[^<]++|<(?!/?\1))*+ </\1\s*>
           | !-- (?:(?!<!--).)*? -->
           | !doctype [^<>]*+ >
           | /?[a-z][a-z0-9:-]*+ (?:\s*+/?|\s++[\w:-]++\s*+=[^<>]*+) >
        )""",
    regex.IGNORECASE | regex.DOTALL | regex.VERBOSE,
)

# Soft hyphens, word joiners and variation selectors change the look of a word, not the word.
_INVISIBLE = regex.compile("[\u00ad\u2060\ufe00-\ufe0f]")

# Marks carry the vowels of many scripts, and Persian and Indic words hold zero-width joiners.
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+(?:['\u200c\u200d]\p{L}[\p{L}\p{M}]*+)*+")


def _decode(entity: "regex.Match[str]") -> str:
    # Only whole names: html.unescape would read "this&nothing;" as "this¬hing;".
    name: str = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, f"&{name}")


def tokenise(text: str) -> list[str]:
    """Return the lower-case words of a text. All else separates words and is dropped."""
    if "&" in text:
        text = _ENTITY.sub(_decode, text)
    if "<" in text:
        text = _MARKUP.sub(" ", text)
    text = text.lower()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text).replace("\u2019", "'"))
    words: list[str] = _WORD.findall(text)
    return words
