"""One spelling for what keyboards, fonts and other tokenisers write in several ways."""

import re
import unicodedata
from collections.abc import Callable

import regex

# U+0092 is Windows's curly apostrophe, in a file that was read as Latin-1.
_APOSTROPHES = "`\u0092\u00b4\u02bc\u2018\u2019\u2032\uff07"

# A treebank's "is n't" and "it 's". Not after any word: Dutch has "uur 's avonds".
_DETACHED = re.compile(
    r"""\b (?: [a-z]{2,6} \ n't
             | (?:he|she|it|that|there|here|who|what|where|how|let) \ 's
             | [a-z]{1,6} \ '(?:re|ve|ll|d)
             | i \ 'm ) (?![\w'])""",
    re.IGNORECASE | re.VERBOSE,
)
# Much quicker to seek, as it starts with a rare mark.
_HINT_OF_DETACHED = re.compile(r"'(?:(?<= n')t|(?<= ')(?:s|re|ve|ll|d|m))\b", re.IGNORECASE)

# Soft hyphens, direction marks, selectors and Arabic's tatweel change only the look of a word.
_INVISIBLE = re.compile("[\u00ad\u0640\u200e\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")

# What NFKC makes plain. It would also spell out symbols, such as the trade mark, take Thai vowels
# apart, and run Korean's lone letters together.
_STYLED = regex.compile(
    r"[[\p{Alphabetic}\p{Nd}\uff01-\uff9f]&&\p{NFKC_QC=N}--[\p{Thai}\p{Lao}\p{Hangul}\u2139]]+",
    regex.VERSION1,
)


def with_plain_apostrophes(text: str) -> str:
    for mark in _APOSTROPHES:
        text = text.replace(mark, "'")
    if _HINT_OF_DETACHED.search(text):
        return _DETACHED.sub(lambda found: found[0].replace(" ", ""), text)
    return text


def with_plain_letters(text: str, cased: Callable[[str], str] = str) -> str:
    """Wide, bold and joined letters as ordinary ones. Some have a lower case only then."""

    def plain(styled: "regex.Match[str]") -> str:
        return cased(with_plain_apostrophes(unicodedata.normalize("NFKC", styled[0])))

    if text.isascii():
        return text
    text = _INVISIBLE.sub("", text)
    if unicodedata.is_normalized("NFKC", text):
        return text
    return unicodedata.normalize("NFC", _STYLED.sub(plain, text))


def lower(text: str, language: str | None) -> str:
    if language == "turkish":
        text = unicodedata.normalize("NFC", text).replace("I", "ı")
    return text.lower().replace("i\u0307", "i")  # Python keeps the dot of "İ" as an accent


def keeping_case(function: Callable[[str], str], word: str, language: str) -> str:
    """Some stemmers fold case and some skip capitals, and neither is the method's merit."""
    if not word[0].isalpha():
        return word
    plain = lower(word, language)
    form = function(plain)
    if plain == word:
        return form
    if form == plain:
        return word
    capitals = [word.isupper() or letter.isupper() for letter in word.ljust(len(form), word[-1])]
    return "".join(
        (own if lower(own, language) == new else new.upper()) if capital else new
        for new, own, capital in zip(form, word.ljust(len(form)), capitals, strict=False)
    )
