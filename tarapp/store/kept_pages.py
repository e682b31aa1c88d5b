"""The page images that redactions are drawn on."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson
import zstandard

from tarapp.domain.pages import PageText, Word
from tarapp.domain.redactions import KeptPage
from tarapp.store.connection import Store
from tarapp.store.contents import as_json


def save_kept_page(store: Store, number: int, digest: str, index: int, count: int, page: KeptPage) -> None:
    text = page.text
    words = [word.as_row() for word in text.words]
    facts = [text.text, words, text.confidence, text.turn, page.places, page.pictured, page.aligned]
    packed = zstandard.compress(orjson.dumps(facts))
    save_kept_rows(store, [(number, digest, index, count, page.width, page.height, packed, page.image)])


def kept_digests(store: Store, number: int) -> list[str]:
    """Of the sets that were saved to their last page."""
    sql = "SELECT digest FROM kept_pages WHERE number = ? GROUP BY digest HAVING count(*) = max(pages) ORDER BY digest"
    return [digest for (digest,) in store.rows(sql, [number])]


def kept_sizes(store: Store, number: int, digest: str) -> list[tuple[float, float]]:
    sql = "SELECT width, height FROM kept_pages WHERE number = ? AND digest = ? ORDER BY page"
    return store.rows(sql, [number, digest])


def load_kept_pages(
    store: Store, number: int, digest: str, images: bool = True, index: int | None = None
) -> list[KeptPage]:
    sql = f"""SELECT {"image" if images else "x''"}, width, height, words FROM kept_pages
              WHERE number = ? AND digest = ? AND page = coalesce(?, page) ORDER BY page"""
    return [_page(*row) for row in store.rows(sql, [number, digest, index])]


def _page(image: bytes, width: float, height: float, packed: bytes) -> KeptPage:
    text, placed, confidence, turn, places, pictured, aligned = orjson.loads(zstandard.decompress(packed))
    words = tuple(map(Word.from_row, placed))
    spans = {name: (start, end) for name, (start, end) in places.items()}
    return KeptPage(image, width, height, PageText(text, words, confidence, turn), spans, pictured, aligned)


def load_kept_rows(store: Store, numbers: Iterable[int]) -> list[tuple[Any, ...]]:
    return store.rows("SELECT * FROM kept_pages WHERE number IN (SELECT value FROM json_each(?))", [as_json(numbers)])


def save_kept_rows(store: Store, rows: Iterable[Sequence[Any]]) -> None:
    with store.write() as db:
        db.conn.executemany("INSERT OR REPLACE INTO kept_pages VALUES (?,?,?,?,?,?,?,?)", rows)
