"""What each step declares. Planning reads this, so it imports no step."""

from stembench.specs import Step

SNOWBALL_LANGUAGES = (
    "arabic", "armenian", "basque", "catalan", "czech", "danish", "dutch", "english", "esperanto",
    "estonian", "finnish", "french", "german", "greek", "hindi", "hungarian", "indonesian",
    "irish", "italian", "lithuanian", "nepali", "norwegian", "persian", "polish", "portuguese",
    "romanian", "russian", "serbian", "sesotho", "spanish", "swedish", "tamil", "turkish",
    "yiddish",
)  # fmt: skip

STOP_WORD_LANGUAGES = (
    "danish", "dutch", "english", "finnish", "french", "german", "hungarian", "italian",
    "norwegian", "portuguese", "russian", "spanish", "swedish", "turkish",
)  # fmt: skip

LEMMA_LANGUAGES = (
    "albanian", "arabic", "armenian", "bulgarian", "catalan", "czech", "danish", "dutch",
    "english", "esperanto", "estonian", "finnish", "french", "galician", "georgian", "german",
    "greek", "hebrew", "hindi", "hungarian", "icelandic", "indonesian", "irish", "italian",
    "latin", "latvian", "lithuanian", "macedonian", "malay", "malayalam", "norwegian", "persian",
    "polish", "portuguese", "romanian", "russian", "serbian", "slovak", "slovenian", "spanish",
    "swahili", "swedish", "tagalog", "turkish", "ukrainian", "welsh",
)  # fmt: skip

_HERE = "stembench_normalise.steps"

STEPS = (
    Step(
        "none",
        "stembench_normalise.method:unchanged",
        languages=None,
        about="Cleaning alone: the baseline.",
        sample="She was running, <b>generously</b>!",
    ),
    Step(
        "porter",
        f"{_HERE}.stemmers:porter",
        libraries=("nltk",),
        about="Porter's stemmer.",
        sample="The ponies were running generously",
    ),
    Step(
        "lancaster",
        f"{_HERE}.lancaster:lancaster",
        libraries=("nltk",),
        about="The Lancaster stemmer, which cuts hard.",
        sample="The ponies were running generously",
    ),
    Step(
        "snowball",
        f"{_HERE}.stemmers:snowball",
        libraries=("nltk", "pystemmer"),
        languages=SNOWBALL_LANGUAGES,
        about="The Snowball stemmers. English's is Porter's, revised.",
        sample="The ponies were running generously",
    ),
    Step(
        "lovins",
        f"{_HERE}.lovins:lovins",
        libraries=("whoosh-reloaded",),
        about="Lovins's stemmer, which removes the longest ending in one pass.",
        sample="The ponies were running generously",
    ),
    Step(
        "truncate-N",
        f"{_HERE}.stemmers:truncate",
        libraries=("regex",),
        languages=None,
        about="Keeps each word's first N letters.",
        sample="The ponies were running generously",
    ),
    Step(
        "lemma",
        f"{_HERE}.lemmas:lemma",
        version=2,
        libraries=("nltk", "simplemma", "textblob", "wn"),
        languages=LEMMA_LANGUAGES,
        about="Each word's dictionary form.",
        sample="The mice were running better",
    ),
    Step(
        "lemma-noun",
        f"{_HERE}.lemmas:lemma_noun",
        libraries=("nltk", "wn"),
        about="WordNet's lemma, taking every word as a noun.",
        sample="The mice were running better",
    ),
    Step(
        "stopwords",
        f"{_HERE}.stopwords:stopwords",
        version=3,
        libraries=("whoosh-reloaded",),
        languages=STOP_WORD_LANGUAGES,
        about="Drops stop words, but keeps negators.",
        sample="This is not the best of films",
    ),
    Step(
        "stopwords-all",
        f"{_HERE}.stopwords:stopwords_all",
        version=2,
        libraries=("whoosh-reloaded",),
        languages=STOP_WORD_LANGUAGES,
        about="Drops stop words, negators included.",
        sample="This is not the best of films",
    ),
    Step(
        "pos",
        f"{_HERE}.pos:pos",
        version=2,
        libraries=("textblob",),
        works_on="tokens",
        about="Keeps nouns, verbs, adjectives and adverbs.",
        sample="She ran quickly to the old house",
    ),
    Step(
        "contractions",
        f"{_HERE}.contractions:contractions",
        version=2,
        libraries=("nltk", "simplemma", "textblob", "wn"),
        works_on="tokens",
        about="Spells out contractions.",
        sample="I'm sure they won't mind",
    ),
    Step(
        "negation",
        f"{_HERE}.negation:negation",
        version=2,
        libraries=("nltk", "simplemma", "textblob", "wn"),
        works_on="text",
        about="Turns a negator and the next word into that word's antonym.",
        sample="I was not happy, and it isn't funny",
    ),
    Step(
        "spellcheck",
        f"{_HERE}.spellcheck:spellcheck",
        version=3,
        libraries=("nltk", "simplemma", "symspellpy", "textblob", "wn"),
        works_on="text",
        about="Corrects misspelt words, and leaves names alone.",
        sample="Keanu was definately beleivable",
    ),
    Step(
        "social",
        f"{_HERE}.social:social",
        version=2,
        libraries=("emoji",),
        works_on="text",
        languages=None,
        about="Makes words of URLs, mentions, hashtags and emoji, and shortens stretched letters.",
        sample="@ann sooooo good :) #BestDay https://example.com",
    ),
    Step(
        "phrases",
        f"{_HERE}.phrases:phrases",
        libraries=("gensim",),
        works_on="tokens",
        languages=None,
        learn=f"{_HERE}.phrases:learn",
        about="Joins pairs of words that the training texts keep together.",
        sample="New York, San Francisco",
    ),
)
