"""English auxiliaries that hold a negator."""

_AUXILIARIES = "is are was were has have had do does did could would should might must need ought"

# Every negated auxiliary, with and without its apostrophe, and the auxiliary that it holds.
NEGATED = {
    stem + ending: verb
    for stem, verb in {
        **{verb: verb for verb in _AUXILIARIES.split()},
        **{"ca": "can", "wo": "will", "sha": "shall", "ai": "is"},
    }.items()
    for ending in ("n't", "nt")
} | {"cannot": "can"}
