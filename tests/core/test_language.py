import random
from pathlib import Path

import pytest

from stembench import earlier
from stembench.errors import BadInput
from stembench.planner import make_plan
from stembench.store import Store
from stembench.study_file import parse_study
from stembench_normalise.language import shares_of_languages
from tests.core.made_up import publish
from tests.helpers import write_csv

pytestmark = pytest.mark.usefixtures("here")
SENTENCES = {
    "english": "The soup was cold|we waited for an hour|the staff were kind|I would come again",
    "german": "Die Suppe war kalt|wir haben eine Stunde gewartet|die Bedienung war sehr nett",
    "spanish": "La sopa estaba fría|esperamos más de una hora|los camareros fueron muy amables",
    "arabic": "كان الحساء باردا|انتظرنا أكثر من ساعة|كان الموظفون لطفاء جدا",
    "turkish": "Çorba çok soğuktu|bir saatten fazla bekledik|çalışanlar çok kibardı",
    "chinese": "汤已经凉了|我们等了一个多小时|服务员非常热情",
}


def texts(language, count=60):
    draw = random.Random(0)
    if language == "made up":
        words = ["".join(draw.choices("bakedimonulirasetu", k=6)) for _ in range(500)]
        return [" ".join(draw.choices(words, k=8)) for _ in range(count)]
    return [", ".join(draw.sample(SENTENCES[language].split("|"), 2)) for _ in range(count)]


def dataset(name, rows):
    path = write_csv(f"{name}.csv", [(text, "ab"[n % 2]) for n, text in enumerate(rows)])
    return {name: path}


def planned(datasets, **keys):
    return make_plan(parse_study({"datasets": datasets, **keys}), Path(), Store("store"))


@pytest.mark.parametrize(
    ("language", "methods"),
    [
        ("english", ["porter", "lancaster", "snowball", "lemma"]),
        ("german", ["snowball", "lemma"]),
        ("arabic", ["snowball", "lemma"]),
        ("turkish", ["snowball", "lemma"]),
        ("chinese", ["truncate-5", "phrases"]),
    ],
)
def test_the_texts_own_language_is_used_as_if_it_had_been_named(language, methods):
    plan = planned(own := dataset("own", texts(language)))
    assert (plan.study["language"], plan.study["methods"]) == (language, ["none", *methods])
    assert plan.tasks.keys() == planned(own, language=language).tasks.keys()


def test_each_dataset_has_its_own_and_a_named_one_wins():
    named = {"named": {"path": "a.csv", "language": "nl"}}
    plan = planned(dataset("a", texts("german")) | dataset("b", texts("spanish")) | named)
    tokens = {cell.dataset: plan.tasks[cell.key].needs["tokens"][0] for cell in plan.cells}
    used = {name: plan.tasks[key].settings["language"] for name, key in tokens.items()}
    assert used == {"a": "german", "b": "spanish", "named": "dutch"}


def test_a_mixture_is_asked_about_wherever_in_the_file_it_lies():
    mixed = dataset("mixed", texts("english", 1500) + texts("spanish", 1000))
    with pytest.raises(BadInput, match=r"which language\?.*english \(6.%\), spanish \(4.%\)"):
        planned(mixed)
    assert planned(mixed, methods=["truncate-4"]).study["language"] == "other"


def test_a_few_foreign_texts_change_nothing():
    plan = planned(dataset("mostly", texts("spanish", 10) + texts("english", 90)))
    assert plan.study["language"] == "english"


def test_an_english_stemmer_is_refused_on_other_texts():
    with pytest.raises(BadInput, match=r"texts look arabic.*'porter' does not work on arabic"):
        planned(dataset("own", texts("arabic")), methods=["porter"])


def test_made_up_words_get_no_languages_stemmer():
    made_up = dataset("own", texts("made up"))
    assert planned(made_up).study["methods"] == ["none", "truncate-5", "phrases"]
    with pytest.raises(BadInput, match="which language"):
        planned(made_up, methods=["snowball"])


def test_mentions_addresses_and_tags_do_not_make_a_tweet_foreign():
    noise = "@AerolineasArgentinas @Lufthansa_DE #FelizNavidad https://t.co/ZxQwJkLmNp"
    tweets = [f"{noise} {words}" for words in ("thanks!", "so late again", "where is my bag")]
    assert shares_of_languages(tweets * 20) == {"english": 1.0}


@pytest.mark.parametrize("given", ["de", "DE", "de-AT", "de_CH", "German"])
def test_a_code_names_a_language(given):
    assert planned(dataset("own", texts("english")), language=given).study["language"] == "german"


def test_the_language_is_looked_for_once_and_again_after_an_edit(monkeypatch):
    planned(own := dataset("own", texts("german")))
    with monkeypatch.context() as patch:
        patch.setattr("stembench_normalise.language.rows", None)
        assert planned(own).study["language"] == "german"
    assert planned(dataset("own", texts("spanish"))).study["language"] == "spanish"


def test_a_submitted_study_leaves_its_default_methods_open():
    sent = parse_study({"datasets": dataset("own", texts("german"))}).relocated(lambda p, _: p)
    assert planned(**sent).study["methods"] == ["none", "snowball", "lemma"]


def test_pretrained_vectors_get_only_the_default_methods_that_suit_them():
    study = parse_study({"datasets": {"d": "d.csv"}, "language": "zh", "pretrained": "v.txt"})
    assert study.methods == ["none", "truncate-5"]


def test_runs_from_when_every_text_was_english_are_still_reported():
    mixed = dataset("mixed", texts("english") + texts("german"))
    study, store = parse_study({"datasets": mixed}), Store("store")
    with pytest.raises(BadInput, match="which language"):
        earlier.plan_with_runs(study, Path(), store)
    before = planned(mixed, language="english", classifiers=["nbsvm"])
    before.defaulted = None
    before.save(store)
    for cell in before.cells:
        publish(store, cell.key)
    plan, is_earlier = earlier.plan_with_runs(study, Path(), store)
    assert (plan.cells, is_earlier) == (before.cells, True)
