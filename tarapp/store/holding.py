"""Keeps an open matter marked as open, whatever else in this process looks at its files.

SQLite's locks vanish when the process closes any handle on the file, as a file dialog does to learn a file's type
(sqlite.org/howtocorrupt.html, 2.2). The next reader in another process would then reset and delete the live journal.
"""

import os
import struct
import sys
from contextlib import ExitStack
from pathlib import Path

# The first byte and length of the two locks that every open connection shares (sqlite.org/walformat.html).
_SHARED = {"": (0x40000002, 510), "-shm": (128, 1)}


def hold(path: Path, locks: ExitStack, handles: ExitStack) -> None:
    """Repeat those locks in a kind that belongs to one handle. Close `locks`, then the database, then `handles`."""
    if sys.platform == "linux":  # Windows's locks are of that kind already
        import fcntl

        for ending, span in _SHARED.items():
            handle = handles.enter_context(Path(f"{path}{ending}").open("rb"))  # noqa: SIM115
            take, give = (
                struct.pack("hhqqi4x", kind, os.SEEK_SET, *span, 0) for kind in (fcntl.F_RDLCK, fcntl.F_UNLCK)
            )
            fcntl.fcntl(handle, fcntl.F_OFD_SETLKW, take)
            locks.callback(fcntl.fcntl, handle, fcntl.F_OFD_SETLK, give)
