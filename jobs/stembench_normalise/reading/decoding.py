"""Turns bytes into lines: by the byte-order mark, else the given encoding, else UTF-8."""

import codecs
import io
from collections.abc import Iterator

from stembench.errors import BadInput
from stembench.sources import ENCODINGS
from stembench_normalise.reading.files import File

LONGEST_FIELD = 1 << 26

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # first, as it starts like UTF-16's
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}

# The decoder works in blocks, so its own error has no line. It leaves a NUL, which no text has.
codecs.register_error("stembench-nul", lambda error: ("\0", getattr(error, "end", 0)))


def text_lines(file: File, encoding: str | None, longest: int = LONGEST_FIELD) -> Iterator[str]:
    with file.open() as stream:
        start = stream.peek(4)  # type: ignore[attr-defined]
        marked = next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)
        # Lines end at \n, \r\n or \r alone; str.splitlines would also cut at U+0085 inside a text.
        text = io.TextIOWrapper(stream, marked or encoding or "utf-8", "stembench-nul", newline="")
        try:
            for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
                if "\0" in line:
                    raise _misfit(f"{file.name}, line {number}", text.encoding, bool(marked))
                if len(line) > longest:
                    raise BadInput(
                        f"{file.name}, line {number}: it has over {longest:,} characters. "
                        "Put one text on each line."
                    )
                yield line
        except UnicodeError:  # UTF-16 or UTF-32 with no mark
            raise BadInput(
                f"{file.name}: it has no byte-order mark. Give --encoding {encoding}-le or -be."
            ) from None


def _misfit(place: str, encoding: str, marked: bool) -> BadInput:
    name = encoding.removesuffix("-sig").upper()
    if marked:
        return BadInput(
            f"{place}: this is not {name}, as the file starts, or it has a NUL. Mend it."
        )
    return BadInput(
        f"{place}: this is not {name} text, or it has a NUL. Name its encoding with --encoding, "
        f"or `encoding:` in a study file. {ENCODINGS}"
    )
