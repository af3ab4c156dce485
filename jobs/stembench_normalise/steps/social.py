"""Turns the marks of social media into plain letters, which cleaning keeps."""

import re
from functools import lru_cache

import emoji
import regex

from stembench_normalise.steps.rewriting import URL, Rewrite, on_prose

_EMOTICONS = {
    "emojismile": r"[:=]-?[)\]]++|\(-?:|\^_*+\^",
    "emojilaugh": r"[:=]-?D++|\bxD++",
    "emojiwink": r";-?[)D]++",
    "emojitongue": r"[:;]-?[pP]++",
    "emojifrown": r"[:=]'?-?[(\[]++",
    "emojiunsure": r"[:=]-?[/\\|]|-_++-",
    "emojiheart": r"<3++",
}
# `re` is quicker here than `regex`, but its \w lacks vowel signs and joiners.
_SIGNS = "".join(regex.findall(r"[\p{Mn}\p{Mc}\u200c\u200d]", "".join(map(chr, range(0x20000)))))
_NAME = rf"\w[\w{_SIGNS}]*+"
_MARK = re.compile(
    rf"(?P<httpurl>{URL})|(?<!\w)(?:(?P<atuser>@{_NAME})|#(?P<hashtag>{_NAME}))"
    # The lookahead spares most letters the search for each face.
    r"|(?=[:;=(^x<-])(?<![\d:;=^-])(?:"
    + "|".join(f"(?P<{name}>{faces})" for name, faces in _EMOTICONS.items())
    + r")(?![\w/])"
)
_WORD_BREAK = regex.compile(r"_|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")
_STRETCH = re.compile(r"([^\W\d_])\1\1+")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")


def social(language: str) -> Rewrite:
    return on_prose(_plain)


def _plain(text: str) -> str:
    text = _STRETCH.sub(_shortened, _MARK.sub(_named, text))
    if text.isascii():
        return text
    return _BEYOND_ASCII.sub(lambda found: _with_emoji_named(found[0]), text)


def _named(mark: re.Match[str]) -> str:
    name = _WORD_BREAK.sub(" ", mark["hashtag"]) if mark["hashtag"] else mark.lastgroup
    return f" {name} "


def _shortened(stretch: re.Match[str]) -> str:
    # Two letters, so that "gooood" is "good". "Rocky III" is not "Rocky II".
    return stretch[0] if stretch[0] in ("III", "iii") else stretch[0][:2]


@lru_cache(100_000)
def _with_emoji_named(text: str) -> str:
    def name(_: str, facts: dict[str, str]) -> str:
        return f" emoji{''.join(filter(str.isalpha, facts['en'])).lower()} "

    return emoji.replace_emoji(_SKIN_TONE.sub("", text), name)
