import pytest
from hypothesis import given
from hypothesis import strategies as st

from stembench_normalise.tokeniser import tokenise


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tell me.<br /><br />The END", "tell me the end"),
        ("well-known,and/or good...bad under_score", "well known and or good bad under score"),
        ("10/10 for 2nd mp3player", "for nd mp player"),
        ("Don't, don’t 'quote' dogs'", "don't don't quote dogs"),
        ("fish &amp; chips&nbsp;caf&eacute; it&#39;s &amp;quot;so", "fish chips café it's so"),
        ("this&nothing R&D R&notes;", "this nothing r d r notes"),
        ("if x<y and z=3 then w>2", "if x y and z then w"),
        ('<a href="http://x.org/y">link</a><!-- unseen -->text', "link text"),
        ("a<script>if (b<c) d()</script><style>p {}</style>z", "a z"),
        ("if a <b and c> d, I <3 it", "if a b and c d i it"),
        ("one\u0085two\u00a0three\u200bfour", "one two three four"),
        ("hy\u00adphen cafe\u0301 Straße", "hyphen café straße"),
        ("Привет, ΚΌΣΜΕ! 你好。", "привет κόσμε 你好"),
        ("हिन्दी भाषा مَرْحَبًا می\u200cخواهم", "हिन्दी भाषा مَرْحَبًا می\u200cخواهم"),
        ("good👍bad Coke™", "good bad coke"),
    ],
)
def test_examples(text, expected):
    assert tokenise(text) == expected.split(" ")


@given(st.text())
def test_cleaning_twice_equals_cleaning_once(text):
    assert tokenise(" ".join(tokenise(text))) == tokenise(text)
