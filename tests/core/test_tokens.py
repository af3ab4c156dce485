from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from stembench import tokens


@given(st.lists(st.lists(st.integers(0, 99), max_size=12), max_size=20))
def test_texts_read_back_wherever_the_pieces_end(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("tokens")
    with (
        tokens.ArrayWriter(folder / "ids.npy", np.uint32) as ids,
        tokens.ArrayWriter(folder / "lengths.npy", np.uint32) as lengths,
    ):
        for text in texts:
            ids.append(text)
            lengths.append(len(text))
    with patch.object(tokens, "PIECE", 5):
        read = tokens.texts(SimpleNamespace(path=folder.joinpath))
        assert [text.tolist() for text in read] == texts
