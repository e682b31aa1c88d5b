"""The search index."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import numpy as np
import orjson
import sqlcipher3

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.errors import TarappError
from tarapp.domain.items import Header
from tarapp.domain.query import Near, Phrase, Query, Zone, is_simple, stem_of
from tarapp.store.connection import Store
from tarapp.store.contents import as_json, numbers_in
from tarapp.text.words import words

DOCUMENT_SHIFT = 36  # a word's place is its document, its column and its offset, in one integer
_COLUMNS = {
    Zone.ANYWHERE: ("body", "subject", "sender", "recipients", "cc", "bcc", "file_name"),
    Zone.BODY: ("body",),
    Zone.SUBJECT: ("subject",),
    Zone.FROM: ("sender",),
    Zone.TO: ("recipients",),
    Zone.CC: ("cc",),
    Zone.BCC: ("bcc",),
    Zone.PARTICIPANT: ("sender", "recipients", "cc", "bcc"),
    Zone.FILE_NAME: ("file_name",),
}
_NEXT_EDITION = "INSERT INTO index_edition VALUES (1, 1) ON CONFLICT DO UPDATE SET edition = edition + 1"
_AFTER_ALL = "\U0010ffff"
MOST_PLACES = 50_000_000  # for one word of a proximity or phrase; more would exhaust a laptop's memory
_TOO_BROAD = "A wildcard in this search stands for too many words to work out where they all are. Give it more letters."
_WORDS_AT_ONCE = 50  # FTS5 takes the square of the time for a longer OR
_PIECE = 2_000_000  # characters
# No other thread runs while Python takes in a value, so a long list comes in pieces. SQLite allows it a billion bytes.
# Without both MATERIALIZED and ORDER BY, it copies the whole list for each piece.
_PLACES = f"""
    WITH whole (listed) AS MATERIALIZED (
        SELECT CAST(group_concat({{place}}) AS BLOB) FROM word_places
        WHERE {{words}} AND substr(?2, doc + 1, 1) = x'01')
    SELECT CAST(substr(listed, key * ?1 + 1, ?1) AS TEXT)
    FROM whole CROSS JOIN json_each('{list(range(10**9 // _PIECE + 1))}')
    WHERE key * ?1 < length(listed) ORDER BY key"""


def index_entry(header: Header, file_name: str, body_words: Sequence[str]) -> tuple[str, ...]:
    """A document's columns, ready for `save_index`. It needs no store, so a worker can make it."""
    fields = header.subject, header.sender, header.to, header.cc, header.bcc, file_name
    return " ".join(body_words), *(" ".join(words(field)) for field in fields)


def save_index(store: Store, entries: Iterable[tuple[int, tuple[str, ...]]]) -> None:
    """Add or replace documents' entries."""
    sql = f"INSERT OR REPLACE INTO words (rowid, {', '.join(_COLUMNS[Zone.ANYWHERE])}) VALUES (?,?,?,?,?,?,?,?)"
    with store.write() as db:
        db.execute(_NEXT_EDITION)
        db.conn.executemany(sql, ((number, *entry) for number, entry in entries))


def remove_from_index(store: Store, numbers: Iterable[int]) -> None:
    """A deletion only hides a document's words, so the index is then written afresh without them."""
    with store.write() as db:
        db.execute(_NEXT_EDITION)
        db.execute("DELETE FROM words WHERE rowid IN (SELECT value FROM json_each(?))", [as_json(numbers)])
        db.execute("INSERT INTO words (words) VALUES ('optimize')")


def edition(store: Store) -> int:
    return int(store.rows("SELECT coalesce(max(edition), 0) FROM index_edition")[0][0])


def word_counts(store: Store) -> Iterator[tuple[str, Numbers]]:
    """Every word in order, some thousands at a time: one to a line, and how many documents hold each."""
    sql = """SELECT group_concat(term, char(10)), group_concat(doc)
             FROM (SELECT term, doc FROM word_counts WHERE term >= ? LIMIT 4000)"""
    start = ""
    while (found := store.rows(sql, [start])[0])[0]:
        yield found[0], numbers_in(found[1])
        start = found[0].rpartition("\n")[2] + "\x01"


def expression(query: Query) -> str | None:
    """What FTS5 finds exactly, or None for a search that needs the words' places."""
    if isinstance(query, Phrase):
        return _within(query.zone, _phrase(query)) if all(map(is_simple, query.words)) else None
    if isinstance(query, Near) and not query.ordered and (found := loosely(query)):
        assert isinstance(query.left, Phrase)
        assert isinstance(query.right, Phrase)
        # FTS5 lets one word serve as both sides.
        shared = any(_overlap(one, other) for one in query.left.words for other in query.right.words)
        return None if shared else found
    return None


def loosely(query: Near) -> str | None:
    """What finds every match of a proximity between two plain phrases, and perhaps more."""
    left, right = query.left, query.right
    if isinstance(left, Phrase) and isinstance(right, Phrase) and expression(left) and expression(right):
        near = f"NEAR({_phrase(left)} {_phrase(right)}, {query.distance - 1})"  # it counts the words between
        return None if query.negated else _within(left.zone, near)
    return None


def any_of(spellings: Sequence[str], zone: Zone) -> Iterator[str]:
    for at in range(0, len(spellings), _WORDS_AT_ONCE):
        yield _within(zone, " OR ".join(map(_word, spellings[at : at + _WORDS_AT_ONCE])))


def _overlap(one: str, other: str) -> bool:
    return one == other or any(a.endswith("*") and b.startswith(a[:-1]) for a, b in ((one, other), (other, one)))


def _word(word: str) -> str:
    return '"' + word.removesuffix("*").replace('"', '""') + ('"*' if word.endswith("*") else '"')


def _phrase(phrase: Phrase) -> str:
    return " + ".join(map(_word, phrase.words))


def _within(zone: Zone, found: str) -> str:
    return found if zone is Zone.ANYWHERE else f"{{{' '.join(_COLUMNS[zone])}}}: ({found})"


def _rejoined(pieces: Iterable[tuple[str | None]]) -> Iterator[Numbers]:
    """The pieces of one list of numbers, which may have been cut anywhere."""
    cut = ""
    for (piece,) in pieces:
        whole, _, cut = (cut + (piece or "")).rpartition(",")
        yield numbers_in(whole)
    yield numbers_in(cut)


class Lookup:
    """Asks the index on behalf of one search, which another thread can stop."""

    def __init__(self, store: Store):
        self._store = store
        self._busy: Any = None
        self._lock = threading.Lock()  # so that a connection is never interrupted once it serves someone else
        self._stopped = False

    def stop(self) -> None:
        """The search then raises CancelledError. A statement that is just starting may need a second call."""
        self._stopped = True
        with self._lock:
            if self._busy:
                self._busy.interrupt()

    def documents(self, found: str) -> Numbers:
        sql = "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?"
        with self._asking(sql, [found]) as rows:
            return numbers_in(rows.fetchall()[0][0])

    def places(self, spellings: Sequence[str], zone: Zone, among: Mask) -> Numbers:
        """Where these words or prefixes stand in some documents, in rising order."""
        cases = " ".join(f"WHEN '{name}' THEN {at}" for at, name in enumerate(_COLUMNS[zone]))
        # A column outside the zone gives NULL, which group_concat leaves out.
        # Offsets are mostly small, so putting them first saves a third of the digits.
        place, chosen = f"(offset * 8 + CASE col {cases} END) * {len(among)} + doc", among.tobytes()
        whole = [word for word in spellings if not word.endswith("*")]
        asks = [
            ("term >= ?3 AND term <= ?4", [stem, stem + _AFTER_ALL])
            for stem in (stem_of(word) for word in spellings if word.endswith("*"))
        ] + [
            ("term IN (SELECT value FROM json_each(?3))", [orjson.dumps(whole[at : at + _WORDS_AT_ONCE]).decode()])
            for at in range(0, len(whole), _WORDS_AT_ONCE)
        ]
        found, total = [np.zeros(0, np.int64)], 0
        for words_wanted, values in asks:
            sql = _PLACES.format(place=place, words=words_wanted)
            with self._asking(sql, [_PIECE, chosen, *values]) as pieces:
                for listed in _rejoined(pieces):
                    if (total := total + len(listed)) > MOST_PLACES:
                        raise TarappError(_TOO_BROAD)
                    within, numbers = np.divmod(listed, len(among))
                    found.append(numbers << DOCUMENT_SHIFT | (within & 7) << 32 | within >> 3)
        places = np.concatenate(found)
        places.sort(kind="stable")
        return places

    @contextmanager
    def _asking(self, sql: str, parameters: Sequence[object]) -> Iterator[Any]:
        if self._stopped:
            raise CancelledError
        with self._store.read() as db:
            self._busy = db.conn
            try:
                yield db.conn.execute(sql, parameters)
            except sqlcipher3.DataError:  # the answer is longer than SQLite allows
                raise TarappError(_TOO_BROAD) from None
            except sqlcipher3.DatabaseError:
                if self._stopped:
                    raise CancelledError from None
                raise
            finally:
                with self._lock:
                    self._busy = None
