"""Moves documents into a work packet, and from one into a reviewer's copy."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
from sqlite_utils import Database

from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event
from tarapp.store.caches import save_cache
from tarapp.store.connection import Store
from tarapp.store.contents import as_json
from tarapp.store.kept_pages import load_kept_rows, save_kept_rows

_CHOSEN = "(SELECT value FROM json_each(?1))"
# Everything that leaves in a packet, and nothing else. Each table follows those that it refers to.
_PACKED = {
    "documents": f"number IN {_CHOSEN}",
    "items": f"document IN {_CHOSEN}",
    "texts": f"number IN {_CHOSEN}",
    "originals": f"""hash IN (SELECT original FROM documents WHERE number IN {_CHOSEN}
                             UNION SELECT images FROM documents WHERE number IN {_CHOSEN})""",
    "features": f"number IN {_CHOSEN}",
    "ocr_pages": f"number IN {_CHOSEN}",
    "kept_pages": f"number IN {_CHOSEN}",
}
_STUBS = f"SELECT number FROM documents WHERE stub AND number IN {_CHOSEN}"
_UNIQUE = {
    "items": "document, id",
    "originals": "hash, chunk",
    "ocr_pages": "number, page",
    "kept_pages": "number, digest, page",
}


def prepare_packet(packet: Database, store: Store) -> None:
    for table in _PACKED:
        columns = [name for (name,) in store.rows("SELECT name FROM pragma_table_info(?)", [table])]
        packet.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
        packet.execute(f"CREATE UNIQUE INDEX {table}_found ON {table} ({_UNIQUE.get(table, 'number')})")
    packet.execute("CREATE TABLE examples (number INTEGER PRIMARY KEY, key, version, data)")
    packet.execute("CREATE TABLE definition (data)")


def pack_documents(packet: Database, store: Store, numbers: list[int], without_original: set[int]) -> None:
    with store.read() as db:
        for table, where in _PACKED.items():
            chosen = as_json(set(numbers) - without_original if table == "originals" else numbers)
            _insert(packet, "INSERT OR IGNORE", table, db.execute(f"SELECT * FROM {table} WHERE {where}", [chosen]))
    bare = as_json(without_original.intersection(numbers))
    packet.execute(f"UPDATE documents SET original = NULL, images = NULL WHERE number IN {_CHOSEN}", [bare])


def items_of(store: Store, numbers: Iterable[int]) -> list[tuple[int, str, str, str]]:
    """Everywhere that these documents were found."""
    sql = f"SELECT document, custodian, source_id, source_path FROM items WHERE document IN {_CHOSEN} ORDER BY id"
    return store.rows(sql, [as_json(numbers)])


def examples_of(store: Store, numbers: Iterable[int]) -> list[tuple[int, str, int | None, bytes | None]]:
    """Each document's number, key, and features with their version."""
    sql = (
        f"SELECT number, key, version, data FROM documents LEFT JOIN features USING (number) WHERE number IN {_CHOSEN}"
    )
    return store.rows(sql, [as_json(numbers)])


def pack_examples(packet: Database, examples: Iterable[tuple[Any, ...]]) -> None:
    packet.conn.executemany("INSERT INTO examples VALUES (?, ?, ?, ?)", examples)


def pack_definition(packet: Database, arrays: Mapping[str, Any]) -> None:
    np.savez_compressed(data := io.BytesIO(), allow_pickle=False, **arrays)
    packet.execute("INSERT INTO definition VALUES (?)", [data.getvalue()])


def packed_keys(packet: Database) -> dict[int, str]:
    return dict(packet.execute("SELECT number, key FROM documents ORDER BY number").fetchall())


def unpack_documents(packet: Database, store: Store, numbers: Iterable[int]) -> None:
    chosen = as_json(numbers)
    with store.write() as db:
        db.execute("PRAGMA defer_foreign_keys = ON")
        for table, where in _PACKED.items():
            _insert(db, "REPLACE", table, packet.execute(f"SELECT * FROM {table} WHERE {where}", [chosen]))


def unpack_examples(packet: Database, store: Store) -> Iterator[None]:
    """Add a stub for each coded document that this copy does not hold, pausing after each batch."""
    rows = packet.execute("SELECT number, key, version, data FROM examples")
    while batch := list(islice(rows, 1000)):
        with store.write() as db:
            db.conn.executemany(
                "INSERT OR IGNORE INTO documents (number, key, stub, family, kind) VALUES (?1, ?2, 1, ?1, 'other')",
                (row[:2] for row in batch),
            )
            stubs = {number for (number,) in db.execute(_STUBS, [as_json(row[0] for row in batch)])}
            db.execute(f"DELETE FROM features WHERE number IN {_CHOSEN}", [as_json(stubs)])
            featured = ((number, version, data) for number, _, version, data in batch if data and number in stubs)
            db.conn.executemany("INSERT INTO features (number, version, data) VALUES (?, ?, ?)", featured)
        yield


def unpack_definition(packet: Database, store: Store) -> None:
    [(data,)] = packet.execute("SELECT data FROM definition")
    save_cache(store, "definition", np.load(io.BytesIO(data)))


def with_content(store: Store, numbers: Iterable[int]) -> list[int]:
    """Those of these documents of which this copy holds more than the key."""
    sql = f"""SELECT number FROM documents LEFT JOIN features USING (number)
              WHERE number IN {_CHOSEN} AND (NOT stub OR version IS NOT NULL)"""
    return [number for (number,) in store.rows(sql, [as_json(numbers)])]


def pack_kept_pages(parcel: Database, store: Store, numbers: Iterable[int]) -> None:
    """The page images that a reviewer's redactions were drawn on. The lead's laptop might lay them out otherwise."""
    parcel.execute("CREATE TABLE kept_pages (number, digest, page, pages, width, height, words, image)")
    for number in numbers:
        parcel.conn.executemany("INSERT INTO kept_pages VALUES (?,?,?,?,?,?,?,?)", load_kept_rows(store, [number]))


def unpack_kept_pages(parcel: Database, store: Store, wanted: Callable[[int, str], bool]) -> None:
    for number, digest in parcel.execute("SELECT DISTINCT number, digest FROM kept_pages").fetchall():
        if wanted(number, digest):
            save_kept_rows(
                store, parcel.execute("SELECT * FROM kept_pages WHERE number = ? AND digest = ?", [number, digest])
            )


def fill_payloads(store: Store, events: Iterable[Event]) -> None:
    """Complete events that an earlier packet brought without their payloads."""
    with store.write() as db:
        db.conn.executemany(
            "UPDATE events SET salt = ?, body = ? WHERE copy = ? AND sequence = ? AND hash = ?",
            ((event.salt, event.body, event.copy, event.sequence, event.hash) for event in events),
        )


def _insert(target: Database, verb: str, table: str, rows: Any) -> None:
    columns = [column[0] for column in rows.description]
    if not set(columns) <= set(target[table].columns_dict):
        raise TarappError("This packet was written by another version of tarapp. Use the same one on every laptop.")
    target.conn.executemany(
        f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", rows
    )
