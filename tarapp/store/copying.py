"""Whole copies of a matter file: as it is, or under another key."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from threading import Event

from sqlite_utils import Database

from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.store import file
from tarapp.store.connection import Store

_MEGABYTE = 1 << 20


def copy_matter(store: Store, path: Path) -> Job[None]:
    """A copy of one moment, through SQLite's backup API, while work goes on."""
    cancelled = Event()

    def check(*_: int) -> None:
        if cancelled.is_set():
            raise TarappError("Cancelled.")

    with file.replacing(path) as unfinished, closing(file.connect(unfinished, store.key, "mode=rwc")) as copy:
        with store.snapshot() as db:
            yield from _watched(
                lambda: db.conn.backup(copy.conn, pages=256, progress=check),
                cancelled.set,
                "Copying",
                store,
                unfinished,
            )
        # Without a home it starts its own chain, even if it is later put in the original's place.
        copy.executescript("PRAGMA journal_mode = DELETE; DELETE FROM settings WHERE name = 'home';")


def change_key(store: Store, key: str) -> Job[None]:
    """Rewrite the file under `key` and disconnect. Until the last step, a rename, the old file is untouched."""
    with file.replacing(store.path) as unfinished:
        with closing(file.connect(unfinished, key, "mode=rwc")) as db:
            yield from _watched(lambda: _export(db, store), db.conn.interrupt, "Encrypting", store, unfinished)
        store.disconnect()


def _export(target: Database, store: Store) -> None:
    with store.exclusive() as db:
        if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
            raise TarappError(f"{store.path.name} is being read by another program. Close that, then try again.")
    target.executescript(
        f"PRAGMA journal_mode = OFF; PRAGMA foreign_keys = OFF; PRAGMA cipher_default_page_size = {file.PAGE_BYTES};"
    )
    target.execute("ATTACH ? AS old KEY ?", [f"{store.path.as_uri()}?immutable=1", store.key or ""])
    target.execute("SELECT sqlcipher_export('main', 'old')").fetchall()
    target.executescript(f"PRAGMA application_id = {file.APPLICATION_ID}; PRAGMA user_version = {file.FORMAT};")


def _watched(work: Callable[[], object], stop: Callable[[], object], doing: str, store: Store, made: Path) -> Job[None]:
    """Report on one long call into SQLite, by the size of the file that it is writing."""
    total = store.path.stat().st_size // _MEGABYTE + 1
    with ThreadPoolExecutor(1, "copy") as pool:
        running = pool.submit(work)
        try:
            while not wait([running], timeout=0.1).done:
                yield Progress(f"{doing} (MB)", min(made.stat().st_size // _MEGABYTE, total), total)
        finally:
            stop()
        running.result()
