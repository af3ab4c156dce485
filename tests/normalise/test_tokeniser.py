import hashlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stembench_normalise.baseline import Coder
from stembench_normalise.tokeniser import Tokeniser

tokenise = Tokeniser()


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
        ("ＧＯＯＤ ﬁlm 𝐠𝐫𝐞𝐚𝐭 𝐁𝐈𝐆 İstanbul", "good film great big istanbul"),
        ("ｶﾞｲﾄﾞ ㅋㅋㅠㅠ جمـيل", "ガイド ㅋㅋㅠㅠ جميل"),
        ("isn´t isn`t isnʼt isn\u0092t IS N'T `so`", "isn't isn't isn't isn't isn't so"),
        ("it 's the 'm' key, uur 's avonds", "it's the m key uur s avonds"),
        ("র\u200d্যাব end\u200d", "র\u200d্যাব end"),
        ("我们喜欢iPhone手机。", "我们 喜欢 iphone 手机"),
        ("この映画とコーヒー", "この 映画 と コーヒー"),
        ("ฉันทำอาหาร", "ฉัน ทำ อาหาร"),
    ],
)
def test_examples(text, expected):
    assert tokenise(text) == expected.split(" ")


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({"keep_digits": True}, "10/10 for 2nd mp3", "10 10 for 2nd mp3"),
        ({"keep_case": True}, "The END<br>Is", "The END Is"),
        ({"keep_punctuation": True}, "Don't!? <b>$5</b> 👍", "don't ! ? $ 👍"),
        ({"language": "turkish"}, "ISI İçin", "ısı için"),
        ({"language": "catalan"}, "Col·legi · nou", "col·legi nou"),
        ({"language": "armenian"}, "Ինչո՞ւ", "ինչու"),
        ({"language": "yiddish"}, "תנ״ך", "תנ״ך"),
    ],
)
def test_options(options, text, expected):
    assert Tokeniser(**options)(text) == expected.split(" ")


pieces = st.sampled_from(
    [
        "<b>",
        "&amp;",
        "&#60;",
        "&#x130;",
        "İ",
        "`",
        "𝐆",
        "我们",
        "ΑΣ.Β",
        "=\u0338",
        "1",
        "Σ",
        "'",
        "\u0301",
        "\u00ad",
        " ",
    ]
)


@settings(max_examples=300)
@given(
    st.lists(st.text(max_size=4) | pieces).map("".join),
    st.tuples(*[st.booleans()] * 3, st.sampled_from([None, "turkish", "catalan", "armenian"])),
)
def test_cleaning_twice_equals_cleaning_once(text, options):
    clean = Tokeniser(*options)
    assert clean(" ".join(clean(text))) == clean(text)


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.text(max_size=4) | pieces).map("".join), max_size=3),
    st.tuples(*[st.booleans()] * 3, st.sampled_from([None, "turkish", "catalan", "armenian"])),
)
def test_coding_by_pieces_gives_the_same_tokens_and_fingerprints(texts, options):
    coder = Coder(Tokeniser(*options))
    for text in texts:
        ids, fingerprint = coder.code(text)
        tokens, words = Tokeniser(*options)(text), list(coder.words)
        assert [words[number] for number in np.frombuffer(ids, np.uint32)] == tokens
        digest = hashlib.blake2b(" ".join(tokens).encode(), digest_size=8).digest()
        assert fingerprint == int.from_bytes(digest)
