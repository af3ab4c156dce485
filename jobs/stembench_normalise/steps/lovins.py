"""Lovins's stemmer, from Whoosh's tables."""

from collections.abc import Callable

from whoosh.lang import lovins as tables

_LONGEST_ENDING = 11


def _after_l_i_or_u_e(stem: str) -> bool:
    return stem[-1] in "li" or (stem[-1] == "e" and stem[-3:-2] == "u")


# Whoosh's own K and X fail on a stem of two letters, and its N and S test the wrong letters.
_MENDED: dict[Callable[[str], bool], Callable[[str], bool]] = {
    tables.K: lambda stem: len(stem) > 2 and _after_l_i_or_u_e(stem),
    tables.N: lambda stem: len(stem) > 3 or (len(stem) == 3 and stem[0] != "s"),
    tables.S: lambda stem: stem.endswith(("dr", "t")) and not stem.endswith("tt"),
    tables.X: _after_l_i_or_u_e,
}


def lovins(language: str) -> Callable[[str], str]:
    return lambda word: _respelt(_without_ending(word))


def _without_ending(word: str) -> str:
    for length in range(min(_LONGEST_ENDING, len(word) - 2), 0, -1):
        stem, allows = word[:-length], tables.m[length].get(word[-length:])
        if allows and _MENDED.get(allows, allows)(stem):
            return stem
    return word


def _respelt(stem: str) -> str:
    if stem.endswith("bb"):  # the one double that Whoosh leaves
        return stem[:-1]
    # Some rules look at the letter before an ending, and "end" has none.
    return str(tables.fix_ending(f" {stem}")).lstrip()
