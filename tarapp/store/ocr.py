"""Scanned pages, and what OCR read on them."""

from collections.abc import Iterable
from typing import NamedTuple

import orjson
import zstandard

from tarapp.domain.pages import PageText, Word
from tarapp.store.connection import Store
from tarapp.store.contents import as_json

_WITH_SCANS = "scanned_pages != '[]' AND NOT stub AND original IS NOT NULL"


class Waiting(NamedTuple):
    number: int
    original: str
    unread: list[int]  # empty if every page was read, but its text has yet to take them in


def waiting_scans(store: Store) -> list[Waiting]:
    sql = f"""
    SELECT json_group_array(json_array(number, original, json((
        SELECT json_group_array(value) FROM json_each(scanned_pages)
        WHERE NOT EXISTS (SELECT 1 FROM ocr_pages o WHERE o.number = d.number AND page = value)
    ))) ORDER BY number) FROM documents d WHERE {_WITH_SCANS}
    AND json_array_length(scanned_pages) > (SELECT count(*) FROM ocr_pages o WHERE o.number = d.number AND joined)"""
    return [Waiting(*row) for row in store.json(sql)]


def scans(store: Store) -> list[tuple[int, str | None]]:
    """Each document with scanned pages, and its problem."""
    return store.rows(f"SELECT number, problem FROM documents WHERE {_WITH_SCANS} ORDER BY number")


def save_page(store: Store, numbers: Iterable[int], page: int, read: PageText) -> None:
    words = [word.as_row() for word in read.words]
    data = zstandard.compress(orjson.dumps([read.text, words, read.turn]))
    with store.write() as db:  # a document that was purged meanwhile is now a stub
        db.execute(
            f"""INSERT OR REPLACE INTO ocr_pages (number, page, confidence, letters, data) SELECT number, ?, ?, ?, ?
            FROM documents WHERE number IN (SELECT value FROM json_each(?)) AND {_WITH_SCANS}""",
            [page, read.confidence or 0.0, len(read.text), data, as_json(numbers)],
        )


def load_pages(store: Store, number: int, page: int | None = None) -> dict[int, PageText]:
    sql = "SELECT page, confidence, data FROM ocr_pages WHERE number = ? AND page BETWEEN ? AND ?"
    pages = {}
    for at, confidence, data in store.rows(sql, [number, *((0, 1 << 40) if page is None else (page, page))]):
        text, words, turn = orjson.loads(zstandard.decompress(data))
        pages[at] = PageText(text, tuple(map(Word.from_row, words)), confidence, turn)
    return pages


def confidence_of(store: Store, number: int) -> float | None:
    sql = "SELECT sum(confidence * letters) / sum(letters) FROM ocr_pages WHERE number = ?"
    confidence: float | None = store.rows(sql, [number])[0][0]
    return confidence


def mark_joined(store: Store, numbers: Iterable[int]) -> None:
    with store.write() as db:
        db.execute(
            "UPDATE ocr_pages SET joined = 1 WHERE number IN (SELECT value FROM json_each(?))", [as_json(numbers)]
        )


def forget_pages(store: Store, numbers: Iterable[int]) -> None:
    with store.write() as db:
        db.execute("DELETE FROM ocr_pages WHERE number IN (SELECT value FROM json_each(?))", [as_json(numbers)])
