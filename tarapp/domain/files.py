"""Writing a file so that a crash never leaves half of one under its name."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def whole_or_nothing(path: Path) -> Iterator[Path]:
    """A place to write, which takes the name `path` only when it is whole and on the disk."""
    unfinished = path.absolute().with_name(f"{path.name}.unfinished")
    try:
        yield unfinished
        _flush(unfinished, os.O_RDWR)
        unfinished.replace(path)
        with suppress(OSError):  # Windows, and some shares, cannot flush a folder
            _flush(path.parent, os.O_RDONLY)
    finally:
        unfinished.unlink(missing_ok=True)


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
