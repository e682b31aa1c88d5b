"""The beginning of a long text, without unpacking the rest."""

import zstandard

from tarapp.store.connection import Store


def load_opening(store: Store, number: int, size: int) -> tuple[str, bool]:
    """About `size` bytes of a document's text, and whether that is all of it."""
    with store.read() as db:
        if not db.execute("SELECT 1 FROM texts WHERE number = ?", [number]).fetchall():
            return "", True
        with db.conn.open_blob("texts", "data", number, readonly=True) as packed:  # type: ignore[attr-defined]
            start = packed.read(size + (1 << 18))  # a block more than it could need
    data = zstandard.ZstdDecompressor().stream_reader(start).read(size + 1)
    return data.decode(errors="ignore"), len(data) <= size
