"""Describes a study as a paper's methods section would."""

from collections.abc import Iterator
from pathlib import PurePath

from stembench.methods import BASELINE
from stembench_report.stored import Json
from stembench_report.wording import (
    PRETRAINED,
    RANDOM,
    classes_counted,
    counted,
    listed,
    metric_name,
    name_of,
    points,
    settings_listed,
)


def methods_paragraph(results: Json) -> str:
    study, runs = results["study"], results["runs"]
    others = [method for method in study["methods"] if method != BASELINE]
    aim = f"compared {listed(others)} with" if others else "measured classifiers with"
    sentences = [
        f"We {aim} no normalisation, using stembench {results['stembench']}.",
        *_names(others),
        _cleaning(study["cleaning"]),
        *(_dataset(results, name) for name in results["verdicts"]),
        *_classifiers(results),
        *_embeddings(results),
    ]
    if study["class_weights"]:
        sentences.append(_class_weights(study, runs))
    if others:
        seeded = any(run["seed"] is not None for run in runs)
        noise = "both the seeds and " * seeded + "the paired test rows"
        if any(dataset.get("test_groups") for dataset in results["datasets"].values()):
            noise += ", clustered by group where a dataset has groups or near copies"
        sentences.append(
            f"Each difference has a 95% t interval whose variance takes in {noise} (jackknife "
            "pseudo-values for an F1). p values were corrected by Holm's method over the pairs of "
            "each model, and a pair was called equivalent if it did not differ and its interval "
            f"lay within {points(study['margin'])} points of zero. A method was recommended only "
            "if its gain also held under Bonferroni's correction over every comparison with the "
            "baseline on that dataset."
        )
    if any(verdict["controls"] for verdict in results["verdicts"].values()):
        sentences.append(
            "Each embedding was compared with random vectors by the same test, with Holm's "
            "correction over the methods."
        )
    if results["missing"]:
        sentences.append(f"Of the planned runs, {len(results['missing'])} did not finish.")
    return " ".join(sentences)


def _names(methods: list[str]) -> Iterator[str]:
    if any("+" in method for method in methods):
        yield "A plus sign joins the steps of one method."
    if any("@" in method for method in methods):
        yield (
            "A method marked @corpus was applied only to the source of the vectors, and one "
            "marked @dataset only to the labelled texts."
        )


def _cleaning(cleaning: Json) -> str:
    removed = [name for name in ("digits", "punctuation") if not cleaning[f"keep_{name}"]]
    case = "kept their case and were" if cleaning["keep_case"] else "were lower-cased and"
    return (
        f"All texts {case} stripped of {listed(['markup', *removed])}, and repeated texts were "
        "kept once."
    )


def _dataset(results: Json, name: str) -> str:
    dataset = results["datasets"][name]
    near = dataset.get("near_copies", {}).get("rows")
    together = f" Near copies ({near:,} texts) stayed on one side of every split." if near else ""
    several = ", any number to a text" * dataset["multi_label"]
    return (
        f"On {name} ({dataset['texts']:,} texts, {classes_counted(dataset)}{several}) we measured "
        f"{metric_name(results['verdicts'][name])} on {dataset['test_rows']:,} test "
        f"texts, by {_split(results['study']['datasets'][name], dataset)}.{together}"
    )


def _split(source: Json, dataset: Json) -> str:
    if source["test"]:
        return "a given test set"
    if source["split"]:
        return "a given split"
    folds = len(dataset["folds"])
    if groups := dataset.get("groups"):
        split = f"{folds}-fold cross-validation" if folds > 1 else "a hold-out split"
        return f"{split} that kept each of {groups:,} groups on one side"
    return f"stratified {folds}-fold cross-validation" if folds > 1 else "a stratified 80/20 split"


def _class_weights(study: Json, runs: list[Json]) -> str:
    fits = [fold["class_weights"] for run in runs for fold in run["training"]]
    if study["class_weights"] != "auto":
        return "Training gave rarer classes more weight."
    # `linear` makes no trial of weights, unless the study names another metric than macro F1.
    has_linear = "linear" in study["classifiers"] and study["metric"] in (None, "macro_f1")
    where = "validation rows favoured that"
    if has_linear:
        others = f" and, for any classifier but the linear model, {where}"
        where = "classes were uneven" + others * (len(study["classifiers"]) > 1)
    return (
        f"Training gave rarer classes more weight where {where} "
        f"({sum(fits):,} of {counted(len(fits), 'fit')})."
    )


def _with_settings(name: str, settings: Json) -> str:
    return f"{name} ({shown})" if (shown := settings_listed(settings)) else name


def _classifiers(results: Json) -> Iterator[str]:
    for name, settings in results["models"]["classifiers"].items():
        if not (runs := [run for run in results["runs"] if run["classifier"] == name]):
            continue
        seeds = counted(len(results["study"]["seeds"]), "seed")
        clauses = ["ran once" if runs[0]["seed"] is None else f"was trained with {seeds}"]
        if embeddings := dict.fromkeys(run["embedding"] for run in runs if run["embedding"]):
            clauses.insert(0, f"read {listed(list(map(name_of, embeddings)), 'or')} vectors")
        own = (one for one in results["summary"] if one["classifier"] == name)
        if chosen := sorted({key for one in own for fit in one["chosen"] for key in fit}):
            clauses.append(f"chose {listed(chosen)} on validation rows")
        yield f"{_with_settings(name_of(name), settings)} {listed(clauses)}."
        if name == "linear":
            yield (
                "It is a linear SVM on the presence of n-grams, weighted by inverse document "
                "frequency and by naive Bayes log-count ratios."
            )


def _embeddings(results: Json) -> Iterator[str]:
    study, used = results["study"], {run["embedding"] for run in results["runs"]}
    corpora = [dataset["corpus"] or study["corpus"] for dataset in study["datasets"].values()]
    sources = ["a corpus without the test texts"] * any(corpora)
    source = listed(sources + ["the training texts"] * (not all(corpora)), "or")
    for name, settings in results["models"]["embeddings"].items():
        if name not in used:
            continue
        if name == PRETRAINED:
            files = listed([PurePath(file["location"]).name for file in results["vector_files"]])
            yield f"Pretrained vectors came from {files}, their words mapped through the method."
        elif name == RANDOM:
            yield (
                f"Random vectors of {settings['dimensions']} dimensions were drawn for each seed, "
                f"untrained, for the vocabulary of {source}."
            )
        else:
            vectors = _with_settings(f"{name_of(name)} vectors", settings)
            yield f"{vectors} were trained for each method and seed on {source}."
