"""The faults that end in a message and an exit status, with no traceback."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches


class StembenchError(Exception):
    status = 1


class BadInput(StembenchError):
    """The user must change something. The message names the file, the place and the cure."""

    status = 2


class Missing(StembenchError):
    """A needed task, device or library is not there."""

    status = 3


class NotStored(Missing):
    """A task's results are absent or damaged. Running that task again mends it."""


class StorageError(StembenchError):
    """A disk is full or a store is out of reach, so no other task can succeed either."""


class Outage(StorageError):
    """A store or a cluster does not answer, which may pass."""


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is unknown, and suggest the nearest right one."""
    choices = list(known)
    if nearest := get_close_matches(str(name).lower(), choices, n=1):
        return f"unknown {kind} {name!r}. Did you mean {nearest[0]!r}?"
    return f"unknown {kind} {name!r}. Choose from: {', '.join(choices)}."


def not_installed(error: ModuleNotFoundError) -> Missing:
    return Missing(
        f"a library is missing: {error}. Install it or, "
        "for a command that a job's image cannot run, use a full install of stembench."
    )


def disk_full(place: object) -> StorageError:
    return StorageError(
        f"no space is left on the disk of {place}. Free some and run again; finished work is kept."
    )


def storage_error(error: OSError, place: object) -> StorageError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full(place)
    return StorageError(f"cannot use {place}: {error.strerror or error}.")
