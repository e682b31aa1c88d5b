"""Opens a matter for a command that changes no work, but has something slow to keep for next time."""

from pathlib import Path

from tarapp.cli.common import opened
from tarapp.domain.errors import PassphraseError, TarappError
from tarapp.matter.matter import Matter


def opened_to_cache(path: Path) -> Matter:
    try:
        return opened(path, write=True)
    except PassphraseError:
        raise
    except TarappError:  # it is read-only, or open in the window
        return opened(path)
