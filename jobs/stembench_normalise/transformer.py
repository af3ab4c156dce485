"""A method as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from stembench import methods
from stembench.frames import listed_texts
from stembench.languages import language_named
from stembench.study import Cleaning
from stembench_normalise.method import Method, Text


class Normaliser(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Cleans and normalises texts as a study does, and gives each one's tokens, parted by spaces.

    Only a method that learns, such as `phrases`, needs `fit`.
    """

    def __init__(
        self,
        method: str = "snowball",
        language: str = "english",
        keep_digits: bool = False,
        keep_case: bool = False,
        keep_punctuation: bool = False,
    ) -> None:
        self.method = method
        self.language = language
        self.keep_digits = keep_digits
        self.keep_case = keep_case
        self.keep_punctuation = keep_punctuation

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        method = self._method()
        if method.learns:
            method.learn(_texts(method, X))
        self.learnt_ = method.learnt
        return self

    def transform(self, X: Iterable[str]) -> list[str]:
        method = self._method()
        if method.learns:
            check_is_fitted(self)
            method.recall(self.learnt_)
        return [" ".join(method(text)) for text in _texts(method, X)]

    def fit_transform(self, X: Iterable[str], y: Any = None) -> list[str]:
        texts = X if isinstance(X, str) or hasattr(X, "shape") else list(X)  # it is read twice
        return self.fit(texts).transform(texts)

    def _method(self) -> Method:
        """Made anew each time, so that the transformer holds only what can be pickled."""
        language = language_named(self.language)
        methods.check_language(self.method, language)
        cleaning = Cleaning(**{key: getattr(self, key) for key in Cleaning.model_fields})
        return Method(self.method, language, cleaning.for_language(language))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.requires_fit = any(step.learn for step in methods.steps_of(self.method))
        return tags


def _texts(method: Method, given: Iterable[str]) -> list[Text]:
    return [method.text(text) for text in listed_texts(given)]
