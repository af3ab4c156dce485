"""Knows stembench's own files among a user's: reports, exports and stores, of any release."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from stembench.errors import BadInput
from stembench.output_folder import RECEIPT, Receipt
from stembench.results import REPORT, RESULTS

STUDY, DESCRIPTION = "study.yaml", "pipeline.json"
SAVED_STUDY = re.compile(r"study(-\d+)?\.yaml")
EXPORT = re.compile(r"pipeline\.json|vectors\.txt|model[^/]*")
_OUTPUT = re.compile(rf"(|.*?/)({REPORT.pattern}|{SAVED_STUDY.pattern}|{EXPORT.pattern})")
_OPENING = re.compile(rb'\{\s*"format": \d+,\s*"stembench": "')  # of RESULTS and DESCRIPTION

KEY, ATTEMPT = "[0-9a-f]{20}", "[0-9a-f]{12}"
_STORED = re.compile(
    rf"(^|/)(tasks/{KEY}/((manifest|failure|{ATTEMPT})\.json|{ATTEMPT}/[^/]+)"
    rf"|(plans|digests)/{KEY}\.json)$"
)
_COPY = re.compile(rf"(?:^|/)(?:frames/({KEY})/DataFrame\.jsonl$|uploads/({KEY})/)")
_CLUSTER_RECORD = re.compile(r"(^|/)(runs/[^/]+|reports/[^/]+/complete)\.json$")
_RUN_OPENING = re.compile(rb'\{\s*"format": \d+,\s*"plan": "' + KEY.encode())

# Gives a file's first bytes, or all of them for -1. It raises BadInput if there is no such file.
Reader = Callable[[str, int], bytes]


def without_own(locations: Iterable[str], named: str, read: Reader) -> list[str]:
    """The files that the folder or glob `named` found, less those that stembench wrote."""

    def content(location: str, size: int = -1) -> bytes:
        with suppress(BadInput):
            return read(location, size)
        return b""

    def opens_with(opening: re.Pattern[bytes], location: str) -> bool:
        return bool(opening.match(content(location, 100)))

    @cache
    def written_in(folder: str) -> set[str]:
        names = (Receipt.unseal(content(folder + RECEIPT)) or Receipt()).names
        # An earlier release's output, or a copy without hidden files, has no receipt.
        if opens_with(_OPENING, folder + DESCRIPTION):
            with suppress(ValueError, KeyError, TypeError):
                names |= {DESCRIPTION, *json.loads(content(folder + DESCRIPTION))["files"]}
        return names

    @cache
    def has_report(folder: str) -> bool:
        return opens_with(_OPENING, folder + RESULTS)

    def is_own(location: str) -> bool:
        if copy := _COPY.search(location):  # of an input, which a study reads by its folder's name
            return (copy[1] or copy[2]) not in named
        if _CLUSTER_RECORD.search(location):
            return opens_with(_RUN_OPENING, location) or opens_with(_OPENING, location)
        if _STORED.search(location) or location.endswith(f"/{RECEIPT}"):
            return True
        if not (output := _OUTPUT.fullmatch(location)):
            return False
        folder, name = output[1], output[2]
        return name in written_in(folder) or (not EXPORT.fullmatch(name) and has_report(folder))

    return [location for location in locations if not is_own(location)]
