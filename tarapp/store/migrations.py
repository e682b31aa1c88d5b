"""Brings a matter saved in an older format up to this one."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from tarapp.store import file

# The step from each released format to the next.
STEPS: dict[int, Callable[[Database], object]] = {}


def migrate(db: Database, path: Path, key: str | None) -> None:
    """Keep a full copy with the matter's backups, then take every step or none."""
    version = file.format_of(db, path)
    if version == file.FORMAT:
        return
    kept = file.backups_folder(path) / f"format {version}.tarproj"
    kept.parent.mkdir(exist_ok=True)
    with file.replacing(kept) as unfinished, closing(file.connect(unfinished, key, "mode=rwc")) as copy:
        db.conn.backup(copy.conn)
    with db.atomic():
        for step in range(version, file.FORMAT):
            STEPS[step](db)
        db.execute(f"PRAGMA user_version = {file.FORMAT}")
