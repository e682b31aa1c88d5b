"""Each document's text and original, compressed."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import groupby

import numpy as np
import orjson
import zstandard

from tarapp.domain.arrays import Numbers
from tarapp.domain.errors import TarappError
from tarapp.store.connection import Store

CHUNK_BYTES = 1 << 20  # small enough that a call never waits long behind one
_CHARACTERS_AT_ONCE = 500_000
_local = threading.local()


def _compress(data: bytes) -> bytes:
    if not hasattr(_local, "compressor"):  # making one costs as much as compressing an email
        _local.compressor = zstandard.ZstdCompressor(level=1)
    return bytes(_local.compressor.compress(data))


def pack_text(text: str) -> bytes:
    return _compress(text.encode(errors="replace"))


def pack_original(data: bytes) -> tuple[str, list[bytes]]:
    """An original's hash, and its chunks as they are stored."""
    chunks = [_compress(data[at : at + CHUNK_BYTES]) for at in range(0, len(data) or 1, CHUNK_BYTES)]
    return sha256(data).hexdigest(), chunks


def load_texts(store: Store, numbers: Iterable[int]) -> list[str]:
    sql = "SELECT data FROM json_each(?) LEFT JOIN texts ON number = value ORDER BY json_each.key"
    rows = store.rows(sql, [as_json(numbers)])
    decompress = zstandard.ZstdDecompressor().decompress
    return [decompress(data).decode() if data else "" for (data,) in rows]


def texts_of(store: Store, numbers: Sequence[int] | Numbers) -> Iterator[str]:
    """Any number of texts, with only a few in memory at once."""
    for start in range(0, len(numbers), 100):
        yield from load_texts(store, numbers[start : start + 100])


def load_opening(store: Store, number: int, size: int) -> tuple[str, bool]:
    """About `size` bytes of a document's text, and whether that is all of it."""
    with store.read() as db:
        if not db.execute("SELECT 1 FROM texts WHERE number = ?", [number]).fetchall():
            return "", True
        with db.conn.open_blob("texts", "data", number, readonly=True) as packed:  # type: ignore[attr-defined]
            start = packed.read(size + (1 << 18))  # a block more than it could need
    data = zstandard.ZstdDecompressor().stream_reader(start).read(size + 1)
    return data.decode(errors="ignore"), len(data) <= size


def longest_text(store: Store) -> int:
    """In bytes, from the head of each packed text."""
    heads = store.rows("SELECT substr(data, 1, 18) FROM texts")
    return max((zstandard.frame_content_size(head) for (head,) in heads), default=0)


def load_original(store: Store, digest: str) -> bytes:
    chunks = store.rows("SELECT data FROM originals WHERE hash = ? ORDER BY chunk", [digest])
    if not chunks:
        raise TarappError("The original is not in this matter.")
    return b"".join(zstandard.decompress(chunk) for (chunk,) in chunks)


def check_originals(store: Store) -> Iterator[tuple[str, bool]]:
    """Each stored original's hash, and whether its bytes still have that hash."""
    with store.read() as db:
        rows = db.execute("SELECT hash, data FROM originals ORDER BY hash, chunk")
        for digest, chunks in groupby(rows, key=lambda row: row[0]):
            found = sha256()
            try:
                for _, chunk in chunks:
                    found.update(zstandard.decompress(chunk))
            except zstandard.ZstdError:
                yield digest, False
            else:
                yield digest, found.hexdigest() == digest


def as_json(numbers: Iterable[int]) -> str:
    """Numbers as one parameter, for `json_each`."""
    return orjson.dumps(list(map(int, numbers))).decode()


def numbers_in(listed: str | None) -> Numbers:
    """From `group_concat` or a JSON array. Millions are read in pieces, since no other thread runs meanwhile."""
    listed, pieces, start = (listed or "").strip("[]"), [], 0
    while (end := listed.find(",", start + _CHARACTERS_AT_ONCE)) > 0:
        pieces.append(np.fromstring(listed[start:end], np.int64, sep=","))
        start = end + 1
    rest = np.fromstring(listed[start:], np.int64, sep=",")
    return np.concatenate([*pieces, rest]) if pieces else rest
