"""What searches filter by and count, for all documents at once."""

from collections.abc import Iterator
from typing import Any

from tarapp.domain.arrays import Numbers, distinct
from tarapp.store.connection import Store
from tarapp.store.contents import as_json, numbers_in


def custodians(store: Store) -> dict[str, Numbers]:
    """A document belongs to the custodians of its duplicates too."""
    sql = """SELECT custodian, json_group_array(document) FROM items
             WHERE document IS NOT NULL AND custodian != '' GROUP BY custodian"""
    return {name: distinct(numbers_in(listed)) for name, listed in store.rows(sql)}


def participants(store: Store, numbers: Numbers) -> list[str]:
    sql = """SELECT json_group_array(concat_ws('; ', sender, recipients, cc, bcc) ORDER BY wanted.key)
             FROM json_each(?) wanted JOIN documents ON number = wanted.value"""
    listed: list[str] = store.json(sql, [as_json(numbers)])
    return listed


def email_rows(store: Store, numbers: Numbers) -> list[list[Any]]:
    """The number, sender, date, subject, message id and references of each."""
    sql = """SELECT json_group_array(json_array(number, sender, coalesce(date, 0), subject, message_id, answers)
             ORDER BY wanted.key) FROM json_each(?) wanted JOIN documents ON number = wanted.value"""
    rows: list[list[Any]] = store.json(sql, [as_json(numbers)])
    return rows


def attachments(store: Store) -> Iterator[tuple[int, int, str]]:
    """Each attachment's number, its parent's, and what tells it from other files."""
    yield from store.rows("SELECT number, parent, coalesce(original, key) FROM documents WHERE parent AND NOT stub")


def received_numbers(store: Store, start: str) -> list[tuple[int, str, str]]:
    """The number, id and other cells (JSON) of each row that may bear a Bates number which starts so."""
    sql = """SELECT number, source_id, fields FROM documents
             WHERE (source_id LIKE ?1 || '%' AND source_id GLOB '*[0-9]' AND NOT instr(source_id, '/'))
                OR (fields != '{}' AND fields LIKE '%"' || ?1 || '%')"""
    return store.rows(sql, [start])


def received_ranges(store: Store) -> dict[tuple[str, int], int]:
    """The last page's number, by the prefix and number of each received document's first."""
    sql = "SELECT json_group_array(json_array(upper(prefix), first, last)) FROM received_bates"
    return {(prefix, first): last for prefix, first, last in store.json(sql)}
