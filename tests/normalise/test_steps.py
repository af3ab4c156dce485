import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from stembench import specs
from stembench.cli.methods import methods
from stembench.languages import CODES
from stembench.study import Cleaning
from stembench_normalise.method import normalise_lines
from stembench_normalise.steps import phrases, stemmers
from stembench_normalise.steps.spec import LEMMA_LANGUAGES, STEPS, STOP_WORD_LANGUAGES

DOCS = (Path(__file__).parents[2] / "docs" / "methods.md").read_text(encoding="utf-8")

EXAMPLES = {
    "none": [("Don't <i>stop</i>, 007!", "don't stop")],
    "porter": [("ponies was generously", "poni wa gener")],
    "lancaster": [("ponies maximum generously", "pony maxim gen")],
    "snowball": [("ponies was generously", "poni was generous")],
    "lemma": [
        ("mice were better", "mouse be good"),
        ("hated hoped rated scared doses", "hate hope rate scare dose"),
        ("hopped scarring taping singing cookies", "hop scar tape sing cookie"),
        ("men felt teeth texted podcasts", "man feel tooth text podcast"),
        ("evening news physics species Ellis feed", "evening news physics species ellis feed"),
    ],
    "lemma-noun": [("mice were better", "mouse were better"), ("us doses men", "u dos men")],
    "lovins": [
        ("nationally sitting rubbing", "nat sit rub"),
        ("absorption believe magnesia", "absorb belief magnes"),
        ("a end her year early", "a ens hes year ear"),
    ],
    "truncate-4": [("a running joke", "a runn joke"), ("couldn't don't it's", "coul don't it's")],
    "stopwords": [
        ("This is not the best of films", "not best films"),
        ("It's good, but I don't care", "good don't care"),
        ("No, nor never; we cannot and didnt", "no nor never cannot didnt"),
        ("I can't, won't and ain't", "can't won't ain't"),
        ("They've the director's cut", "director's cut"),
        ("It isn´t, is n't or isn`t", "isn't isn't isn't"),
    ],
    "stopwords-all": [
        ("This is not the best of films", "best films"),
        ("No, I wouldn't and cannot say", "say"),
        ("It isnʼt, and never was, good", "good"),
    ],
    "pos": [
        ("She ran quickly to the old house", "ran quickly old house"),
        ("I'm not sure, and I don't care", "not sure don't care"),
        ("a zorblat of them", "zorblat"),
        ("I really like no film like this", "really like no film"),
    ],
    "contractions": [
        ("I can't, won't and didn’t", "i can not will not and did not"),
        ("It's what we'd've wanted", "it is what we would have wanted"),
        ("dont say youre gonna", "do not say you are going to"),
        ("John's well, we're ill at o'clock", "john's well we are ill at o'clock"),
        ("isn´t, isn`t, isnʼt, is n't, isn‘t", "is not is not is not is not is not"),
        ("it 's what they 're told, I ca n’t say", "it is what they are told i can not say"),
        ("It's never been, he's made a film", "it has never been he has made a film"),
        ("It's made of tin, it's called a can", "it is made of tin it is called a can"),
        ("I'd never seen it, you'd better go", "i had never seen it you had better go"),
        ("I'd put it, where'd he go", "i would put it where did he go"),
        ("I ain't, we ain't, he ain't got it", "i am not we are not he has not got it"),
    ],
    "negation": [
        ("not happy", "unhappy"),
        ("He isn't happy; she wasn’t able", "he is unhappy she was unable"),
        ("It isn&#39;t <b>good</b>", "it is bad"),
        ("not very good, and no better", "bad and worse"),
        ("not an easy film", "a difficult film"),
        ("I don't like it and never liked it", "i do dislike it and disliked it"),
        ("It never fails", "it succeeds"),
        ("not funny, isn't purple", "not funny isn't purple"),
        ("I think not. Happy now?", "i think not happy now"),
        ("not only that, not even once", "not only that not even once"),
        ("no one has no real plot", "no one has no real plot"),
        ("I can't stop", "i can't stop"),
        ("not Happy Gilmore, not good-looking", "not happy gilmore not good looking"),
        ("a knot tight", "a knot tight"),
        ("isn´t good, isn`t good, isnʼt good, is n't good", "is bad is bad is bad is bad"),
        ("not found, did not laugh, not present", "not found did not laugh not present"),
        ("is not finished, has not finished", "is unfinished has not finished"),
    ],
    "spellcheck": [
        ("I definately recieved thier bagage", "i definitely received their baggage"),
        ("teh plane, my freind", "the plane my friend"),
        ("<p class='recieved'>truely</p>", "truly"),
        ("wonderfull untill wierd occured tommorow", "wonderful until weird occurred tomorrow"),
        ("Definately worth tryin", "definitely worth trying"),
    ],
    "social": [
        ("@united see https://t.co/a1:D or www.a.org", "atuser see httpurl or httpurl"),
        ("#NeverAgain #bad_day #USAirways", "never again bad day us airways"),
        ("ok:) :-( ;) :D &lt;3", "ok emojismile emojifrown emojiwink emojilaugh emojiheart"),
        ("so👍🏽😡", "so emojithumbsup emojienragedface"),
        ("gooood, Rocky III", "good rocky iii"),
        ("ann@example.com at 3:30 (note:Done)", "ann example com at note done"),
        ("#नमस्ते_दुनिया #বাংলা @नमस्ते", "नमस्ते दुनिया বাংলা atuser"),
        ("#می\u200cخواهم #র\u200d্যাব", "می\u200cخواهم র\u200d্যাব"),
        ("#ПриветМир ＃ＢａｄＤａｙ ❤️#GoodDay", "привет мир bad day emojiredheart good day"),
    ],
    "negation+stopwords+snowball": [
        ("The actors were not happy, and it is not amusing", "actor unhappi not amus")
    ],
    "snowball+negation": [("not happy", "unhappi")],
    "contractions+stopwords": [("I don't mind", "not mind")],
}


def normalised(lines, method, language="english", **keep):
    cleaning = Cleaning(**keep).for_language(language)
    return list(normalise_lines(map(str.encode, lines), method, language, cleaning))


@pytest.mark.parametrize(
    ("method", "text", "expected"),
    [(method, *example) for method, examples in EXAMPLES.items() for example in examples],
)
def test_examples(method, text, expected):
    assert normalised([text], method) == [expected]


def test_every_step_has_examples():
    assert {step.name for step in STEPS} - EXAMPLES.keys() == {"truncate-N", "phrases"}


@pytest.mark.parametrize(
    ("language", "method", "text", "expected"),
    [
        ("german", "lemma", "Die Häuser standen", "der haus stehen"),
        ("french", "lemma", "chevaux chantaient", "cheval chanter"),
        ("ukrainian", "lemma", "книгами", "книга"),
        ("german", "stopwords", "Das ist nicht gut", "nicht gut"),
        ("german", "stopwords-all", "Das ist nicht gut", "gut"),
        ("french", "stopwords", "Ce n'est pas l'homme, c'est bon", "n'est pas l'homme bon"),
        ("russian", "stopwords", "Он не хорошо", "не хорошо"),
        ("german", "stopwords", "daß dass muß unsere Maße", "maße"),
        ("russian", "stopwords", "её ее ещё еще ёлка", "ёлка"),
        ("hungarian", "stopwords", "ők először alma", "alma"),
        ("japanese", "truncate-1", "映画を見る", "映 を 見"),
        ("hindi", "truncate-2", "किताबें", "किता"),
        ("welsh", "social", "da iawn :)", "da iawn emojismile"),
    ],
)
def test_other_languages(language, method, text, expected):
    assert normalised([text], method, language) == [expected]


@pytest.mark.parametrize("language", STOP_WORD_LANGUAGES)
def test_stopwords_keeps_each_languages_not(language):
    word = {
        "danish": "ikke", "dutch": "niet", "english": "not", "finnish": "ei", "french": "pas",
        "german": "nicht", "hungarian": "nem", "italian": "non", "norwegian": "ikke",
        "portuguese": "não", "russian": "не", "spanish": "no", "swedish": "inte", "turkish": "hiç",
    }[language]  # fmt: skip
    assert normalised([word], "stopwords", language) == [word]
    assert normalised([word], "stopwords-all", language) == [""]


def test_simplemma_has_the_languages_that_lemma_declares():
    assert set(map(CODES.get, LEMMA_LANGUAGES)) - SUPPORTED_LANGUAGES == {
        "no",
        "sr",
    }  # it has own codes
    assert normalised(["bilene"], "lemma", "norwegian") == ["bil"]


def test_snowball_keeps_a_word_that_is_all_ending():
    assert stemmers.snowball("porter")("s") == "s"


@pytest.mark.parametrize(
    "text",
    [
        "The colour of my favourite theatre, realised and analysed",
        "Keanu met Scorcese and Definately, which is a name here, and so is definately",
        "Bagage Smith canceled; the neighbors were practicing in theaters",
        "pls resched, thanx, or defunding follows",
        "NASSA didnt say it wouldn't",
        "@recieved #recieved https://example.com/?q=recieved recieved@example.com",
        "We rebooked the seatback for a femme fatale",
        "Right <br /> &amp; proper",
    ],
)
def test_spellcheck_leaves_alone(text):
    assert specs.find(specs.Step, "spellcheck").load()("english")(text) == text


def test_steps_on_raw_text_keep_capitals():
    lines = normalised(["Not happy. NOT HAPPY!"], "negation", keep_case=True)
    assert lines == ["Unhappy UNHAPPY"]


def test_steps_on_tokens_keep_capitals_digits_and_marks():
    keep = {"keep_case": True, "keep_digits": True, "keep_punctuation": True}
    assert normalised(["It's been, DON'T"], "contractions", **keep) == ["It has been , DO NOT"]
    assert normalised(["The 2 Films!"], "pos", **keep) == ["2 Films !"]


def test_phrases_joins_what_is_common_and_stays_together():
    words = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
    lines = [f"{word} New York, {word}" for word in words] + ["York new", "Hong Kong"]
    expected = [f"{word} new_york {word}" for word in words] + ["york new", "hong kong"]
    assert normalised(lines, "phrases") == expected


def test_phrases_learns_no_punctuation_and_joins_a_word_once():
    learnt = phrases.learn(iter([["a", "b", "c", "!"]] * 9))
    assert learnt == ["a b", "b c"]
    assert phrases.phrases("english", learnt)(["a", "b", "c", "b", "c"]) == ["a_b", "c", "b_c"]
    assert phrases.learn(iter([[]])) == []


def listed(*arguments):
    result = CliRunner().invoke(methods, [*arguments, "--json"], catch_exceptions=False)
    return {step["name"]: step for step in json.loads(result.stdout)}


def test_methods_shows_what_each_step_does_and_the_docs_agree():
    steps = listed()
    for step in STEPS:
        result = steps[step.name]["result"]
        assert step.about
        assert step.name == "none" or [result] != normalised([step.sample], "none")
        assert f"| `{step.name}` | {step.works_on} | `{step.sample}` | {result} |" in DOCS
    assert "->  new_york san_francisco" in CliRunner().invoke(methods).stdout


def test_methods_lists_one_languages_steps():
    assert list(listed("--language", "tamil")) == [
        "none", "snowball", "truncate-N", "social", "phrases",
    ]  # fmt: skip
    assert "Did you mean 'german'?" in CliRunner().invoke(methods, "--language germen").stderr


def test_the_docs_list_each_languages_steps():
    documented = {}
    for row in re.findall(r"^\| `.*", DOCS.partition("\n## Languages")[2], re.MULTILINE)[1:]:
        languages, steps = (re.findall("`(.+?)`", cell) for cell in row.split("|")[1:3])
        documented |= dict.fromkeys(languages, steps)
    assert documented == {
        language: [step.name for step in STEPS if language in (step.languages or ())]
        for step in STEPS
        for language in step.languages or ()
    }
    everywhere = ", ".join(f"`{step.name}`" for step in STEPS if step.languages is None)
    assert f"| Any | {everywhere} |" in DOCS
