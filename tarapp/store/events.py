"""The ledger's rows."""

from collections.abc import Iterable

from tarapp.domain.events import Event
from tarapp.store.connection import Store

_COLUMNS = "copy, sequence, reviewer, time, kind, previous, supersedes, digest, hash, salt, body"


def load_events(store: Store) -> list[Event]:
    return [Event.from_row(row) for row in store.rows(f"SELECT {_COLUMNS} FROM events ORDER BY arrival")]


def save_events(store: Store, events: Iterable[Event]) -> None:
    with store.write(urgent=True) as db:
        db.conn.executemany(f"INSERT INTO events ({_COLUMNS}) VALUES ({','.join('?' * 11)})", map(Event.as_row, events))
