"""Plans that an earlier stembench saved, whose finished tasks today's keys no longer name."""

import os
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from stembench import specs
from stembench.errors import BadInput
from stembench.inputs import InputFile
from stembench.plan import Plan, code_of
from stembench.planner import make_plan
from stembench.sources import Corpus, Dataset, Source
from stembench.store import Store
from stembench.study import Study
from stembench.study_file import parse_study

# For each key that a saved study may lack, the value that describes what was done without it.
BEFORE = {
    "ablate": [],
    "apply_to": ["both"],
    "pretrained": None,
    "class_weights": False,
    "cleaning": {"keep_digits": False, "keep_case": False, "keep_punctuation": False},
}


def filled(study: dict[str, Any]) -> dict[str, Any]:
    """A saved study, with the keys that were added since."""
    sections = {
        section: settings().model_dump(mode="json")
        for section, settings in specs.sections().items()
        if section not in study
    }
    sources = {
        "corpus": _source(study["corpus"], Corpus),
        "datasets": {
            name: _source(one | {"corpus": _source(one["corpus"], Corpus)}, Dataset)
            for name, one in study["datasets"].items()
        },
    }
    return _with(study | sources, BEFORE | sections)


def fullest(plan: Plan, store: Store) -> Plan:
    """`plan`, unless a saved plan of the same study and inputs has more finished runs."""
    if finished_runs(plan, store) == len(plan.cells):
        return plan
    inputs, before = _inputs(plan), _with_earlier_defaults(plan)
    alike = (
        saved
        for saved in _saved_plans(store)
        if (
            _same_study(saved.study, plan.study)
            or (saved.defaulted is None and _same_study(saved.study, before))
        )
        and _inputs(saved) == inputs
        and _has_the_plug_ins(saved, plan)
    )
    best = max([plan, *alike], key=lambda one: finished_runs(one, store))
    best.study["quote_texts"] = plan.study["quote_texts"]
    return best


def plan_with_runs(study: Study, base: Path, store: Store) -> tuple[Plan, bool]:
    """The plan to report on or export from, and whether an earlier stembench saved it."""
    try:
        today = make_plan(study, base, store)
    except BadInput as refusal:
        if study.language:
            raise
        # Before 0.2 the texts' language was no reason to refuse a study.
        today = make_plan(parse_study(study.portable() | {"language": "english"}), base, store)
        today.defaulted = study.defaulted
        if (saved := fullest(today, store)).defaulted is not None:
            raise refusal from None
        return saved, True
    return (best := fullest(today, store)), best is not today


def finished_runs(plan: Plan, store: Store) -> int:
    done = store.manifests({cell.key for cell in plan.cells})
    return sum(cell.key in done for cell in plan.cells)


def _with(values: dict[str, Any], others: dict[str, Any]) -> dict[str, Any]:
    return values | {key: value for key, value in others.items() if key not in values}


def _source(values: dict[str, Any] | None, kind: type[Source]) -> dict[str, Any] | None:
    return values and _with(values, dict.fromkeys(kind.model_fields))  # None turns an option off


def _saved_plans(store: Store) -> Iterator[Plan]:
    """The newest comes first, and so wins a tie."""
    entries = store.files.list("plans")
    for name in sorted(entries, key=lambda name: -entries[name].modified):
        with suppress(BadInput):  # a newer stembench's
            if name.endswith(".json") and (plan := store.peek(f"plans/{name}", Plan)):
                yield plan


def _with_earlier_defaults(plan: Plan) -> dict[str, Any]:
    """The study as it was completed before 0.2, which took every text for English."""
    study, defaulted = deepcopy(plan.study), plan.defaulted or []
    if "language" in defaulted or not study["language"]:
        study["language"] = "english"
    for name, dataset in study["datasets"].items():
        if f"datasets.{name}.language" in defaulted:
            dataset["language"] = None
    if "methods" in defaulted:
        del study["methods"]
    if "classifiers" in defaulted:
        study["classifiers"][0] = "nbsvm"
    return parse_study(study).model_dump(mode="json")


def _same_study(saved: dict[str, Any], today: dict[str, Any]) -> bool:
    """A key added since must have its default, or the value that asks for what was done before."""
    for values in (saved, filled(saved)):
        with suppress(BadInput):
            # Whether texts are quoted is a matter for the report, and changes no run.
            study = parse_study(values | {"quote_texts": today["quote_texts"]})
            if study.model_dump(mode="json") == today:
                return True
    return False


def _has_the_plug_ins(saved: Plan, plan: Plan) -> bool:
    """A plug-in is the user's, as an input is: runs from before an edit are not this study's."""
    code = (spec for task in plan.tasks.values() for spec in code_of(task.stage, task.settings))
    versions = {task.version for task in saved.tasks.values()}
    return all(
        any(identity in version for version in versions)
        for identity in {spec.identity() for spec in code if spec.is_plug_in}
    )


def _inputs(plan: Plan) -> list[Any]:
    datasets = {
        (name, role): _contents(files)
        for name, key in plan.datasets.items()
        for role, files in plan.tasks[key].files.items()
    }
    corpora = [file for task in plan.tasks.values() for file in task.files.get("corpus", ())]
    vectors = {
        file.sha256 for task in plan.tasks.values() for file in task.files.get("vectors", ())
    }
    return [datasets, _contents(corpora), vectors]


def _contents(files: list[InputFile]) -> set[tuple[str, str]]:
    """Files may move together, but a file's place among them may be its label."""
    shared = os.path.commonprefix([file.location for file in files])  # noqa: RUF071 - S3 too
    return {(file.location.removeprefix(shared), file.sha256) for file in files}
