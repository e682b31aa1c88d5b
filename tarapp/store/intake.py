"""Writes what an import found. Everything slow was done beforehand, by a worker."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

import orjson
from sqlite_utils import Database

from tarapp.domain.items import Disposition, Extraction
from tarapp.store.connection import Store
from tarapp.store.contents import as_json
from tarapp.store.features import save_features
from tarapp.store.index import save_index
from tarapp.store.ocr import forget_pages
from tarapp.store.purging import FOR_GOOD, UNTIL_IMPORTED

_COLUMNS = (
    *("problem", "kind", "has_text", "date", "utc_offset", "file_name", "subject", "sender", "recipients", "cc", "bcc"),
    *("message_id", "answers", "detail", "hidden", "fields", "scanned_pages"),
)
_PLACE = ("number", "key", "parent", "family", "source_id", "source_path", "size", "original", "images")
_NAMES, _VALUES = ", ".join(_PLACE + _COLUMNS), ", ".join("?" * len(_PLACE + _COLUMNS))
_FILL_STUB = f"UPDATE documents SET stub = 0, ({_NAMES}) = ({_VALUES}) WHERE number = ?1"
_ADD_ITEMS = "INSERT INTO items (disposition, document, inside, source, detail, custodian, source_id, source_path)"
_ADD_CHUNKS = "INSERT OR IGNORE INTO originals"
_ADD_MARKS = "INSERT OR IGNORE INTO seen SELECT value, ?, ? FROM json_each(?)"
_CHUNKS_AT_ONCE, _ROWS_AT_ONCE = 4, 50
_JOURNAL_PAGES = 8000


class Body(NamedTuple):
    """What is kept of a document's content."""

    columns: tuple[Any, ...]
    text: bytes
    words: tuple[str, ...]
    features: bytes


class Draft(NamedTuple):
    """A member of a family."""

    key: str
    parent: str
    trail: str
    disposition: str
    detail: str
    body: Body | None = None
    size: int = 0
    original: tuple[str, list[bytes]] | None = None
    images: tuple[str, list[bytes]] | None = None

    @property
    def problem(self) -> str | None:
        return self.body.columns[0] if self.body else None


class Arrival(NamedTuple):
    """A family, or a lone container or excluded file, and where it was found."""

    source_id: str
    source_path: str
    custodians: Sequence[str]
    identity: int  # of its place and content
    stamp: int
    drafts: Sequence[Draft]


def document_columns(content: Extraction, file_name: str) -> tuple[Any, ...]:
    header, date = content.header, content.header.date
    offset = date and date.utcoffset()
    texts = file_name, header.subject, header.sender, header.to, header.cc, header.bcc, header.message_id
    return (
        *(content.problem and content.problem.value, content.kind.value),
        bool(content.text.strip() or (header.subject and not content.problem)),
        *(date and int(date.timestamp()), int(offset.total_seconds()) if offset else 0),
        *map(_storable, (*texts, header.references, content.detail)),
        orjson.dumps(content.hidden).decode(),
        orjson.dumps({_storable(name): _storable(value) for name, value in content.fields.items()}).decode(),
        as_json(content.scanned_pages),
    )


def _storable(text: str) -> str:
    return (text if text.isascii() else text.encode(errors="replace").decode()).replace("\0", "")


def load_seen(store: Store, custodian: str | None) -> set[int]:
    """The marks of all that was taken in. The same file given under another custodian is new: a duplicate."""
    return set(
        store.json("SELECT json_group_array(mark) FROM seen WHERE custodian = coalesce(?, custodian)", [custodian])
    )


@contextmanager
def in_bulk(store: Store) -> Iterator[None]:
    """Let the journal grow between checkpoints, since each batch changes the same pages of the indexes."""
    with store.exclusive() as db:
        [(usual,)] = db.execute("PRAGMA wal_autocheckpoint").fetchall()
        db.execute(f"PRAGMA wal_autocheckpoint = {_JOURNAL_PAGES}").fetchall()
    with store.write() as db:  # a whole batch then makes one segment of the search index, and few are merged
        db.execute("INSERT INTO words (words, rank) VALUES ('hashsize', ?)", [32 << 20])
    try:
        yield
    finally:
        with store.exclusive() as db:
            db.execute(f"PRAGMA wal_autocheckpoint = {usual:d}").fetchall()


def save_arrivals(
    store: Store, source: int | None, custodian: str | None, arrivals: Sequence[Arrival], version: int
) -> Counter[str]:
    """Number and save these in order, all or none. Gives the count of each disposition, and of "problems"."""
    keys = [key for arrival in arrivals for draft in arrival.drafts for key in (draft.key, draft.parent) if key]
    batch = _Batch(store, source, keys)
    for arrival in arrivals:
        batch.add(arrival, arrival.drafts)
    marks = [mark for arrival in arrivals for mark in (arrival.identity, arrival.stamp) if mark]
    batch.save_large_originals()
    with store.write() as db:
        batch.save(version)
        db.execute(_ADD_MARKS, [custodian or "", source, as_json(marks)])
    return batch.counts


def save_revision(
    store: Store, number: int, drafts: Sequence[Draft], custodians: Sequence[str], version: int
) -> Counter[str]:
    """Give a document the content of the first draft, and those of the others that it lacks. No key changes."""
    first, *others = drafts
    assert first.body
    sql = "SELECT source, source_id, source_path FROM items WHERE document = ? ORDER BY id LIMIT 1"
    [(source, source_id, source_path)] = store.rows(sql, [number])
    batch = _Batch(store, source, [draft.key for draft in drafts])
    listed = (
        {path for (path,) in store.rows("SELECT source_path FROM items WHERE inside = ?", [number])}
        if others
        else set()
    )
    new = [draft for draft in others if draft.key not in batch.known and source_path + draft.trail not in listed]
    holders = custodians or [
        name for (name,) in store.rows("SELECT DISTINCT custodian FROM items WHERE document = ?", [number])
    ]
    batch.add(Arrival(source_id, source_path, holders, 0, 0, ()), new)
    batch.keep(number, first)
    batch.save_large_originals()
    with store.write() as db:
        batch.save(version)
        db.execute(
            f"UPDATE documents SET ({', '.join(_COLUMNS)}) = ({', '.join('?' * len(_COLUMNS))}) WHERE number = ?",
            [*first.body.columns, number],
        )
        if first.original:
            db.execute(
                "UPDATE documents SET original = ?, size = ? WHERE number = ?", [first.original[0], first.size, number]
            )
            forget_pages(store, [number])
        if first.images:
            db.execute("UPDATE documents SET images = ? WHERE number = ?", [first.images[0], number])
        if custodians:
            db.execute("DELETE FROM items WHERE document = ? AND disposition = ''", [number])
            db.execute(
                "UPDATE items SET custodian = ? WHERE document = ? AND disposition = 'document'",
                [custodians[0], number],
            )
            further = [("", number, None, source, "", name, source_id, source_path) for name in custodians[1:]]
            _insert(db, _ADD_ITEMS, further)
    return batch.counts


def _insert(db: Database, into: str, rows: Sequence[tuple[Any, ...]]) -> None:
    """Many rows to a statement: each statement keeps its own journal, and gives up the interpreter."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        values = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        db.execute(f"{into} VALUES {values}", list(chain.from_iterable(some)))


class _Batch:
    def __init__(self, store: Store, source: int | None, keys: Sequence[str]):
        self._store, self._source = store, source
        sql = """SELECT json_group_array(json_array(documents.key, number, family, stub)) FROM documents
                 WHERE documents.key IN (SELECT value FROM json_each(?))"""
        found = store.json(sql, [orjson.dumps(keys).decode()])
        self.known = {key: (number, family) for key, number, family, stub in found if stub != UNTIL_IMPORTED}
        self._purged = {key for key, _, _, stub in found if stub == FOR_GOOD}
        self._vacant = {key: number for key, number, _, stub in found if stub == UNTIL_IMPORTED}
        self._last: int = store.rows("SELECT coalesce(max(number), 0) FROM documents")[0][0]
        self.counts: Counter[str] = Counter()
        self._documents: list[tuple[Any, ...]] = []
        self._items: list[tuple[Any, ...]] = []
        self._bodies: list[tuple[int, Body]] = []
        self._originals: dict[str, list[bytes]] = {}

    def add(self, arrival: Arrival, drafts: Sequence[Draft]) -> None:
        twin = self.known.get(drafts[0].key) if drafts and drafts[0].body else None
        for draft in self._without_purged(drafts) if self._purged else drafts:
            place = arrival.source_id + draft.trail, arrival.source_path + draft.trail
            parent, family = self.known.get(draft.parent, (None, None))
            disposition, number = draft.disposition, None
            detail = draft.detail
            if draft.key in self._purged or (twin and draft.key not in self.known and draft.parent in self._purged):
                disposition, detail, place = Disposition.EXCLUDED.value, "Purged earlier.", ("", "")
            elif draft.body and twin:
                disposition, number = Disposition.DUPLICATE.value, self.known.get(draft.key, twin)[0]
            elif draft.body:
                number = self._vacant.get(draft.key, self._last + 1)
                self._last = max(self._last, number)
                self.known[draft.key] = number, family or number
                files = (draft.size, draft.original and draft.original[0], draft.images and draft.images[0])
                self._documents.append(
                    (number, draft.key, parent, family or number, *place, *files, *draft.body.columns)
                )
                self.keep(number, draft)
                self.counts["problems"] += draft.problem is not None
            self.counts[disposition] += 1
            inside = None if number else parent
            for custodian in arrival.custodians if number else arrival.custodians[:1]:
                self._items.append((disposition, number, inside, self._source, detail, custodian, *place))
                disposition = ""

    def _without_purged(self, drafts: Sequence[Draft]) -> list[Draft]:
        """The original of whatever holds a purged attachment would bring it back, embedded."""
        holders: set[str] = set()
        for draft in reversed(drafts):  # children before their parents
            if draft.key in self._purged or draft.key in holders:
                holders.add(draft.parent)
        return [draft._replace(original=None) if draft.key in holders else draft for draft in drafts]

    def keep(self, number: int, draft: Draft) -> None:
        assert draft.body
        self._bodies.append((number, draft.body))
        self._originals.update(file for file in (draft.original, draft.images) if file)

    def save_large_originals(self) -> None:
        """Ahead of the rest, and a little at a time, so that no call waits behind one."""
        for digest in [digest for digest, chunks in self._originals.items() if len(chunks) > _CHUNKS_AT_ONCE]:
            rows = [(digest, at, chunk) for at, chunk in enumerate(self._originals.pop(digest))]
            for start in range(0, len(rows), _CHUNKS_AT_ONCE):
                with self._store.write() as db:
                    _insert(db, _ADD_CHUNKS, rows[start : start + _CHUNKS_AT_ONCE])

    def save(self, version: int) -> None:
        chunks = [(digest, at, chunk) for digest, all_ in self._originals.items() for at, chunk in enumerate(all_)]
        with self._store.write() as db:
            _insert(db, _ADD_CHUNKS, chunks)
            _insert(
                db, f"INSERT INTO documents ({_NAMES})", [row for row in self._documents if row[1] not in self._vacant]
            )
            db.conn.executemany(_FILL_STUB, (row for row in self._documents if row[1] in self._vacant))
            _insert(db, _ADD_ITEMS, self._items)
            if self._bodies:
                _insert(db, "INSERT OR REPLACE INTO texts", [(number, body.text) for number, body in self._bodies])
                save_features(self._store, version, ((number, body.features) for number, body in self._bodies))
                save_index(self._store, ((number, body.words) for number, body in self._bodies))
