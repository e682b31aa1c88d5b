"""Files that carry part of a matter: work packets, returned work and backups.

A parcel is a small SQLite file, encrypted as a matter is, followed by its SHA-256 and a mark. It is never changed once
written, so damage to any byte shows, and is never mistaken for a wrong passphrase.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, Self

import orjson
import zstandard
from sqlite_utils import Database

from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event, Payload
from tarapp.store import file

_EVENTS_IN_BLOCK = 1000  # few enough that packing one never holds up the window
_DIGEST_BYTES = 32


@contextmanager
def writing(path: Path, key: str | None, label: Payload, events: Sequence[Event]) -> Iterator[Database]:
    """A new parcel, open for more tables. It takes its name only when it is whole and on the disk."""
    with file.replacing(path) as unfinished:
        with closing(file.connect(unfinished, key, "mode=rwc")) as db:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
            db.execute("CREATE TABLE parcel (block INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT")
            with db.atomic():
                db.conn.executemany("INSERT INTO parcel VALUES (?, ?)", enumerate(_blocks(label, events)))
                yield db
        with unfinished.open("r+b") as written:
            written.write(file_digest(written, "sha256").digest() + file.PARCEL_MARK)


def _blocks(label: Payload, events: Sequence[Event]) -> Iterator[bytes]:
    yield zstandard.compress(orjson.dumps({**label, "format": file.FORMAT}))
    for start in range(0, len(events), _EVENTS_IN_BLOCK):
        yield zstandard.compress(orjson.dumps([event.as_row() for event in events[start : start + _EVENTS_IN_BLOCK]]))


class Parcel:
    """One that has been found whole. It is opened with the matching one of `keys`, or else with `passphrase`."""

    def __init__(self, path: Path, keys: Iterable[str] = (), passphrase: str | None = None):
        self.path = path.resolve()
        _check_seal(path)
        self.key = file.unlock(self.path, passphrase, keys)
        with file.explained(path):
            self.db = file.connect(self.path, self.key, "immutable=1")
        self.label: Payload = next(self._read("block = 0"))
        if self.label["format"] > file.FORMAT:
            self.db.close()
            raise TarappError(f"{path.name} was saved by a newer tarapp. Update tarapp to open it.")

    def events(self) -> list[Event]:
        return [Event.from_row(row) for block in self._read("block > 0") for row in block]

    def _read(self, where: str) -> Iterator[Any]:
        with file.explained(self.path):
            for (data,) in self.db.execute(f"SELECT data FROM parcel WHERE {where} ORDER BY block"):
                yield orjson.loads(zstandard.decompress(data))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()


def _check_seal(path: Path) -> None:
    if not path.is_file():
        raise TarappError(f"There is no file {path}.")
    left, digest = path.stat().st_size - _DIGEST_BYTES - len(file.PARCEL_MARK), sha256()
    sealed = file.is_parcel(path)
    with path.open("rb") as source:
        while sealed and left > 0 and (chunk := source.read(min(left, 1 << 20))):
            digest.update(chunk)
            left -= len(chunk)
        if not sealed or source.read(_DIGEST_BYTES) != digest.digest():
            raise TarappError(
                f"{path.name} is damaged or incomplete, or is not a packet, returned work or a backup. "
                "Nothing was taken from it. Copy it again from where it was made."
            )
