from pathlib import Path

import pytest

from stembench.errors import BadInput
from stembench.study_file import load_study, name_after, parse_study

EXAMPLES = Path(__file__).parents[2] / "examples"


def parse(**values):
    return parse_study({"datasets": {"d": {"path": "d.csv"}}, **values})


def test_only_datasets_is_required():
    study = parse()
    assert study.methods == ["none", "porter", "lancaster", "snowball", "lemma"]
    assert study.classifiers == ["linear"]
    assert study.seeds == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "values",
    [
        {"corpus": "news"},
        {"embeddings": ["cbow"]},
        {"datasets": {"d": {"path": "d.csv", "corpus": "news"}}},
    ],
)
def test_the_lstm_joins_when_vectors_are_asked_for(values):
    assert parse(**values).classifiers == ["linear", "lstm"]
    assert parse(**values, classifiers="nbsvm").classifiers == ["nbsvm"]


def test_the_baseline_always_runs_and_repeats_run_once():
    study = parse(methods=["porter", "none", "porter"], seeds=[7, 7, 0])
    assert (study.methods, study.seeds) == (["none", "porter"], [7, 0])


def test_default_methods_follow_the_language():
    assert parse(language="german").methods == ["none", "snowball", "lemma"]


def test_the_thesis_example_is_the_recipe():
    study = load_study(EXAMPLES / "thesis.yaml").model_dump()
    assert study["methods"] == ["none", "porter", "lancaster", "snowball", "lemma-noun"]
    assert (study["embeddings"], len(study["seeds"])) == (["cbow", "skipgram"], 4)
    recipe = {"dimensions": 300, "window": 5, "min_count": 5, "epochs": 5}
    assert recipe.items() <= study["word2vec"].items()
    recipe = {"units": 128, "epochs": 6, "batch_size": 128, "max_tokens": 100, "max_words": 5000}
    assert recipe.items() <= study["lstm"].items()


def test_a_study_overrides_its_preset_key_by_key():
    study = parse(preset="thesis", lstm={"units": 8})
    assert (study.lstm.units, study.lstm.max_words) == (8, 5000)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"methods": ["snowbal"]}, "methods: unknown method 'snowbal'. Did you mean 'snowball'?"),
        ({"method": ["porter"]}, "unknown key 'method'. Did you mean 'methods'?"),
        ({"lstm": {"unit": 3}}, "lstm: unknown key 'unit'. Did you mean 'units'?"),
        ({"lstm": 3}, "lstm: this needs keys and values"),
        ({"datasets": {"d": {"path": "x", "lable": "y"}}}, "Did you mean 'label'?"),
        ({"datasets": {"d": {}}}, "datasets.d.path: this key is required."),
        ({"datasets": {"=1+1": "x"}}, "a name starts with a letter or digit"),
        ({"classifiers": ["bert"]}, "Choose from: linear, nbsvm, "),
        ({"preset": "thesys"}, "Did you mean 'thesis'?"),
        ({"language": "germen"}, "Did you mean 'german'?"),
        ({"language": "german", "methods": ["porter"]}, "'porter' does not work on german"),
        ({"seeds": 0}, "seeds: give a number from 1 to 1000"),
        ({"name": "../up"}, "name: a name starts with"),
    ],
)
def test_a_mistake_is_named_with_its_cure(values, message):
    with pytest.raises(BadInput) as caught:
        parse(**values)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"seeds: 1\nseeds: 2", "line 2: this is not valid YAML: found duplicate key"),
        (b"datasets: [", "not valid YAML"),
        (b"datasets: !!python/name:os.system", "not valid YAML"),
        (b"review,label\ngood,1", "use --data"),
        (b"\x1f\x8b\x08\x00", "use --data"),
    ],
)
def test_a_file_that_is_no_study_is_refused(tmp_path, content, message):
    (tmp_path / "study.yaml").write_bytes(content)
    with pytest.raises(BadInput, match=message):
        load_study(tmp_path / "study.yaml")


def test_yaml_keeps_names_that_look_like_other_types(tmp_path):
    (tmp_path / "s.yaml").write_text("datasets: {2024: {path: x, text: 1, label: no, positive: 1}}")
    dataset = load_study(tmp_path / "s.yaml").datasets["2024"]
    assert (dataset.text, dataset.label, dataset.positive) == ("1", "no", "1")


def test_any_file_gives_a_valid_name():
    assert name_after("data/=my reviews (1).csv.gz") == "my-reviews-1"
    assert name_after("news/*.csv") == "study"
