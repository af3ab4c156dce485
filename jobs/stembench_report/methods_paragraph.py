"""Describes a study as a paper's methods section would."""

from stembench.methods import BASELINE
from stembench_report.stored import Json
from stembench_report.wording import classes_counted, counted, listed, metric_name, name_of, points


def methods_paragraph(results: Json) -> str:
    study, runs = results["study"], results["runs"]
    others = [method for method in study["methods"] if method != BASELINE]
    aim = f"compared {listed(others)} with" if others else "measured classifiers with"
    sentences = [
        f"We {aim} no normalisation, using stembench {results['stembench']}.",
        _cleaning(study["cleaning"]),
        *(_dataset(results, name) for name in results["verdicts"]),
    ]
    used = {run["classifier"] for run in runs}
    if "nbsvm" in used:
        ngrams = "unigrams and bigrams" if study["nbsvm"]["ngrams"] == 2 else "unigrams"
        sentences.append(f"NB-SVM used {ngrams}, with C = {study['nbsvm']['c']:g}, and ran once.")
    if "lstm" in used:
        sentences.append(_lstm(study, runs))
    if study["class_weights"]:
        sentences.append(_class_weights(study, runs))
    if others:
        noise = (
            "both the seeds and the paired test rows" if "lstm" in used else "the paired test rows"
        )
        if any(dataset.get("test_groups") for dataset in results["datasets"].values()):
            noise += ", clustered by group where a dataset has groups"
        sentences.append(
            f"Each difference has a 95% t interval whose variance takes in {noise} (jackknife "
            "pseudo-values for an F1). p values were corrected by Holm's method over the pairs of "
            "each model, and a pair was called equivalent if it did not differ and its interval "
            f"lay within {points(study['margin'])} points of zero. A method was recommended only "
            "if its gain also held under Bonferroni's correction over every comparison with the "
            "baseline on that dataset."
        )
    if results["missing"]:
        sentences.append(f"Of the planned runs, {len(results['missing'])} did not finish.")
    return " ".join(sentences)


def _cleaning(cleaning: Json) -> str:
    removed = [name for name in ("digits", "punctuation") if not cleaning[f"keep_{name}"]]
    case = "kept their case and were" if cleaning["keep_case"] else "were lower-cased and"
    return (
        f"All texts {case} stripped of {listed(['markup', *removed])}, and repeated texts were "
        "kept once."
    )


def _dataset(results: Json, name: str) -> str:
    dataset = results["datasets"][name]
    several = ", any number to a text" * dataset["multi_label"]
    return (
        f"On {name} ({dataset['texts']:,} texts, {classes_counted(dataset)}{several}) we measured "
        f"{metric_name(results['verdicts'][name])} on {dataset['test_rows']:,} test "
        f"texts, by {_split(results['study']['datasets'][name], dataset)}."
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
    return (
        "Training gave rarer classes more weight where validation rows favoured that "
        f"({sum(fits):,} of {counted(len(fits), 'fit')})."
    )


def _lstm(study: Json, runs: list[Json]) -> str:
    lstm, vectors = study["lstm"], study["word2vec"]
    models = listed(
        list(dict.fromkeys(name_of(run["embedding"]) for run in runs if run["embedding"]))
    )
    corpora = [dataset["corpus"] or study["corpus"] for dataset in study["datasets"].values()]
    sources = ["a corpus without the test texts"] * any(corpora) + ["the training texts"] * (
        not all(corpora)
    )
    cap = f" among the {lstm['max_words']:,} commonest words" if lstm["max_words"] else ""
    kind = "trainable" if lstm["train_vectors"] else "frozen"
    return (
        f"A {lstm['units']}-unit LSTM read each text's last {lstm['max_tokens']} tokens{cap}, "
        f"as {kind} {vectors['dimensions']}-dimension "
        f"{models} vectors (window {vectors['window']}) trained on {listed(sources, 'or')}, "
        f"normalised in the same way. Vectors and LSTM were trained anew for each of "
        f"{counted(len(study['seeds']), 'seed')}."
    )
