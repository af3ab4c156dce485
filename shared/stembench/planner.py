"""Turns a study into a plan, checking the first rows of each input on the way."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stembench import inputs, specs
from stembench.errors import BadInput
from stembench.inputs import InputFile
from stembench.plan import Cell, Plan, Task, version_of
from stembench.specs import Classifier, Embedding
from stembench.store import Store
from stembench.study import Corpus, Dataset, Source, Study

SMALL_FILE = 1 << 20
MOST_SMALL_FILES_ALONE = 64
FILES_PER_BATCH = 256


def make_plan(study: Study, base: Path, store: Store) -> Plan:
    """Plan a study whose relative paths start at `base`."""
    return _Planner(study, base, store).plan()


def batches(files: list[InputFile]) -> Iterator[list[InputFile]]:
    """Group a corpus's files into tasks, keeping their order."""
    many = sum(file.size < SMALL_FILE for file in files) > MOST_SMALL_FILES_ALONE
    batch = []
    for file in files:
        batch.append(file)
        # Content decides where a batch ends, so a new file leaves the other batches as they were.
        if not many or file.size >= SMALL_FILE or int(file.sha256, 16) % FILES_PER_BATCH == 0:
            yield batch
            batch = []
    if batch:
        yield batch


class _Planner:
    def __init__(self, study: Study, base: Path, store: Store) -> None:
        self.study, self.base, self.store = study, base, store
        self.tasks: dict[str, Task] = {}
        self.datasets: dict[str, str] = {}
        self.corpora: dict[Corpus, list[str]] = {}

    def plan(self) -> Plan:
        for name, dataset in self.study.datasets.items():
            self.datasets[name] = self.prepare_dataset(name, dataset)
        cells = [
            cell
            for name in self.study.datasets
            for classifier in self.study.classifiers
            for cell in self.cells(name, specs.find(Classifier, classifier))
        ]
        study = self.study.model_dump(mode="json")
        return Plan(study=study, tasks=self.tasks, datasets=self.datasets, cells=cells)

    def cells(self, dataset: str, classifier: Classifier) -> Iterator[Cell]:
        seeded = classifier.random or classifier.needs_vectors
        seeds: list[int | None] = [*self.study.seeds] if seeded else [None]
        embeddings: list[str | None] = (
            [*self.study.embeddings] if classifier.needs_vectors else [None]
        )
        # Seeds come outermost, so a study that is cut short has every method for its first seeds.
        for seed in seeds:
            for method in self.study.methods:
                for embedding in embeddings:
                    yield Cell(
                        dataset=dataset,
                        method=method,
                        embedding=embedding,
                        classifier=classifier.name,
                        seed=seed,
                        key=self.classify(dataset, method, embedding, classifier, seed),
                    )

    def add(self, stage: str, name: str, kind: str, settings: dict[str, Any], **rest: Any) -> str:
        task = Task(
            stage=stage,
            name=f"{stage} {name}",
            kind=f"{stage} {kind}",
            version=version_of(stage, settings),
            settings=settings,
            **rest,
        )
        self.tasks.setdefault(task.key, task)
        return task.key

    def input_files(self, source: Source, paths: dict[str, str]) -> dict[str, list[InputFile]]:
        """The files behind each role's path. They are all read from the same columns."""
        latest = source.latest if isinstance(source, Corpus) else None
        found = {role: inputs.find(path, self.base, latest) for role, path in paths.items()}
        readings = specs.service("check-input")(
            [file.location for files in found.values() for file in files],
            source.text,
            source.label if isinstance(source, Dataset) else None,
            labelled=isinstance(source, Dataset),
        )
        return {
            role: [
                InputFile(
                    location=file.location,
                    sha256=inputs.digest(file, self.store),
                    size=file.size,
                    reading=readings[file.location],
                )
                for file in files
                if file.location in readings
            ]
            for role, files in found.items()
        }

    def prepare_dataset(self, name: str, dataset: Dataset) -> str:
        paths = {"rows": dataset.path} | ({"test": dataset.test} if dataset.test else {})
        files = self.input_files(dataset, paths)
        for role, path in paths.items():
            if not files[role]:
                raise BadInput(f"{self.base / path}: the file is empty, or has only a header.")
        if dataset.positive is not None:
            specs.service("check-label")(files["rows"], dataset.positive)
        folds = 1 if dataset.test else self.study.folds
        return self.add("prepare", name, name, {"folds": folds}, files=files)

    def prepare_corpus(self, corpus: Corpus) -> list[str]:
        if corpus not in self.corpora:
            files = self.input_files(corpus, {"corpus": corpus.path})["corpus"]
            for key in self.datasets.values():
                dataset = self.tasks[key]
                own = {file.sha256 for file in dataset.files["rows"]}
                if dataset.settings["folds"] != 1 and own >= {file.sha256 for file in files}:
                    raise BadInput(
                        f"{files[0].location}: the corpus is a dataset, whose test texts it may "
                        "not hold. Leave out `corpus`, and vectors come from the training rows."
                    )
            self.corpora[corpus] = [
                self.add("prepare", Path(batch[0].location).name, "", {}, files={"corpus": batch})
                for batch in batches(files)
            ]
        return self.corpora[corpus]

    def normalise(self, prepared: str, method: str, dataset: str) -> str:
        language = self.study.language_of(self.study.datasets[dataset])
        return self.add(
            "normalise",
            f"{self.tasks[prepared].name.removeprefix('prepare ')} {method}",
            "",
            {"method": method, "language": language},
            needs={"prepared": [prepared]},
        )

    def embed(self, dataset: str, method: str, embedding: str, seed: int | None) -> str:
        if corpus := self.study.datasets[dataset].corpus or self.study.corpus:
            source = Path(corpus.path).name
            needs = {
                "corpus": [
                    self.normalise(part, method, dataset) for part in self.prepare_corpus(corpus)
                ],
                "held_out": sorted(set(self.datasets.values())),
            }
        else:
            source, needs = dataset, self.rows(dataset, method)
        settings = {
            "embedding": embedding,
            "model": self.study.settings_of(specs.find(Embedding, embedding)),
            "seed": seed,
            "threads": self.study.threads,
        }
        name = f"{source} {method} {embedding} seed {seed}"
        return self.add("embed", name, f"{source} {embedding}", settings, needs=needs)

    def classify(
        self,
        dataset: str,
        method: str,
        embedding: str | None,
        classifier: Classifier,
        seed: int | None,
    ) -> str:
        needs = self.rows(dataset, method)
        model = self.study.settings_of(classifier)
        settings: dict[str, Any] = {"classifier": classifier.name, "model": model}
        name = f"{dataset} {method} {classifier.name}"
        if embedding:
            needs["vectors"] = [self.embed(dataset, method, embedding, seed)]
            name += f" {embedding}"
        if seed is not None:
            settings |= {"seed": seed, "threads": self.study.threads}
            name += f" seed {seed}"
        return self.add("classify", name, f"{dataset} {classifier.name}", settings, needs=needs)

    def rows(self, dataset: str, method: str) -> dict[str, list[str]]:
        prepared = self.datasets[dataset]
        return {"dataset": [prepared], "tokens": [self.normalise(prepared, method, dataset)]}
