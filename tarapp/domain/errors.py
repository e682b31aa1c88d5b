"""Failures that a user can understand and act on."""


class TarappError(Exception):
    """Its message names the cause, and is shown as it stands, with no traceback."""


class PassphraseError(TarappError):
    """The matter needs a passphrase, or another one."""
