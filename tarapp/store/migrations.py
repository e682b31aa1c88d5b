"""Brings a matter saved in an older format up to this one."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from tarapp.store import file

# The step from each released format to the next.
STEPS: dict[int, Callable[[Database], object]] = {}


def migrate(db: Database, path: Path, key: str | None) -> None:
    """Keep a full copy beside the matter, then take every step or none."""
    version = file.format_of(db, path)
    if version == file.FORMAT:
        return
    with closing(file.connect(path.with_stem(f"{path.stem} (format {version})"), key, "mode=rwc")) as copy:
        db.conn.backup(copy.conn)
    with db.atomic():
        for step in range(version, file.FORMAT):
            STEPS[step](db)
        db.execute(f"PRAGMA user_version = {file.FORMAT}")
