import re

from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem import LancasterStemmer

from stembench_normalise.steps.lancaster import lancaster

NLTKS, OURS = LancasterStemmer().stem, lancaster("english")
ENDINGS = [re.match("[a-z]+", rule)[0][::-1] for rule in LancasterStemmer.default_rule_tuple]


def test_every_ending_after_short_and_long_roots_stems_as_in_nltk():
    roots = ["", "a", "b", "ab", "ba", "st", "sty", "str", "walk", "stretch"]
    words = [root + ending for root in roots for ending in ENDINGS]
    assert list(map(OURS, words)) == list(map(NLTKS, words))


@settings(max_examples=500)
@given(st.text("abesty'éZ1", max_size=4), st.lists(st.sampled_from(ENDINGS), max_size=4))
def test_piled_endings_and_odd_letters_stem_as_in_nltk(root, endings):
    word = root + "".join(endings)
    assert OURS(word) == NLTKS(word)
