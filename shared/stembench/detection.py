"""Settles the language of a dataset that names none."""

from stembench import checksums, specs
from stembench.errors import BadInput
from stembench.inputs import InputFile
from stembench.languages import OTHER
from stembench.methods import steps_of
from stembench.store import Store
from stembench.store.records import Digest
from stembench.study import Study

CLEAR_SHARE = 0.8


class Languages(Digest):
    """Kept among the digests, and so removed with its input's."""

    shares: dict[str, float]


def detect_language(files: list[InputFile], study: Study, store: Store) -> str:
    shares = _shares(files, store)
    if shares and max(shares.values()) >= CLEAR_SHARE:
        return max(shares, key=shares.__getitem__)
    steps = (step for method in study.methods for step in steps_of(method.partition("@")[0]))
    matters = any(step.languages is not None for step in steps)
    if not matters or (not shares and "methods" in study.defaulted):
        return OTHER
    leaders = sorted(shares, key=lambda name: -shares[name])[:3]
    seen = ", ".join(f"{name} ({shares[name]:.0%})" for name in leaders) or "no language"
    raise BadInput(
        f"{files[0].location}: which language? Its texts look like {seen}. "
        "Name one with --language, or `language:` in a study file."
    )


def _shares(files: list[InputFile], store: Store) -> dict[str, float]:
    service = specs.find(specs.Service, "languages")
    contents = [(file.sha256, file.reading) for file in files]
    name = f"digests/{checksums.key_of([service.identity(), contents])}.json"
    if not (known := store.get(name, Languages)):
        known = Languages(sha256=files[0].sha256, shares=service.load()(files))
        store.put(name, known)
    return known.shares
