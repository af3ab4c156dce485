"""Methods' names: steps joined by "+", and then perhaps where they apply, as in "a+b@corpus"."""

import re
from dataclasses import replace

from stembench import specs
from stembench.errors import BadInput, unknown
from stembench.languages import CODES, OTHER
from stembench.specs import Step

BASELINE = "none"
PLACES = ("both", "corpus", "dataset")


def steps_of(method: str) -> list[Step]:
    return [_step(name.strip()) for name in method.split("+")]


def _step(name: str) -> Step:
    known = specs.every(Step)
    if (numbered := re.fullmatch(r"(.+-)([1-9]\d{0,2})", name)) and f"{numbered[1]}N" in known:
        return replace(known[f"{numbered[1]}N"], name=name, number=int(numbered[2]))
    if name not in known:
        raise BadInput(unknown("method", name, known))
    if name.endswith("-N"):
        raise BadInput(f"put a number from 1 in place of N, as in {name[:-1]}5.")
    return known[name]


def checked(method: str) -> str:
    """A method's name in its usual spelling."""
    chain, _, place = method.partition("@")
    if place and place not in PLACES:
        raise BadInput(unknown("place", place, PLACES))
    names = [step.name for step in steps_of(chain) if step.name != BASELINE]
    return placed("+".join(names) or BASELINE, place or "both")


def placed(method: str, place: str) -> str:
    return method if place == "both" or method == BASELINE or "@" in method else f"{method}@{place}"


def on(side: str, method: str) -> str:
    """The steps that a method applies to the "corpus" or to the "dataset"."""
    chain, _, place = method.partition("@")
    return chain if place in ("", side) else BASELINE


def ablation(steps: list[str]) -> list[str]:
    """Each step alone, all together, and all but each."""
    all_but_one = ("+".join(other for other in steps if other != step) for step in steps)
    return list(dict.fromkeys(filter(None, [*steps, "+".join(steps), *all_but_one])))


def known_languages() -> list[str]:
    declared = (name for step in specs.every(Step).values() for name in step.languages or ())
    return sorted({OTHER, *CODES, *declared})


def check_language(method: str, language: str) -> None:
    every = specs.every(Step)
    for step in steps_of(method.partition("@")[0]):
        if step.supports(language):
            continue
        if language not in known_languages():
            raise BadInput(unknown("language", language, known_languages()))
        others = ", ".join(name for name, spec in every.items() if spec.supports(language))
        raise BadInput(f"the method {step.name!r} does not work on {language}. These do: {others}.")
