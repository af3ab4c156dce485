"""The study: what to compare, on which data."""

from collections.abc import Callable, Mapping
from itertools import product, starmap
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr

from stembench import specs
from stembench.errors import BadInput, unknown
from stembench.languages import language_named
from stembench.methods import (
    BASELINE,
    PLACES,
    ablation,
    check_language,
    checked,
    known_languages,
    on,
    placed,
    steps_of,
)
from stembench.sources import Corpus, Dataset, Pretrained
from stembench.specs import Classifier, Embedding, Settings, Spec, Step

METRICS = ("accuracy", "macro_f1", "weighted_f1")
DEFAULT_METHODS = ("porter", "lancaster", "snowball", "lemma")
ANY_LANGUAGES_METHODS = ("truncate-5", "phrases")  # where there is no stemmer or lemmatiser


def _check_name(name: str) -> str:
    # Names end up in folder names and spreadsheet cells, where "../" and "=" are not plain text.
    if not name[:1].isalnum() or not name.isprintable() or "/" in name or len(name) > 100:
        raise ValueError("a name starts with a letter or digit, has no '/', and is short")
    return name


def _each(checked: Callable[[str], str]) -> AfterValidator:
    def check(names: list[str]) -> list[str]:
        try:
            return list(dict.fromkeys(map(checked, names)))
        except BadInput as error:
            raise ValueError(error) from None

    return AfterValidator(check)


def _names_of(kind: type[Spec]) -> AfterValidator:
    return _each(lambda name: specs.find(kind, name).name)


def _check_step(name: str) -> str:
    if "@" in name or name == BASELINE:
        raise BadInput(f"give steps here, not {name!r}.")
    return checked(name)


def _check_place(place: str) -> str:
    if place not in PLACES:
        raise BadInput(unknown("place", place, PLACES))
    return place


def _check_metric(metric: str) -> str:
    if metric not in METRICS:
        raise ValueError(unknown("metric", metric, METRICS))
    return metric


def _check_margin(margin: float) -> float:
    if not 0 <= margin < 0.25:
        raise ValueError("give a fraction below 0.25: one point is 0.01")
    return margin


def _count_from_one(seeds: Any) -> Any:
    if not isinstance(seeds, int):
        return seeds
    if not 1 <= seeds <= 1000:
        raise ValueError("give a number from 1 to 1000, or a list of seeds")
    return list(range(1, seeds + 1))


Name = Annotated[str, AfterValidator(_check_name)]
Listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Seeds = Annotated[
    list[Annotated[int, Field(ge=0, lt=2**32)]],
    Field(min_length=1),
    BeforeValidator(_count_from_one),
    AfterValidator(lambda seeds: list(dict.fromkeys(seeds))),
]


class Cleaning(Settings):
    keep_digits: bool = False
    keep_case: bool = False
    keep_punctuation: bool = False

    def for_language(self, language: str) -> dict[str, Any]:
        """The tokeniser's arguments. Most languages have no rule of their own, and share tokens."""
        has_rules = language in ("armenian", "catalan", "turkish", "yiddish")
        return self.model_dump(exclude_defaults=True) | (
            {"language": language} if has_rules else {}
        )


class Study(Settings):
    """The keys of every study. Each installed model adds a section of its own."""

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "thesis": {
            "methods": ["porter", "lancaster", "snowball", "lemma-noun"],
            "embeddings": ["cbow", "skipgram"],
            "classifiers": ["lstm"],
            "seeds": 4,
            "folds": 1,
            "class_weights": False,
        }
    }

    name: Name = "study"
    preset: Literal["default", "thesis"] = "default"
    language: Annotated[str, AfterValidator(language_named)] | None = None  # None is the texts' own
    cleaning: Cleaning = Cleaning()
    corpus: Corpus | None = None
    pretrained: Pretrained | None = None
    datasets: dict[Name, Dataset] = Field(min_length=1)
    methods: Annotated[list[str], Listed, _each(checked)] = Field(default_factory=list)
    ablate: Annotated[list[str], Listed, _each(_check_step)] = Field(default_factory=list)
    apply_to: Annotated[list[str], Listed, _each(_check_place)] = Field(
        default=["both"], min_length=1
    )
    embeddings: Annotated[list[str], Listed, _names_of(Embedding)] = Field(
        default=["skipgram"], min_length=1
    )
    classifiers: Annotated[list[str], Listed, _names_of(Classifier)] = Field(
        default=["linear"], min_length=1
    )
    seeds: Seeds = Field(default=[1, 2, 3, 4, 5])
    folds: int | None = Field(default=None, ge=1, le=20)
    class_weights: Literal["auto", True, False] = "auto"
    metric: Annotated[str, AfterValidator(_check_metric)] | None = None  # None goes by class sizes
    margin: Annotated[float, AfterValidator(_check_margin)] = 0.01
    quote_texts: bool = True
    threads: int = Field(default=1, ge=1)

    _defaulted: list[str] = PrivateAttr(default_factory=list)

    @property
    def defaulted(self) -> list[str]:
        """Those of `methods` and `classifiers` that were left to stembench."""
        return self._defaulted

    def named_language(self, dataset: Dataset) -> str | None:
        return language_named(dataset.language) if dataset.language else self.language

    def language_of(self, dataset: Dataset) -> str:
        language = self.named_language(dataset)
        assert language, "planning settles the language first"
        return language

    def portable(self) -> dict[str, Any]:
        """The study's keys, less those whose defaults may wait for the texts' language."""
        return self.model_dump(mode="json", exclude={"methods"} & set(self.defaulted))

    def settings_of(self, model: specs.Model) -> dict[str, Any]:
        section: Settings = getattr(self, model.section) if model.section else Settings()
        return section.model_dump(mode="json")

    def relocated(self, move: Callable[[str, int | None], str]) -> dict[str, Any]:
        """The study's keys, with `move(path, latest)` in place of every input's path."""
        values = self.portable()
        datasets = list(values["datasets"].values())
        corpora = [owner["corpus"] for owner in [values, *datasets] if owner["corpus"]]
        for source in filter(None, [*datasets, *corpora, values["pretrained"]]):
            for key in ("path", "test"):
                if source.get(key):
                    source[key] = move(source[key], source.get("latest"))
        return values

    def completed(self) -> Self:
        """Fill in the defaults that depend on other keys."""
        given = self.model_fields_set
        embeddings, classifiers = self.embeddings, self.classifiers
        if self.pretrained and "embeddings" not in given:
            embeddings = ["pretrained"]
        if "pretrained" in embeddings and not self.pretrained:
            raise BadInput(
                "embeddings: name the file of vectors too, as in `pretrained: glove.txt`."
            )
        has_corpus = self.corpus or any(dataset.corpus for dataset in self.datasets.values())
        wants_vectors = has_corpus or self.pretrained or "embeddings" in given
        if "classifiers" not in given and (wants_vectors or self.apply_to != ["both"]):
            classifiers = [*classifiers, "lstm"]

        methods = self._all_methods()
        reads_vectors = any(specs.find(Classifier, name).needs_vectors for name in classifiers)
        if not reads_vectors and any(method.endswith("@corpus") for method in methods):
            raise BadInput("a method on the corpus alone changes only vectors. Add lstm or cnn.")
        learners = [step for one in methods for step in steps_of(on("corpus", one)) if step.learn]
        if learners and reads_vectors and "pretrained" in embeddings:
            name = learners[0].name
            raise BadInput(f"{name} makes new tokens, which pretrained vectors do not have.")
        update = {"methods": methods, "embeddings": embeddings, "classifiers": classifiers}
        completed = self.model_copy(update=update)
        completed._defaulted = [key for key in ("methods", "classifiers") if key not in given]
        return completed

    def _all_methods(self) -> list[str]:
        languages = sorted(set(filter(None, map(self.named_language, self.datasets.values()))))
        methods = self.methods
        if "methods" not in self.model_fields_set and not self.ablate:
            usual = (specs.find(Step, name) for name in DEFAULT_METHODS)
            methods = [step.name for step in usual if all(map(step.supports, languages))]
            for language in set(languages) - set(known_languages()):
                raise BadInput(unknown("language", language, known_languages()))
            # Pretrained vectors lack the tokens of a step that learns.
            methods = methods or [
                name
                for name in ANY_LANGUAGES_METHODS
                if not (self.pretrained and steps_of(name)[0].learn)
            ]
        methods = [BASELINE, *methods, *ablation(self.ablate)]
        for method, language in product(methods, languages):
            check_language(method, language)
        return list(dict.fromkeys(starmap(placed, product(methods, self.apply_to))))
