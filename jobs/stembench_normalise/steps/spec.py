"""What each step declares. Planning reads this, so it imports no step."""

from stembench.specs import Step

SNOWBALL_LANGUAGES = (
    "arabic", "armenian", "basque", "catalan", "czech", "danish", "dutch", "english", "esperanto",
    "estonian", "finnish", "french", "german", "greek", "hindi", "hungarian", "indonesian",
    "irish", "italian", "lithuanian", "nepali", "norwegian", "persian", "polish", "portuguese",
    "romanian", "russian", "serbian", "sesotho", "spanish", "swedish", "tamil", "turkish",
    "yiddish",
)  # fmt: skip

STEPS = (
    Step("none", "stembench_normalise.method:unchanged", languages=None),
    Step("porter", "stembench_normalise.steps.stemmers:porter", libraries=("nltk",)),
    Step("lancaster", "stembench_normalise.steps.stemmers:lancaster", libraries=("nltk",)),
    Step(
        "snowball",
        "stembench_normalise.steps.stemmers:snowball",
        libraries=("nltk", "pystemmer"),
        languages=SNOWBALL_LANGUAGES,
    ),
    Step("lemma", "stembench_normalise.steps.lemmas:lemma", libraries=("nltk", "textblob", "wn")),
    Step("lemma-noun", "stembench_normalise.steps.lemmas:lemma_noun", libraries=("nltk", "wn")),
)
