"""Reads documents' metadata."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

import numpy as np
import orjson

from tarapp.domain.arrays import Numbers
from tarapp.domain.catalogue import KINDS, NO_DATE, PROBLEMS, Catalogue
from tarapp.domain.documents import Document
from tarapp.domain.errors import TarappError
from tarapp.domain.items import Header, Kind, Problem
from tarapp.store.caches import load_cache, save_cache
from tarapp.store.connection import Store
from tarapp.store.contents import as_json, numbers_in

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DOCUMENTS = """
SELECT json_group_array(json_array(
    number, d.key, source_id, source_path, d.parent, family, kind, file_name,
    json_array(subject, sender, recipients, cc, bcc, date, utc_offset, message_id, answers),
    json((SELECT json_group_array(DISTINCT custodian) FROM items WHERE document = number AND custodian != '')),
    problem, detail, json(hidden), size, original, json(fields)
) ORDER BY wanted.key) FROM json_each(?) wanted JOIN documents d ON number = wanted.value
"""
_SORTS = {"title": "iif(subject = '', file_name, subject)", "sender": "sender"}


def load_documents(store: Store, numbers: Iterable[int]) -> list[Document]:
    return [_document(*row) for row in store.json(_DOCUMENTS, [as_json(numbers)])]


def _document(*row: Any) -> Document:
    number, key, source_id, source_path, parent, family, kind, file_name, header, custodians, *rest = row
    problem, detail, hidden, size, original, more = rest
    subject, sender, to, cc, bcc, seconds, offset, message_id, references = header
    zone = timezone(timedelta(seconds=offset or 0))
    date = None if seconds is None else (_EPOCH + timedelta(seconds=seconds)).astimezone(zone)
    return Document(
        number, key, source_id, source_path, parent, family, Kind(kind), file_name,
        Header(subject, sender, to, cc, bcc, date, message_id, references), tuple(custodians),
        Problem(problem) if problem else None, detail, tuple(hidden), size, original, more,
    )  # fmt: skip


def load_catalogue(store: Store) -> Catalogue:
    if saved := load_cache(store, "catalogue"):
        return Catalogue(**saved)
    if store.read_only:
        return _read_catalogue(store)
    changes = _changes(store)
    catalogue = _read_catalogue(store)
    with suppress(TarappError), store.write():  # a full disk must not stop the matter from opening
        if changes == _changes(store):
            save_cache(store, "catalogue", {field.name: getattr(catalogue, field.name) for field in fields(catalogue)})
    return catalogue


def _changes(store: Store) -> int:
    with store.exclusive() as db:
        return db.conn.total_changes


def _code(column: str, values: Sequence[str | None]) -> str:
    return f"CASE {column} {' '.join(f'WHEN {str(value)!r} THEN {at}' for at, value in enumerate(values))} ELSE 0 END"


def _read_catalogue(store: Store) -> Catalogue:
    columns = {
        "present": ("NOT stub", bool, False),
        "families": ("family", np.int64, 0),
        "dates": (f"coalesce(date, {NO_DATE})", np.int64, NO_DATE),
        "kinds": (_code("kind", KINDS), np.int8, 0),
        "problems": (_code("problem", PROBLEMS), np.int8, 0),
        "has_text": ("has_text", bool, False),
    }
    selected = ", ".join(f"json_group_array({sql})" for sql, _, _ in columns.values())
    [(keys, listed, *values)] = store.rows(
        f"SELECT group_concat(key, ''), json_group_array(number), {selected} FROM documents"
    )
    numbers = np.array(orjson.loads(listed), np.int64)
    size = numbers.max(initial=0) + 1
    arrays: dict[str, Any] = {"keys": np.zeros(size, np.uint64)}
    arrays["keys"][numbers] = np.frombuffer(bytes.fromhex(keys or ""), ">u8")
    for (name, (_, dtype, fill)), column in zip(columns.items(), values, strict=True):
        arrays[name] = np.full(size, fill, dtype)
        arrays[name][numbers] = orjson.loads(column)
    return Catalogue(key_order=arrays["keys"].argsort(), **arrays)


def sorted_by(store: Store, column: str) -> Numbers:
    """Every document, in the order of its title or sender."""
    # SQLite keeps a subquery's order for group_concat, and sorts it in half the time.
    sql = f"SELECT group_concat(number) FROM (SELECT number FROM documents ORDER BY lower({_SORTS[column]}), number)"
    return numbers_in(store.rows(sql)[0][0])


def with_source_ids(store: Store, ids: Sequence[str]) -> list[tuple[str, int]]:
    """The documents that these source ids name, a duplicate's id naming the document that was kept."""
    sql = """SELECT DISTINCT source_id, document FROM items
             WHERE document IS NOT NULL AND source_id IN (SELECT value FROM json_each(?))"""
    return store.rows(sql, [orjson.dumps(ids).decode()])


def originals_of(store: Store) -> list[tuple[int, str]]:
    return store.rows("SELECT number, original FROM documents WHERE original IS NOT NULL AND NOT stub")


def file_faults(store: Store) -> list[str]:
    return [fault for (fault,) in store.rows("PRAGMA quick_check(20)") if fault != "ok"]
