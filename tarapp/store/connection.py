"""An open matter file: one writer, and any number of readers."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout
from sqlite_utils import Database

from tarapp.domain.errors import TarappError
from tarapp.store import file
from tarapp.store.holding import hold
from tarapp.store.migrations import migrate
from tarapp.store.places import Place, place_of, signposted

_IDLE_SECONDS = 2
_CODING_SECONDS = 60
_NOT_A_MATTER = (
    "{name} is not a matter, but a work packet, returned work or a backup. "
    "Open it in the window, or with tarapp open-packet, merge or restore."
)


class Store:
    """Any thread may use it.

    On a computer's own disk it keeps a write-ahead log. Anywhere else that log could be parted from the file, or read
    by two computers, so each transaction is written into the file itself and all threads share one connection.
    """

    def __init__(
        self,
        path: Path,
        passphrase: str | None = None,
        create: bool = False,
        read_only: bool = False,
        key: str | None = None,  # in place of the passphrase, if it has been derived already
    ):
        self.path, self.read_only = path.resolve(), read_only
        self.place = place_of(self.path)
        self._one_connection = self.place is not Place.LOCAL and not read_only
        self._connections = ExitStack()
        self._readers: list[Database] = []
        self._reader_options = "mode=rw"
        self._turn = threading.RLock()
        self._writing_thread: int | None = None
        self._urgent: list[None] = []  # an entry for each call that waits; append and pop need no lock
        self._last_call = self._last_write = -float("inf")
        self._closed = threading.Event()
        with ExitStack() as opened, file.explained(self.path):
            if create:
                self._claim(opened)
                if self.path.exists():
                    raise TarappError(f"{self.path.name} already exists. Open it, or choose another name.")
                self.key = file.new_key(passphrase) if passphrase else key
                file.create(self.path, self.key)
            else:
                if self.path.is_file() and file.is_parcel(self.path):
                    raise TarappError(_NOT_A_MATTER.format(name=self.path.name))
                self.key = file.unlock(self.path, passphrase, [key] if key else [])
                if not read_only:
                    self._claim(opened)
            opened.callback(self.disconnect)
            self._connect(self._connections)
            self._opened = opened.pop_all()

    @property
    def someone_is_coding(self) -> bool:
        """Long jobs write in small batches while this holds, so that no call waits."""
        return time.monotonic() - self._last_call < _CODING_SECONDS

    def note_call(self) -> None:
        self._last_call = time.monotonic()

    @contextmanager
    def write(self, urgent: bool = False) -> Iterator[Database]:
        """One durable transaction, or part of the one under way. An urgent one goes ahead of those that wait."""
        # A savepoint would copy every page that the inner part changes.
        with self.exclusive(urgent) as db, nullcontext() if db.conn.in_transaction else db.atomic():
            yield db

    @contextmanager
    def exclusive(self, urgent: bool = False) -> Iterator[Database]:
        """The writing connection, outside any transaction."""
        if self.read_only:
            raise TarappError(f"{self.path.name} was opened for reading only.")
        outer = self._writing_thread == threading.get_ident()
        if urgent:
            self._urgent.append(None)
        while self._urgent and not urgent and not outer:
            time.sleep(0.001)
        with self._turn, file.explained(self.path):
            if urgent:
                self._urgent.pop()
            self._writing_thread = threading.get_ident()
            try:
                yield self._writer
            finally:
                self._last_write = time.monotonic()
                if not outer:
                    self._writing_thread = None

    @contextmanager
    def read(self) -> Iterator[Database]:
        """A connection that never waits for the writer. Inside `write` it is the writer's own."""
        if self._writing_thread == threading.get_ident():
            yield self._writer
            return
        if self._one_connection:
            with self._turn:  # start between transactions
                pass
            with file.explained(self.path):
                yield self._writer
            return
        with file.explained(self.path):
            try:
                db = self._readers.pop()
            except IndexError:
                db = file.connect(self.path, self.key, self._reader_options)
                db.execute("PRAGMA query_only = ON")
            try:
                yield db
            finally:
                self._readers.append(db)

    @contextmanager
    def snapshot(self) -> Iterator[Database]:
        """A connection to copy from. Writing through another one meanwhile does not make the copy start again."""
        with self.read() as db, nullcontext() if self._one_connection else db.atomic():
            db.execute("SELECT count(*) FROM settings").fetchall()
            yield db

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        with self._turn if self._one_connection else nullcontext(), self.read() as db:
            return db.execute(sql, parameters).fetchall()

    def json(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        """The one JSON value that `sql` selects. Beside a busy thread, this is far quicker than many rows."""
        return orjson.loads(self.rows(sql, parameters)[0][0])

    def disconnect(self) -> None:
        """Let go of the file, but still keep other writers out until `close`."""
        self._closed.set()
        self._connections.close()

    def close(self) -> None:
        self._opened.close()

    def _claim(self, opened: ExitStack) -> None:
        folder = self.path.parent
        if not folder.is_dir():
            raise TarappError(f"There is no folder {folder}.")
        if not self._writable():
            raise TarappError(
                f"{self.path.name} cannot be saved: it or its folder, {folder}, is read-only. "
                "Work in a folder that you can write to."
            )
        lock = Path(f"{self.path}-lock")
        try:
            opened.enter_context(FileLock(lock, timeout=0, thread_local=False))
        except Timeout:
            raise TarappError(f"{self.path.name} is open in another copy of tarapp. Close it there first.") from None

        @opened.callback
        def tidy() -> None:
            """While it is still held: filelock never grants a lock on a file that has been removed."""
            with suppress(OSError):  # Windows refuses, and there filelock removes it
                lock.unlink()

        if self.place in (Place.NETWORK, Place.SYNCED):
            opened.enter_context(signposted(self.path))

    def _writable(self) -> bool:
        return all(os.access(place, os.W_OK) for place in (self.path.parent, self.path) if place.exists())

    def _connect(self, opened: ExitStack) -> None:
        if self.read_only:
            opened.callback(self._close_readers)
            if not self._writable():
                self._reader_options = "mode=ro" if Path(f"{self.path}-wal").exists() else "immutable=1"
            with self.read() as db:
                if file.format_of(db, self.path) < file.FORMAT:
                    raise TarappError(f"{self.path.name} is in an older format. Open it once in the window.")
            return
        handles = opened.enter_context(ExitStack())
        self._writer = file.connect(self.path, self.key)
        opened.callback(self._writer.close)
        opened.callback(self._close_readers)
        migrate(self._writer, self.path, self.key)
        journal, care = ("DELETE", "EXTRA") if self._one_connection else ("WAL", "FULL")
        self._writer.executescript(
            f"PRAGMA journal_mode = {journal}; PRAGMA synchronous = {care}; PRAGMA cache_size = -65536;"
            f"PRAGMA fullfsync = {self._one_connection};"  # or macOS leaves writes in the drive's cache
        )
        file.add_missing_tables(self._writer)
        if self._one_connection:
            return
        hold(self.path, opened, handles)
        tidier = threading.Thread(target=self._checkpoint_when_idle, name="checkpoint", daemon=True)
        tidier.start()
        opened.callback(tidier.join)

    def _close_readers(self) -> None:
        while self._readers:
            self._readers.pop().close()

    def _checkpoint_when_idle(self) -> None:
        """So that a copy of the file alone, made without its journal, holds every call."""
        saved = self._last_write
        while not self._closed.wait(_IDLE_SECONDS):
            if saved < self._last_write < time.monotonic() - _IDLE_SECONDS:
                with suppress(TarappError), self.exclusive() as db:  # on a full disk the journal keeps the work
                    db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
                saved = self._last_write
