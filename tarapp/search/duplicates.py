"""Finds near duplicates: documents that share at least 80% of their five-word runs.

MinHash with banding (Broder, "On the resemblance and containment of documents", 1997) proposes pairs, and each
doubtful pair is then measured on all its runs.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Numbers
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.loading import ONE_AT_A_TIME
from tarapp.search.groups import Groups, linked
from tarapp.text.words import words

THRESHOLD = 0.8
RUN = 5
_BANDS, _ROWS = 20, 5  # a pair at the threshold shares a band 9,996 times in 10,000
# Of 100 hashes, a pair at the threshold agrees on 80, give or take 4.
_HOPELESS, _SURE = 66, 96
_TRIES = 3  # exact measurements between two groups before they are taken to be apart
_BATCH = 250
_MOST_HELD = 50_000_000  # runs in memory while pairs are measured
_SALTS = np.random.default_rng(0).integers(1 << 32, size=(_BANDS * _ROWS, 2), dtype=np.uint32) | np.uint32(1)
Read = Callable[[Numbers], Iterable[str]]


def runs(text: str) -> set[tuple[str, ...]]:
    """A text shorter than a run is one run."""
    said = words(text)
    return set(zip(*(said[at:] for at in range(RUN)), strict=False)) or ({tuple(said)} if said else set())


def likeness(one: set[tuple[str, ...]], other: set[tuple[str, ...]]) -> float:
    """Jaccard's index."""
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0.0


def find_duplicates(size: int, numbers: Numbers, read: Read) -> Job[Groups]:
    bands, sketches = np.zeros((_BANDS, size), np.uint32), np.zeros((size, _BANDS * _ROWS), np.uint8)
    worded = np.zeros(size, bool)
    for start in range(0, len(numbers), _BATCH):
        yield Progress("Finding near duplicates", start, len(numbers))
        batch = numbers[start : start + _BATCH]
        coded = [_codes(text) for text in read(batch)]
        if len(batch := batch[[len(codes) > 0 for codes in coded]]):
            least = _least_hashes([codes for codes in coded if len(codes)])
            worded[batch], sketches[batch] = True, (least.T >> 1).astype(np.uint8)
            bands[:, batch] = (least * _SALTS[:, 1:]).reshape(_BANDS, _ROWS, -1).sum(1, np.uint32)
    numbers, leaders, doubtful = np.flatnonzero(worded), np.arange(size), []
    shape = _BANDS * _ROWS + 1, size, size  # packed into single integers, pairs sort far sooner than as rows
    for done, band in enumerate(bands):
        yield Progress("Pairing near duplicates", done, _BANDS)
        ones, others = _neighbours(numbers, band[numbers], leaders)
        agreed = np.zeros(len(ones), np.int64)
        for start in range(0, len(ones), 50_000):
            part = slice(start, start + 50_000)
            agreed[part] = (sketches[ones[part]] == sketches[others[part]]).sum(1)
        sure = agreed >= _SURE
        leaders = linked(size, np.r_[np.arange(size), ones[sure]], np.r_[leaders, others[sure]])
        packed = np.ravel_multi_index((_BANDS * _ROWS - agreed, ones, others), shape)
        doubtful.append(packed[~sure & (agreed > _HOPELESS)])
    pairs = np.column_stack(np.unravel_index(_distinct(np.concatenate(doubtful)), shape)[1:])
    return Groups((yield from _settle(leaders, pairs, read)))


def _codes(text: str) -> NDArray[np.uint32]:
    """A hash of each run."""
    said = " ".join(words(text)).encode().split()
    said += [b""] * (RUN - len(said) if said else 0)
    hashes = np.fromiter(map(crc32, said), np.uint32, len(said))
    codes = hashes[RUN - 1 :].copy()
    for at in range(RUN - 1):
        codes = (codes ^ codes >> 15) * _SALTS[at, 0] + hashes[at : at + len(codes)]
    return codes


def _least_hashes(coded: Sequence[NDArray[np.uint32]]) -> NDArray[np.uint32]:
    codes, starts = np.concatenate(coded), np.cumsum([0, *map(len, coded[:-1])])
    return np.array([np.minimum.reduceat((codes ^ salt) * factor, starts) for factor, salt in _SALTS])


def _neighbours(numbers: Numbers, keys: NDArray[np.uint32], leaders: Numbers) -> tuple[Numbers, Numbers]:
    """Pairs that share a key. Each meets only its bucket's first and the one before it, so the work stays linear."""
    order = np.lexsort((leaders[numbers], keys))
    numbers, keys = numbers[order], keys[order]
    follows = np.flatnonzero(keys[1:] == keys[:-1]) + 1
    ones = np.r_[numbers[follows - 1], numbers[keys.searchsorted(keys[follows])]]
    others = np.tile(numbers[follows], 2)
    apart = leaders[ones] != leaders[others]
    return ones[apart], others[apart]


def _distinct(values: NDArray[Any]) -> NDArray[Any]:
    """As `np.unique`, which is several times slower."""
    values = np.sort(values)
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])


class _Runs(dict[int, NDArray[np.uint32]]):
    """The distinct runs of the documents measured lately."""

    def __init__(self, read: Read):
        self._read, self._held = read, 0

    def __missing__(self, number: int) -> NDArray[np.uint32]:
        if self._held > _MOST_HELD:
            self.clear()
        (text,) = self._read(np.array([number]))
        self[number] = codes = _distinct(_codes(text))
        self._held += len(codes)
        return codes

    def clear(self) -> None:
        super().clear()
        self._held = 0

    def likeness(self, one: int, other: int) -> float:
        both = np.concatenate([self[one], self[other]])
        both.sort()
        shared = np.count_nonzero(both[1:] == both[:-1])
        return float(shared / (len(both) - shared))


def _settle(leaders: Numbers, likeliest_first: Numbers, read: Read) -> Job[Numbers]:
    """A much-copied document is in dozens of pairs. Those that touch are measured together, so that it is read once."""
    with ONE_AT_A_TIME:
        from scipy.cluster.hierarchy import DisjointSet

    pairs = likeliest_first[leaders[likeliest_first[:, 0]] != leaders[likeliest_first[:, 1]]]
    clusters = linked(len(leaders), *leaders[pairs].T)[leaders[pairs[:, 0]]]
    order = np.argsort(clusters, kind="stable")
    edges = np.flatnonzero(np.diff(clusters[order], prepend=-1, append=-1))
    held, alike = _Runs(read), []
    for start, end in pairwise(edges.tolist()):
        touching = pairs[order[start:end]]
        groups, failures = DisjointSet(_distinct(leaders[touching].ravel()).tolist()), Counter[frozenset[int]]()
        held.clear()
        for done, (one, other) in enumerate(touching.tolist(), start):
            if not done % 1000:
                yield Progress("Checking near duplicates", done, len(pairs))
            between = frozenset((groups[leaders.item(one)], groups[leaders.item(other)]))
            if len(between) == 2 and failures[between] < _TRIES:
                if held.likeness(one, other) >= THRESHOLD:
                    groups.merge(*between)
                    alike.append((one, other))
                else:
                    failures[between] += 1
    joins = np.array(alike, np.int64).reshape(-1, 2)
    return linked(len(leaders), np.r_[np.arange(len(leaders)), joins[:, 0]], np.r_[leaders, joins[:, 1]])
