"""The parts of a study that name its inputs, and say how to read them."""

import codecs
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from stembench.specs import Settings

ENCODINGS = (
    "Usual ones are cp1252 (Western European), cp1250 (Central European), cp1251 (Cyrillic), "
    "cp1253 (Greek), cp1254 (Turkish), cp1255 (Hebrew), cp1256 (Arabic), cp874 (Thai), gb18030 or "
    "big5 (Chinese), cp932 (Japanese), cp949 (Korean) and utf-16-le. A wrong one can give nonsense "
    "and no error, so check the texts with `stembench inspect FILE --encoding NAME`."
)


def _check_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}. {ENCODINGS}") from None
    return codecs.lookup(encoding).name


def _check_character(given: str) -> str:
    character = {"tab": "\t", "space": " ", "\\t": "\t", "none": ""}.get(given, given)
    if len(character) > 1 or character in ("\r", "\n", "\\"):
        raise ValueError("give one character, `tab` or `space`")
    return character


Label = Annotated[str, BeforeValidator(str)]  # YAML reads `true` and `1` as other types
Columns = str | list[str]
Character = Annotated[str, AfterValidator(_check_character)]


class Input(Settings):
    path: str = Field(min_length=1)
    encoding: Annotated[str, AfterValidator(_check_encoding)] | None = None
    member: str | None = None  # of a zip file

    @model_validator(mode="wrap")
    @classmethod
    def _allow_a_bare_path(cls, given: Any, validate: Any) -> Any:
        return validate({"path": given} if isinstance(given, str) else given)


class Source(Input):
    text: Columns | None = None
    sheet: str | None = None
    header: int | None = Field(default=None, ge=0)  # its line; 0 is none
    separator: Character | None = None
    quote: Character | None = None

    def columns(self, role: str) -> list[str]:
        given = getattr(self, role, None)
        return [] if given is None else [given] if isinstance(given, str) else list(given)


class Corpus(Source):
    latest: int | None = Field(default=None, ge=1)  # keeps only this many of the newest files


class Unlabelled(Source):
    """A file to predict labels for. All its columns are kept."""


class Pretrained(Input):
    """A file of word vectors."""

    max_words: int = Field(default=200_000, ge=1)


class Dataset(Source):
    label: Columns | None = None
    label_separator: str | None = None
    labels: dict[Label, Label | None] | list[Label] | None = None
    positive: Label | None = None
    test: str | None = None
    split: str | None = None
    group: str | None = None
    language: str | None = None
    corpus: Corpus | None = None

    @model_validator(mode="after")
    def _check_one_way_to_split(self) -> Self:
        if self.test and self.split:
            raise ValueError("give `test` or `split`, not both.")
        return self

    @property
    def has_fixed_split(self) -> bool:
        return bool(self.test or self.split)
