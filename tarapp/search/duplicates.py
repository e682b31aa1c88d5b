"""Finds near duplicates: documents that share at least 80% of their five-word runs.

MinHash with banding (Broder, "On the resemblance and containment of documents", 1997) proposes pairs, and each
doubtful pair is then measured exactly.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Numbers
from tarapp.domain.jobs import Job, Progress
from tarapp.search.groups import Groups, linked
from tarapp.text.words import words

THRESHOLD = 0.8
RUN = 5
_BANDS, _ROWS = 20, 5  # a pair at the threshold shares a band 9,996 times in 10,000
# Of 100 hashes, a pair at the threshold agrees on 80, give or take 4.
_HOPELESS, _SURE = 66, 96
_TRIES = 3  # exact measurements between two groups before they are taken to be apart
_BATCH = 250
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
    for done, band in enumerate(bands):
        yield Progress("Pairing near duplicates", done, _BANDS)
        ones, others = _neighbours(numbers, band[numbers], leaders)
        agreed = np.zeros(len(ones), np.int64)
        for start in range(0, len(ones), 50_000):
            part = slice(start, start + 50_000)
            agreed[part] = (sketches[ones[part]] == sketches[others[part]]).sum(1)
        sure = agreed >= _SURE
        leaders = linked(size, np.r_[np.arange(size), ones[sure]], np.r_[leaders, others[sure]])
        doubtful.append(np.c_[-agreed, ones, others][~sure & (agreed > _HOPELESS)].astype(np.int32))
    return Groups((yield from _settle(leaders, np.unique(np.concatenate(doubtful), axis=0)[:, 1:], read)))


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


def _settle(leaders: Numbers, likeliest_first: NDArray[np.int32], read: Read) -> Job[Numbers]:
    from scipy.cluster.hierarchy import DisjointSet

    pairs = likeliest_first[leaders[likeliest_first[:, 0]] != leaders[likeliest_first[:, 1]]]
    groups, failures, alike = DisjointSet(np.unique(leaders[pairs]).tolist()), Counter[frozenset[int]](), []
    for done, pair in enumerate(pairs):
        if not done % 1000:
            yield Progress("Checking near duplicates", done, len(pairs))
        between = frozenset(groups[leader] for leader in leaders[pair].tolist())
        if len(between) == 2 and failures[between] < _TRIES:
            if likeness(*map(runs, read(pair))) >= THRESHOLD:
                groups.merge(*between)
                alike.append(pair)
            else:
                failures[between] += 1
    joins = np.array(alike, np.int64).reshape(-1, 2)
    return linked(len(leaders), np.r_[np.arange(len(leaders)), joins[:, 0]], np.r_[leaders, joins[:, 1]])
