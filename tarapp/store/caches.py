"""Named arrays that can be computed again."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tarapp.store.connection import Store
from tarapp.store.contents import CHUNK_BYTES


def save_cache(store: Store, name: str, arrays: Mapping[str, Any]) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    data = buffer.getbuffer()
    chunks = ((name, at, data[at : at + CHUNK_BYTES]) for at in range(0, len(data), CHUNK_BYTES))
    with store.write() as db:
        drop_cache(store, name)
        db.conn.executemany("INSERT INTO caches VALUES (?, ?, ?)", chunks)


def load_cache(store: Store, name: str) -> dict[str, NDArray[Any]] | None:
    chunks = store.rows("SELECT data FROM caches WHERE name = ? ORDER BY chunk", [name])
    return dict(np.load(io.BytesIO(b"".join(chunk for (chunk,) in chunks)))) if chunks else None


def drop_cache(store: Store, name: str | None = None) -> None:
    """Drop one cache, or all of them."""
    with store.write() as db:
        db.execute("DELETE FROM caches WHERE name = coalesce(?, name)", [name])
