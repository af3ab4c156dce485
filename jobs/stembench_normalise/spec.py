"""What this job offers."""

from stembench.specs import Method, Service, Stage

SNOWBALL_LANGUAGES = (
    "arabic", "armenian", "basque", "catalan", "czech", "danish", "dutch", "english", "esperanto",
    "estonian", "finnish", "french", "german", "greek", "hindi", "hungarian", "indonesian",
    "irish", "italian", "lithuanian", "nepali", "norwegian", "persian", "polish", "portuguese",
    "romanian", "russian", "serbian", "sesotho", "spanish", "swedish", "tamil", "turkish",
    "yiddish",
)  # fmt: skip

SPECS = (
    Stage("prepare", "stembench_normalise.prepare:prepare", libraries=("regex",)),
    Stage("normalise", "stembench_normalise.normalise:normalise"),
    Service("check-input", "stembench_normalise.reading.settle:settle"),
    Service("check-label", "stembench_normalise.inspection:check_label"),
    Service("inspect", "stembench_normalise.inspection:inspect"),
    Service("normalise-lines", "stembench_normalise.normalise:normalise_lines"),
    Method("none", "stembench_normalise.normalise:unchanged", languages=None),
    Method("porter", "stembench_normalise.stemmers:porter", libraries=("nltk",)),
    Method("lancaster", "stembench_normalise.stemmers:lancaster", libraries=("nltk",)),
    Method(
        "snowball",
        "stembench_normalise.stemmers:snowball",
        libraries=("nltk", "pystemmer"),
        languages=SNOWBALL_LANGUAGES,
    ),
    Method("lemma", "stembench_normalise.lemmas:lemma", libraries=("nltk", "textblob", "wn")),
    Method("lemma-noun", "stembench_normalise.lemmas:lemma_noun", libraries=("nltk", "wn")),
)
