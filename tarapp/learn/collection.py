"""Everything about a matter's documents that needs no call: one weighted row of words and phrases for each."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack
from sklearn.preprocessing import normalize

from tarapp.domain.arrays import Mask, Numbers
from tarapp.learn.features import BREAK, codes
from tarapp.text.words import words

_BITS = 24
_MOST_COLUMNS = 1 << 18


def slots(sequence: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """The hash slot of each word, and of each pair of neighbours. Slot 0 stands for nothing."""
    pairs = (sequence[:-1] * np.uint32(0x9E3779B1) + sequence[1:]) * np.uint32(0x85EBCA6B)
    pairs[(sequence[:-1] == BREAK) | (sequence[1:] == BREAK)] = 0
    return sequence >> (32 - _BITS), pairs >> (32 - _BITS)


def _counts(blobs: Sequence[bytes]) -> csr_matrix:
    sequence = np.frombuffer(b"".join(blobs), np.uint32)
    row = np.repeat(np.arange(len(blobs), dtype=np.int64) << _BITS, [len(blob) // 4 for blob in blobs])
    single, pairs = slots(sequence)
    cells, counts = np.unique(np.concatenate([row | single, row[:-1] | pairs]), return_counts=True)
    starts = cells.searchsorted(np.arange(len(blobs) + 1) << _BITS)
    return csr_matrix((counts.astype(np.float32), cells & (1 << _BITS) - 1, starts), (len(blobs), 1 << _BITS))


class Collection:
    def __init__(self, blocks: Callable[[], Iterable[tuple[Numbers, list[bytes]]]], size: int, families: Numbers):
        self.size = size
        self.featured: Mask = np.zeros(size, bool)
        frequency = np.zeros(1 << _BITS, np.int32)
        for numbers, blobs in blocks():
            self.featured[numbers] = True
            np.add.at(frequency, _counts(blobs).indices, np.int32(1))
        frequency[0] = 0
        seen = np.flatnonzero(frequency)
        kept = np.sort(seen[np.argsort(-frequency[seen], kind="stable")[:_MOST_COLUMNS]])
        self._column = np.zeros(1 << _BITS, np.int32)
        self._column[kept] = np.arange(1, len(kept) + 1)
        self._rarity = np.r_[0, np.log1p(self.featured.sum() / frequency[kept])].astype(np.float32)
        self._blocks = [(numbers, self._weigh(blobs)) for numbers, blobs in blocks()]

    def _weigh(self, blobs: Sequence[bytes]) -> csr_matrix:
        counts = _counts(blobs)
        columns = self._column[counts.indices]
        weights = (1 + np.log(counts.data)) * self._rarity[columns]
        rows = csr_matrix((weights, columns, counts.indptr), (len(blobs), len(self._rarity)))
        rows.eliminate_zeros()
        return normalize(rows)

    def columns(self, words: list[str]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        single, pairs = slots(np.array(codes(words), np.uint32))
        return self._column[single], self._column[pairs]

    def rows_of(self, texts: Sequence[str]) -> csr_matrix:
        return self._weigh([codes(words(text)).tobytes() + bytes(4) for text in texts])

    def rows(self, numbers: Numbers) -> csr_matrix:
        """A row of unit length for each document, in the order given. It is empty for one without features."""
        parts, place, taken = [csr_matrix((1, len(self._rarity)), dtype=np.float32)], np.zeros(len(numbers), int), 1
        for held, block in self._blocks:
            at = held.searchsorted(numbers).clip(max=len(held) - 1)
            here = np.flatnonzero(held[at] == numbers)
            place[here], taken = taken + np.arange(len(here)), taken + len(here)
            parts.append(block[at[here]])
        return vstack(parts, "csr")[place]

    def dot(self, weights: NDArray[np.float32]) -> NDArray[np.float32]:
        products = np.full(self.size, np.nan, np.float32)
        for numbers, block in self._blocks:
            products[numbers] = block @ weights
        return products

    def similar(self, number: int, count: int) -> Numbers:
        """The other documents most like this one, nearest first."""
        likeness = self.dot(self.rows(np.array([number])).toarray()[0])
        likeness[number] = 0
        alike = np.flatnonzero(likeness > 0)
        return alike[np.argsort(-likeness[alike], kind="stable")[:count]]
