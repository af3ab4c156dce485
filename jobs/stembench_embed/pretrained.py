"""A user's vectors, mapped through a method."""

import numpy as np

from stembench.workspace import Array, Output
from stembench_embed.vectors import Vectors


def mapped(entries: Output, normalised: Output) -> Vectors:
    """Words that the method merges share the mean of their vectors, by their likely frequency."""
    words, lengths = normalised.json("words.json"), normalised.array("lengths.npy")
    single = np.flatnonzero(lengths == 1)  # a word that is dropped or split has no new form
    forms, form_of = np.unique(
        normalised.array("ids.npy")[np.repeat(lengths == 1, lengths)], return_inverse=True
    )
    # Such files list the commonest words first, and frequency falls with rank (Zipf's law).
    weights: Array = 1 / (single + 1)
    weights /= np.bincount(form_of, weights)[form_of]
    given = entries.array("vectors.npy")[single]
    given *= weights[:, None].astype(np.float32)
    values = np.zeros((len(forms), given.shape[1]), np.float32)
    np.add.at(values, form_of, given)
    return Vectors([words[form] for form in forms], values, {})
