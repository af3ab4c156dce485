"""How unlikely it is that one English word was written for another."""

from itertools import permutations

# Each cost is about minus the logarithm of the slip's chance.
_DOUBLED = 2.5  # or not doubled
_SWAPPED_VOWELS = 3.0
SWAPPED = 4.0
_LEFT_OUT = 4.5
_SOUNDS_ALIKE = 4.5
_ADDED_VOWEL = 5.5
_ADDED = 7.5
_OTHER = 9.0
_AT_THE_START = 3.0  # more, as people seldom get the first letter wrong
_AT_THE_END = 1.5  # more, as a new last letter often makes a new word: "fatale", "shouty"

_VOWELS = "aeiouy"
_ALIKE = {
    pair
    for group in (_VOWELS, "csz", "ckq", "cst", "mn", "dt", "bp", "fv", "gj")
    for pair in permutations(group, 2)
}


def cost_of_slips(written: str, meant: str) -> float:
    """An edit distance in which each edit has its own cost."""
    if meant == f"{written}g":  # as it is spoken: "tryin"
        return 0
    added = [_cost_of_odd(written, i, _ADDED_VOWEL, _ADDED) for i in range(len(written))]
    left_out = [_cost_of_odd(meant, j, _LEFT_OUT, _LEFT_OUT) for j in range(len(meant))]
    rows = [[sum(left_out[:j]) for j in range(len(meant) + 1)]]
    for i, own in enumerate(written):
        above, row = rows[-1], [rows[-1][0] + added[i]]
        for j, right in enumerate(meant):
            changed = 0 if own == right else _SOUNDS_ALIKE if (own, right) in _ALIKE else _OTHER
            cost = min(above[j] + changed, above[j + 1] + added[i], row[j] + left_out[j])
            if i and j and own == meant[j - 1] and right == written[i - 1]:
                swapped = _SWAPPED_VOWELS if own in _VOWELS and right in _VOWELS else SWAPPED
                cost = min(cost, rows[-2][j - 1] + swapped)
            row.append(cost)
        rows.append(row)
    is_rearranged = set(written) == set(meant)
    at_the_start = _AT_THE_START * (written[0] != meant[0])
    at_the_end = _AT_THE_END * (written[-1] != meant[-1])
    return rows[-1][-1] + (0 if is_rearranged else at_the_start + at_the_end)


def _cost_of_odd(word: str, place: int, vowel: float, consonant: float) -> float:
    """Of a letter that only this word has."""
    if place and word[place] == word[place - 1]:
        return _DOUBLED
    return vowel if word[place] in _VOWELS else consonant
