"""The search index."""

from collections.abc import Iterable, Sequence

from tarapp.domain.items import Header
from tarapp.store.connection import Store
from tarapp.text.words import words


def index_entry(header: Header, file_name: str, body_words: Sequence[str]) -> tuple[str, ...]:
    """A document's columns, ready for `save_index`. It needs no store, so a worker can make it."""
    fields = header.subject, header.sender, header.to, header.cc, header.bcc, file_name
    return " ".join(body_words), *(" ".join(words(field)) for field in fields)


def save_index(store: Store, entries: Iterable[tuple[int, tuple[str, ...]]]) -> None:
    """Add or replace documents' entries."""
    sql = "INSERT OR REPLACE INTO words (rowid, body, subject, sender, recipients, cc, bcc, file_name) VALUES (?,?,?,?,?,?,?,?)"
    with store.write() as db:
        db.conn.executemany(sql, ((number, *entry) for number, entry in entries))
