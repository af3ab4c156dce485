import numpy as np

from stembench_report.forms import DROPPED, Tokens, forms_of


def tokens(texts):
    words = list(dict.fromkeys(word for text in texts for word in text))
    ids = [words.index(word) for text in texts for word in text]
    return Tokens(words, np.array(ids, np.uint32), np.array(list(map(len, texts)), np.uint32))


def forms(*rows):
    """Each row is a text, what it becomes, and the trace."""
    before, after = (tokens([row[side].split() for row in rows]) for side in (0, 1))
    found = forms_of(before, after, np.array([at for row in rows for at in row[2]], np.uint32))
    usual = [None if form == DROPPED else found.names[form] for form in found.of_word]
    return found, dict(zip(before.words, usual, strict=True))


def test_drops_splits_and_joins_are_told_apart():
    found, usual = forms(
        *[("the films not happy", "film unhappy", [2, 1])] * 3,
        ("the the", "", []),
        ("", "smile", [0]),
        ("films won't not happy", "film will not not happy", [3, 2, 2, 1, 0]),
    )
    assert found.dropped == [{"word": "the", "times": 5}]
    assert [tuple(one.values()) for one in found.rewrites] == [
        ("films", "film", 4),
        ("not happy", "unhappy", 3),
        ("won't", "will not", 1),
    ]
    assert usual == {
        "the": None,
        "films": "film",
        "not": "not",
        "happy": "happy",
        "won't": "will not",
    }


def test_a_rewrite_does_not_reach_into_the_next_text():
    found, _ = forms(*[("the films", "film", [0]), ("the", "", []), ("films", "film", [0])] * 3)
    assert found.rewrites == [{"words": "films", "becomes": "film", "times": 6}]


def test_a_method_that_drops_everything():
    found, usual = forms(("the a the", "", []))
    assert (found.rewrites, usual) == ([], {"the": None, "a": None})
    assert [one["times"] for one in found.dropped] == [2, 1]
