"""The account of what was collected: sources, their items, and the faults of received productions."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

import orjson

from tarapp.domain.arrays import Numbers
from tarapp.domain.items import Disposition, Item, Source
from tarapp.loadfile.deficiencies import BatesRange, Deficiency, Fault
from tarapp.store.connection import Store
from tarapp.store.contents import as_json, numbers_in


def begin_source(store: Store, path: str, custodian: str, layouts: object) -> int:
    sql = """INSERT INTO sources VALUES (NULL, ?, ?, ?, 0, ?)
             ON CONFLICT DO UPDATE SET finished = 0, layouts = excluded.layouts RETURNING id"""
    added = datetime.now(UTC).isoformat(timespec="seconds")
    with store.write() as db:
        return int(
            db.execute(sql, [path, custodian, added, orjson.dumps(layouts, default=str).decode()]).fetchall()[0][0]
        )


def finish_source(store: Store, source: int) -> None:
    with store.write() as db:
        db.execute("UPDATE sources SET finished = 1 WHERE id = ?", [source])


def load_sources(store: Store) -> list[Source]:
    return [
        Source(number, path, custodian, datetime.fromisoformat(added), bool(finished), orjson.loads(layouts))
        for number, path, custodian, added, finished, layouts in store.rows("SELECT * FROM sources ORDER BY id")
    ]


def item_groups(store: Store) -> list[tuple[int | None, str, str, Numbers, Numbers]]:
    """For each source, custodian and disposition: its items' ids, and their documents, or 0."""
    sql = """SELECT source, custodian, disposition, group_concat(id), group_concat(coalesce(document, 0))
             FROM items GROUP BY custodian, source, disposition"""
    return [
        (source, name, fate, numbers_in(ids), numbers_in(held)) for source, name, fate, ids, held in store.rows(sql)
    ]


def load_items(store: Store, ids: Sequence[int] | Numbers) -> Iterator[Item]:
    sql = """SELECT json_group_array(json_array(
                 disposition, coalesce(document, inside), custodian, items.source_path,
                 iif(disposition = 'document', documents.detail, items.detail)
             ) ORDER BY wanted.key)
             FROM json_each(?) wanted JOIN items ON items.id = wanted.value LEFT JOIN documents ON number = document"""
    for start in range(0, len(ids), 1000):
        for disposition, *rest in store.json(sql, [as_json(ids[start : start + 1000])]):
            yield Item(Disposition(disposition), *rest)


def source_of(store: Store, number: int) -> int | None:
    return store.rows("SELECT min(source) FROM items WHERE document = ?", [number])[0][0]  # type: ignore[no-any-return]


def rename_custodian(store: Store, old: str, new: str) -> int:
    with store.write() as db:
        return int(db.execute("UPDATE items SET custodian = ? WHERE custodian = ?", [new, old]).rowcount)


def page_images(store: Store, number: int) -> str | None:
    """The hash of the produced pages that came with a native."""
    return store.rows("SELECT images FROM documents WHERE number = ?", [number])[0][0]  # type: ignore[no-any-return]


def scanned_pages(store: Store, number: int) -> tuple[int, ...]:
    return tuple(store.json("SELECT scanned_pages FROM documents WHERE number = ?", [number]))


def save_findings(store: Store, path: str, found: Iterable[Deficiency], ranges: Iterable[BatesRange]) -> None:
    """In place of what was found when this load file was last read."""
    with store.write() as db:
        db.execute("DELETE FROM deficiencies WHERE path = ?", [path])
        db.execute("DELETE FROM received_bates WHERE path = ?", [path])
        db.conn.executemany("INSERT INTO deficiencies VALUES (?, ?, ?, ?, ?, ?)", ((path, *row) for row in found))
        db.conn.executemany("INSERT INTO received_bates VALUES (?, ?, ?, ?, ?, ?, ?)", ((path, *row) for row in ranges))


def load_findings(store: Store) -> tuple[list[Deficiency], list[BatesRange]]:
    """A load file that was read again from another folder counts once."""
    found = store.json(
        "SELECT json_group_array(DISTINCT json_array(load_file, line, document, fault, detail)) FROM deficiencies"
    )
    ranges = store.json(
        "SELECT json_group_array(DISTINCT json_array(prefix, first, last, digits, load_file, line)) FROM received_bates"
    )
    return [Deficiency(*row[:3], Fault(row[3]), row[4]) for row in found], [BatesRange(*row) for row in ranges]  # type: ignore[call-arg]
