"""Joins pairs of words that the training texts keep together."""

from collections.abc import Callable, Iterable

from gensim.models.phrases import Phrases

Tokens = list[str]


def learn(texts: Iterable[Tokens]) -> list[str]:
    """The pairs, each as two words and a space."""
    # Normalised PMI, unlike gensim's default score, means the same for any amount of text.
    model = Phrases(
        texts, min_count=5, threshold=0.5, scoring="npmi", delimiter=" ", max_vocab_size=5_000_000
    )
    pairs = model.export_phrases()
    return sorted(pair for pair in pairs if all(word[0].isalnum() for word in pair.split(" ")))


def phrases(language: str, learnt: list[str]) -> Callable[[Tokens], Tokens]:
    pairs = {tuple(pair.split(" ")) for pair in learnt}

    def join(tokens: Tokens) -> Tokens:
        joined: Tokens = []
        last = ""
        for token in tokens:
            if (last, token) in pairs:
                joined[-1], last = f"{last}_{token}", ""
            else:
                joined.append(last := token)
        return joined

    return join
