"""Failures that a user can understand and act on."""

import errno


class TarappError(Exception):
    """Its message names the cause, and is shown as it stands, with no traceback."""


class PassphraseError(TarappError):
    """The matter needs a passphrase, or another one."""


def explain(error: BaseException) -> str | None:
    """What to tell the user, or None for a fault of the program's own."""
    if isinstance(error, TarappError):
        return str(error)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "The disk is full. Earlier work is safe. Free some space, then try again."
    if isinstance(error, OSError) and error.strerror:
        return (
            f"{error.strerror}: {str(error.filename).removesuffix('.unfinished')}" if error.filename else error.strerror
        )
    if isinstance(error, MemoryError):
        return "This computer has run out of memory. Earlier work is safe. Close other programs, then try again."
    return None
