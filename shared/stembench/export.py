"""Takes a trained pipeline out of the store, as plain files."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from stembench import __version__, checksums, specs
from stembench.errors import BadInput, Missing, unknown
from stembench.local.display import Display
from stembench.local.scheduler import Scheduler
from stembench.methods import checked, on
from stembench.output_folder import OutputFolder
from stembench.own_files import DESCRIPTION, EXPORT
from stembench.pipeline import Description, cleaning_version
from stembench.plan import Cell, Plan, Task, version_of
from stembench.store import Store
from stembench.store.folder import Folder
from stembench.store.records import Manifest
from stembench.workspace import Output

VECTORS = "vectors.txt"


def choose(plan: Plan, store: Store, named: dict[str, str]) -> Cell:
    """The first seed's run of what is named. The report's advice settles what is not."""
    if "method" in named:
        named = named | {"method": checked(named["method"])}
    cells = plan.cells
    for key, name in named.items():
        known = dict.fromkeys(filter(None, (getattr(cell, key) for cell in cells)))
        if name not in known:
            cause = unknown(key, name, known) if known else "that classifier reads no vectors."
            raise BadInput(f"this study has no such run: {cause}")
        cells = [cell for cell in cells if getattr(cell, key) == name]
    if len(datasets := dict.fromkeys(cell.dataset for cell in cells)) > 1:
        raise BadInput(f"which dataset's pipeline? Give --dataset: {', '.join(datasets)}.")

    done = store.manifests({cell.key for cell in cells})
    firsts: dict[tuple[str, str | None, str], Cell] = {}
    for cell in (cell for cell in cells if cell.key in done):
        firsts.setdefault((cell.classifier, cell.embedding, cell.method), cell)
    if not firsts:
        raise Missing(f"{store.location} holds no such run of this study. Run the study first.")
    if len(firsts) == 1:
        return next(iter(firsts.values()))

    verdict = specs.service("report")(plan, store).data["verdicts"][cells[0].dataset]
    merits = {}
    for table in verdict["tables"]:
        method = named.get("method", table["advice"]["method"])
        if (run := (table["classifier"], table["embedding"], method)) in firsts:
            advised = all(
                table[name] == verdict["choice"][name] for name in ("classifier", "embedding")
            )
            scores = table["scores"][method]
            merits[run] = advised and "method" not in named, sum(scores) / len(scores)
    if not merits:
        raise Missing("the advised method has no finished run. Run the study, or give --method.")
    return firsts[max(merits, key=merits.__getitem__)]


def export(plan: Plan, store: Store, cell: Cell, refit: bool, folder: Path) -> Description:
    target = _checked(folder, store.manifest(cell.key), cell)
    with TemporaryDirectory(prefix="stembench-") as scratch:

        def output(key: str) -> Output:
            if not (manifest := store.manifest(key)):
                raise Missing(f"{plan.tasks[key].name} is not in the store. Run the study again.")
            return Output(store, manifest, Path(scratch))

        task = _trained(plan, store, plan.tasks[cell.key], refit, output)
        model, files = output(task.key), Path(scratch, "export")
        files.mkdir()
        for name in (name for name in model.names if name.startswith("model")):
            shutil.copyfile(model.path(name), files / name)
        if cell.embedding:
            _write_vectors(output(task.needs["vectors"][0]), files / VECTORS)
        about = _describe(plan, cell, task, output, files)
        description = about.model_dump_json(indent=1).encode()
        target.write({**{name: files / name for name in about.files}, DESCRIPTION: description})
    return about


def _checked(folder: Path, trained: Manifest | None, cell: Cell) -> OutputFolder:
    """The export's folder, once it is sure that no file of the user's is in the way."""
    place = Folder(folder)
    target = OutputFolder(place, EXPORT, "--to")
    has_export = DESCRIPTION in target.receipt().names or (place.root / DESCRIPTION).exists()
    if not has_export and any(place.root.glob("[!.]*")):
        raise BadInput(f"{folder}: it holds other files. Export to a new or empty folder.")
    model = filter(EXPORT.fullmatch, trained.files if trained else ())
    target.check([DESCRIPTION, *model, *[VECTORS] * bool(cell.embedding)])
    return target


def _trained(
    plan: Plan, store: Store, task: Task, refit: bool, output: Callable[[str], Output]
) -> Task:
    """The task whose model is wanted, once it is done."""

    def run(**settings: Any) -> Task:
        needs = task.needs | {"choices": [task.key]}  # so that a redo removes this one too
        changes = {
            "settings": task.settings | settings,
            "version": version_of(task.stage, task.settings),  # the run may be an earlier release's
            "needs": needs,
            "name": f"{task.name} for export",
        }
        new = Task(**task.model_dump() | changes)
        plan.tasks[new.key] = new
        with Display(plan, quiet=False) as display:
            Scheduler(plan, store, 1, display, None).finish({new.key})
        return new

    if "chosen" not in output(task.key).facts["folds"][0]:
        task = run(for_export=True)  # stembench 0.1 saved too little of a model to load it
    if not refit:
        return task
    fold = output(task.key).facts["folds"][0]
    model = task.settings["model"] | fold["chosen"]
    return run(refit=True, model=model, class_weights=fold["class_weights"])


def _describe(
    plan: Plan, cell: Cell, task: Task, output: Callable[[str], Output], files: Path
) -> Description:
    prepared, normalised = (task.needs[role][0] for role in ("dataset", "tokens"))
    language, method = plan.tasks[normalised].settings["language"], on("dataset", cell.method)
    spec, tokens = specs.find(specs.Classifier, cell.classifier), output(normalised)
    reading = plan.tasks[prepared].files["rows"][0].reading
    # The versions are those that made the tokens, which an earlier release may have stored.
    is_cleaned_as_today = plan.tasks[prepared].version == version_of("prepare", {})
    _, *steps = plan.tasks[normalised].version.split(", ")
    return Description(
        **cell.model_dump(include={"dataset", "embedding", "classifier", "seed"}),
        stembench=__version__,
        text_per_file=next(iter(reading.get("members", {}).values()), reading)["format"]
        == "document",
        text_columns=[reading["text"]] if reading["text"] else [],
        language=language,
        cleaning=plan.tasks[prepared].settings.get("cleaning", {}),
        cleaning_version=cleaning_version() if is_cleaned_as_today else 1,
        method=method,
        steps=steps,
        learnt=tokens.json("learnt.json") if tokens.has("learnt.json") else [],
        stretch=specs.service("stretch")(spec.settings.model_validate(task.settings["model"])),
        settings=task.settings["model"],
        refit=task.settings.get("refit", False),
        classes=output(prepared).facts["classes"],
        threshold=output(task.key).facts["folds"][0]["threshold"],
        files={path.name: checksums.of_file(path) for path in sorted(files.iterdir())},
    )


def _write_vectors(embedded: Output, path: Path) -> None:
    """In word2vec's text format. Nine digits give a 32-bit number back exactly."""
    words, values = embedded.json("words-0.json"), embedded.array("vectors-0.npy")
    line = "%s" + " %.9g" * values.shape[1] + "\n"
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{len(words)} {values.shape[1]}\n")
        file.writelines(
            line % (word, *row.tolist()) for word, row in zip(words, values, strict=True)
        )
