"""Turns a study into a plan, checking the first rows of each input on the way."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stembench import inputs, specs
from stembench.detection import detect_language
from stembench.errors import BadInput
from stembench.inputs import InputFile
from stembench.labels import class_of
from stembench.methods import on, steps_of
from stembench.plan import Cell, Plan, Task, version_of
from stembench.sources import Corpus, Dataset, Source
from stembench.specs import Classifier, Embedding
from stembench.store import Store
from stembench.study import Study
from stembench.study_file import parse_study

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


def _given(**values: Any) -> dict[str, Any]:
    """Leave out what is off, so that a new option changes no key of the tasks that lack it."""
    return {name: value for name, value in values.items() if value}


class _Planner:
    def __init__(self, study: Study, base: Path, store: Store) -> None:
        self.study, self.base, self.store = study, base, store
        self.tasks: dict[str, Task] = {}
        self.datasets: dict[str, str] = {}
        self.corpora: dict[str, list[InputFile]] = {}
        self.prepared: dict[str, list[str]] = {}  # by corpus and settings
        self.vectors: list[InputFile] | None = None

    def plan(self) -> Plan:
        files = {
            name: self.input_files(dataset, _given(rows=dataset.path, test=dataset.test))
            for name, dataset in self.study.datasets.items()
        }
        defaulted = self.study.defaulted + self.settle_languages(files)
        for name, dataset in self.study.datasets.items():
            self.datasets[name] = self.prepare_dataset(name, dataset, files[name])
        cells = [
            cell
            for name in self.study.datasets
            for classifier in self.study.classifiers
            for cell in self.cells(name, specs.find(Classifier, classifier))
        ]
        study = self.study.model_dump(mode="json")
        return Plan(
            study=study, tasks=self.tasks, datasets=self.datasets, cells=cells, defaulted=defaulted
        )

    def settle_languages(self, files: dict[str, dict[str, list[InputFile]]]) -> list[str]:
        """Give the study each language that it does not name, and return those keys."""
        found = {
            name: detect_language(files[name]["rows"], self.study, self.store)
            for name, dataset in self.study.datasets.items()
            if not self.study.named_language(dataset)
        }
        if not found:
            return []
        values, first = self.study.portable(), next(iter(found.values()))
        others = {name: language for name, language in found.items() if language != first}
        for name, language in others.items():
            values["datasets"][name]["language"] = language
        origin = (
            f"the texts look {' and '.join(dict.fromkeys(found.values()))} (or give `language`)"
        )
        self.study = parse_study(values | {"language": first}, origin)
        return ["language", *(f"datasets.{name}.language" for name in others)]

    def cells(self, dataset: str, classifier: Classifier) -> Iterator[Cell]:
        seeded = classifier.random or classifier.needs_vectors
        seeds: list[int | None] = [*self.study.seeds] if seeded else [None]
        embeddings: list[str | None] = (
            [*self.study.embeddings] if classifier.needs_vectors else [None]
        )
        methods = self.study.methods
        if not classifier.needs_vectors:  # it would only repeat the baseline, or the whole method
            methods = [
                one for one in methods if "@" not in one or on("dataset", one) not in methods
            ]
        # Seeds come outermost, so a study that is cut short has every method for its first seeds.
        for seed in seeds:
            for method in methods:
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
        locations = {role: [file.location for file in files] for role, files in found.items()}
        readings = specs.service("check-input")(locations, source)
        return {role: inputs.planned(found[role], readings[role], self.store) for role in found}

    def cleaning(self, dataset: Dataset) -> dict[str, Any]:
        return _given(cleaning=self.study.cleaning.for_language(self.study.language_of(dataset)))

    def prepare_dataset(
        self, name: str, dataset: Dataset, files: dict[str, list[InputFile]]
    ) -> str:
        columns = {file.reading.get("split") for file in files["rows"]}
        if not dataset.split and len(columns) > 1:
            raise BadInput(f"{dataset.path}: only some of its files fix a split. Read them apart.")
        if not dataset.split and (column := columns.pop()):
            # The file fixes its own split, and the report says so as it does for a named column.
            dataset = dataset.model_copy(update={"split": column})
            self.study = self.study.model_copy(
                update={"datasets": self.study.datasets | {name: dataset}}
            )
        renamed = dataset.labels.values() if isinstance(dataset.labels, dict) else ()
        new_names = {class_of(label) for label in renamed if label}
        if dataset.positive is not None and class_of(dataset.positive) not in new_names:
            specs.service("check-label")(files["rows"], dataset.positive)
        settings = {
            "folds": 1 if dataset.has_fixed_split else self.study.folds,
            **self.cleaning(dataset),
            **_given(labels=dataset.labels, split=bool(dataset.split), group=bool(dataset.group)),
        }
        return self.add("prepare", name, name, settings, files=files)

    def prepare_corpus(self, corpus: Corpus, settings: dict[str, Any]) -> list[str]:
        if (name := corpus.model_dump_json()) not in self.corpora:
            self.corpora[name] = self.input_files(corpus, {"corpus": corpus.path})["corpus"]
            self.check_is_no_dataset(self.corpora[name])
        if (both := f"{name} {settings}") not in self.prepared:
            self.prepared[both] = [
                self.add("prepare", Path(one[0].location).name, "", settings, files={"corpus": one})
                for one in batches(self.corpora[name])
            ]
        return self.prepared[both]

    def check_is_no_dataset(self, corpus: list[InputFile]) -> None:
        def content(files: list[InputFile]) -> set[str]:
            # A workbook or zip file may hold a corpus beside a dataset.
            return {
                f"{f.sha256} {f.reading.get('sheet')} {[*f.reading.get('members', ())]}"
                for f in files
            }

        for dataset in (self.tasks[key] for key in self.datasets.values()):
            if dataset.settings["folds"] != 1 and content(dataset.files["rows"]) >= content(corpus):
                raise BadInput(
                    f"{corpus[0].location}: the corpus is a dataset, whose test texts it may "
                    "not hold. Leave out `corpus`, and vectors come from the training rows."
                )

    def prepare_vectors(self, dataset: Dataset) -> str:
        source = self.study.pretrained
        assert source is not None
        if self.vectors is None:
            found = inputs.find(source.path, self.base)
            readings = specs.service("check-vectors")([file.location for file in found], source)
            self.vectors = inputs.planned(found, readings, self.store)
        name, files = Path(source.path).name, {"vectors": self.vectors}
        return self.add("prepare", name, "", self.cleaning(dataset), files=files)

    def normalise(self, prepared: str, method: str, dataset: str) -> str:
        source = self.study.datasets[dataset]
        steps = steps_of(method)
        settings: dict[str, Any] = {"method": method, "language": self.study.language_of(source)}
        if any(step.works_on == "text" for step in steps):
            settings |= self.cleaning(source)
        needs = {"prepared": [prepared]}
        if any(step.learn for step in steps):
            needs["learn_from"] = [self.datasets[dataset]]
        name = f"{self.tasks[prepared].name.removeprefix('prepare ')} {method}"
        return self.add("normalise", name, "", settings, needs=needs)

    def embed(self, dataset: str, method: str, embedding: str, seed: int | None) -> str:
        own = self.study.datasets[dataset]
        if embedding == "pretrained":
            entries = self.prepare_vectors(own)
            needs = {"entries": [entries], "tokens": [self.normalise(entries, method, dataset)]}
            name = f"{method} {embedding}"
            return self.add("embed", name, embedding, {"embedding": embedding}, needs=needs)
        if corpus := own.corpus or self.study.corpus:
            source = Path(corpus.path).name
            raw = any(step.works_on == "text" for step in steps_of(method))
            parts = self.prepare_corpus(corpus, self.cleaning(own) | _given(keep_texts=raw))
            needs = {
                "corpus": [self.normalise(part, method, dataset) for part in parts],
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
        needs = self.rows(dataset, on("dataset", method))
        model = self.study.settings_of(classifier)
        settings: dict[str, Any] = {"classifier": classifier.name, "model": model}
        settings |= _given(class_weights=self.study.class_weights)
        if self.study.class_weights == "auto":
            settings |= _given(metric=self.study.metric)
        name = f"{dataset} {method} {classifier.name}"
        if embedding:
            needs["vectors"] = [self.embed(dataset, on("corpus", method), embedding, seed)]
            name += f" {embedding}"
        if seed is not None:
            settings |= {"seed": seed, "threads": self.study.threads}
            name += f" seed {seed}"
        return self.add("classify", name, f"{dataset} {classifier.name}", settings, needs=needs)

    def rows(self, dataset: str, method: str) -> dict[str, list[str]]:
        prepared = self.datasets[dataset]
        return {"dataset": [prepared], "tokens": [self.normalise(prepared, method, dataset)]}
