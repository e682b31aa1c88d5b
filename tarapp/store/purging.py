"""Erases documents, and then every trace of them in the file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import orjson
from sqlite_utils import Database

from tarapp.domain.errors import TarappError
from tarapp.store.caches import drop_cache
from tarapp.store.connection import Store
from tarapp.store.contents import as_json
from tarapp.store.index import remove_from_index

FOR_GOOD, UNTIL_IMPORTED = 1, 2  # what `stub` then holds: whether a later import may bring the document back
_AMONG = "IN (SELECT value FROM json_each(?))"
_KEPT = ("number", "key", "stub", "parent", "family", "kind")


def erase(store: Store, numbers: Iterable[int], stub: int = FOR_GOOD) -> None:
    """Leave only each document's number, key and place in its family. Call `scrub` afterwards."""
    chosen = as_json(numbers := list(numbers))
    with store.write() as db:
        blanked = ", ".join(
            f"{name} = {default or 'NULL'}"
            for _, name, _, _, default, _ in db.execute("PRAGMA table_info(documents)").fetchall()
            if name not in _KEPT
        )
        db.execute(f"UPDATE documents SET stub = ?, kind = 'other', {blanked} WHERE number {_AMONG}", [stub, chosen])
        db.execute(
            f"""UPDATE items SET disposition = iif(disposition = '', '', 'excluded'), detail = 'Purged',
                document = NULL, inside = NULL, source_id = '', source_path = ''
                WHERE coalesce(document, inside) {_AMONG}""",
            [chosen],
        )
        for table in _tables_by_document(db):
            db.execute(f"DELETE FROM {table} WHERE number {_AMONG}", [chosen])
        _drop_unused_originals(db)
        remove_from_index(store, numbers)
        drop_cache(store)  # some hold vocabulary


def _tables_by_document(db: Database) -> list[str]:
    """Found by their `number` column, so that a table added later cannot be forgotten."""
    sql = """SELECT tables.name FROM pragma_table_list tables, pragma_table_info(tables.name) columns
             WHERE tables.type = 'table' AND columns.name = 'number' AND tables.name != 'documents'"""
    return [name for (name,) in db.execute(sql).fetchall()]


def _drop_unused_originals(db: Database) -> None:
    db.execute(
        """DELETE FROM originals WHERE hash NOT IN (SELECT original FROM documents WHERE original IS NOT NULL
                                                    UNION SELECT images FROM documents WHERE images IS NOT NULL)"""
    )


def drop_originals(store: Store, numbers: Iterable[int]) -> None:
    with store.write() as db:
        db.execute(f"UPDATE documents SET original = NULL WHERE number {_AMONG}", [as_json(numbers)])
        _drop_unused_originals(db)


def erase_source(store: Store, source: int) -> None:
    """Forget an import. A document that another import holds too takes that one's path."""
    with store.write() as db:
        for table in ("deficiencies", "received_bates"):
            db.execute(
                f"""DELETE FROM {table} WHERE path IN (SELECT value ->> 'path' FROM sources, json_each(layouts)
                                                       WHERE sources.id = ?)""",
                [source],
            )
        db.execute("DELETE FROM items WHERE source = ?", [source])
        db.execute("DELETE FROM seen WHERE source = ?", [source])
        db.execute("DELETE FROM sources WHERE id = ?", [source])
        heirs = """SELECT min(id) FROM items WHERE document IS NOT NULL AND disposition != ''
                   GROUP BY document HAVING sum(disposition = 'document') = 0"""
        db.execute(
            f"""UPDATE documents SET source_id = items.source_id, source_path = items.source_path
                FROM items WHERE number = items.document AND items.id IN ({heirs})"""
        )
        db.execute(f"UPDATE items SET disposition = 'document' WHERE id IN ({heirs})")


def erase_payloads(store: Store, hashes: Sequence[str]) -> None:
    with store.write() as db:
        db.execute(f"UPDATE events SET salt = NULL, body = NULL WHERE hash {_AMONG}", [orjson.dumps(hashes).decode()])


def scrub(store: Store, scratch: Path | None = None) -> None:
    """Write the file afresh, which leaves no free page or slack, and empty its journal.

    The passing copy is made in `scratch`, or else in memory. It holds nothing that was erased, and is encrypted if
    the matter is.
    """
    with store.exclusive() as db:
        if scratch:
            db.execute(f"PRAGMA temp_store_directory = {db.quote(str(scratch))}")
            db.execute("PRAGMA temp_store = FILE")
        try:
            db.execute("VACUUM")
        finally:
            if scratch:
                db.execute("PRAGMA temp_store = MEMORY")
                db.execute("PRAGMA temp_store_directory = ''")
        if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
            raise TarappError("Another program is reading this matter. Close it, then finish the purge.")


def only_in_source(store: Store, source: int) -> tuple[list[int], int]:
    """The documents that no other import holds, and how many another does hold."""
    sql = """SELECT document, min(source IS ?1) FROM items WHERE document IS NOT NULL
             GROUP BY document HAVING max(source IS ?1)"""
    found = store.rows(sql, [source])
    return [number for number, alone in found if alone], sum(not alone for _, alone in found)


def with_same_original(store: Store, numbers: Iterable[int]) -> list[int]:
    sql = f"""SELECT json_group_array(number) FROM documents
              WHERE original IN (SELECT original FROM documents WHERE number {_AMONG} AND size > 0)"""
    return list(store.json(sql, [as_json(numbers)]))


def parents(store: Store) -> dict[int, int]:
    return dict(store.json("SELECT json_group_array(json_array(number, parent)) FROM documents WHERE parent NOT NULL"))


def opened_archives(store: Store) -> dict[int, set[int]]:
    """Archives that are documents although files were taken out of them, each with those files."""
    sql = """SELECT items.source_path, number FROM documents JOIN items ON document = number
             WHERE kind = 'archive' AND original IS NOT NULL"""
    archives, found = dict(store.rows(sql)), defaultdict(set)
    if archives:
        with store.read() as db:
            for path, number in db.execute("SELECT source_path, document FROM items WHERE document IS NOT NULL"):
                while path := path.rpartition("/")[0]:
                    if path in archives:
                        found[archives[path]].add(number)
    return dict(found)
