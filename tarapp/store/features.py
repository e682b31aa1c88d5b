"""What the model knows of each document. A cache: it can be made again from the text."""

from collections.abc import Iterable, Iterator

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.store.connection import Store
from tarapp.store.contents import numbers_in

_BLOCK = 4096


def save_features(store: Store, version: int, rows: Iterable[tuple[int, bytes]]) -> None:
    with store.write() as db:
        db.conn.executemany(f"INSERT OR REPLACE INTO features VALUES (?, {version:d}, ?)", rows)


def feature_blocks(store: Store, version: int, size: int) -> Iterator[tuple[Numbers, list[bytes]]]:
    """The features of the documents numbered below `size`, in order."""
    sql = "SELECT number, data FROM features WHERE number >= ? AND number < ? AND version = ? ORDER BY number"
    for start in range(0, size, _BLOCK):
        if rows := store.rows(sql, (start, min(start + _BLOCK, size), version)):
            numbers, blobs = zip(*rows, strict=True)
            yield np.array(numbers, np.int64), list(blobs)


def featured(store: Store, version: int) -> Numbers:
    return numbers_in(store.rows("SELECT group_concat(number) FROM features WHERE version = ?", [version])[0][0])
