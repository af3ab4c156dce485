"""The one cleaning and the one tokeniser that every method shares."""

import html
import re
from html.entities import html5

import regex
from icu4py.breakers import WordBreaker

from stembench_normalise.characters import lower, with_plain_apostrophes, with_plain_letters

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

_PUNCTUATION = r"[\p{P}\p{S}]"

# Scripts with no space between words, for which ICU has a dictionary. U+30FC lengthens a kana.
_UNSPACED = regex.compile(
    r"(?:[\p{L}&&[\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
    r"[\p{M}\u200c\u200d]*+)++",
    regex.VERSION1,
)
_HINT_OF_UNSPACED = re.compile("[\u0e00-\u17ff\u2e80-\U0003ffff]")  # much quicker to seek

# What may stand between a word's letters, besides an apostrophe.
_OWN_JOINERS = {"catalan": "\u00b7", "yiddish": "\u05f3\u05f4"}
_ARMENIAN_TONES = regex.compile("[\u055b\u055c\u055e]")  # written inside the word that they stress


def _decode(entity: "regex.Match[str]") -> str:
    # Only whole names: html.unescape would read "this&nothing;" as "this¬hing;".
    name: str = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, f"&{name}")


def without_markup(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_decode, text)
    return _MARKUP.sub(" ", text) if "<" in text else text


def _spaced(run: "regex.Match[str]") -> str:
    return f" {' '.join(WordBreaker(run[0], 'und'))} "


class Tokeniser:
    """From a text to its tokens. All else separates them and is dropped."""

    def __init__(
        self,
        keep_digits: bool = False,
        keep_case: bool = False,
        keep_punctuation: bool = False,
        language: str | None = None,
    ) -> None:
        self._keep_case, self._language = keep_case, language
        letter = r"\p{L}\p{N}" if keep_digits else r"\p{L}"
        # Marks carry the vowels of many scripts. Persian and Indic words hold zero-width joiners.
        part = rf"[{letter}][{letter}\p{{M}}]*+(?:[\u200c\u200d]++[{letter}\p{{M}}]++)*+"
        word = f"{part}(?:['{_OWN_JOINERS.get(language or '', '')}]{part})*+"
        self._find = regex.compile(f"{word}|{_PUNCTUATION}" if keep_punctuation else word).findall
        self._blanks = bytes(
            byte if byte > 127 or chr(byte) == "'" or self._find(chr(byte)) else ord(" ")
            for byte in range(256)
        )

    def __call__(self, text: str) -> list[str]:
        return self.tokens_in(self._cleaned(text))

    def pieces(self, text: str) -> list[bytes]:
        """The text, cut where no token can be. That is quick, and the pieces repeat."""
        return self._cleaned(text).encode(errors="replace").translate(self._blanks).split()

    def tokens_in(self, cleaned: str) -> list[str]:
        if not cleaned.isascii():
            if self._language == "armenian":
                cleaned = _ARMENIAN_TONES.sub("", cleaned)
            cleaned = with_plain_letters(cleaned, self._cased)
            if _HINT_OF_UNSPACED.search(cleaned):
                cleaned = _UNSPACED.sub(_spaced, cleaned)
        tokens: list[str] = self._find(cleaned)
        return tokens

    def _cleaned(self, text: str) -> str:
        return self._cased(with_plain_apostrophes(without_markup(text)))

    def _cased(self, text: str) -> str:
        return text if self._keep_case else lower(text, self._language)
