"""Compares texts as runs of eight words, so that case, punctuation, quote marks and rewrapping do not matter."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tarapp.text.words import words

RUN = 8
_MIX = np.uint64(0x9E3779B97F4A7C15)
Hashes: TypeAlias = NDArray[np.uint64]


def runs(said: Sequence[str], lengths: Iterable[int]) -> Iterator[Hashes]:
    """For each length, in rising order, a hash of every run of so many words."""
    single = np.fromiter(map(hash, said), np.int64, len(said)).view(np.uint64)
    hashes, length = single, 1
    for wanted in lengths:
        while length < wanted:
            hashes, length = hashes[:-1] * _MIX + single[length:], length + 1
        yield hashes


def joined(arrays: Iterable[Hashes]) -> Hashes:
    return np.concatenate([np.zeros(0, np.uint64), *arrays])


def stretches(text: str, other: str, shared: bool) -> list[str]:
    """The stretches of `text` that are made of runs which `other` holds too, or else those between them."""
    said = words(text)
    (mine,), (theirs,) = runs(said, [RUN]), runs(words(other), [RUN])
    held = np.zeros(len(said), bool)
    held[np.flatnonzero(np.isin(mine, theirs))[:, None] + np.arange(RUN)] = True
    edges = np.flatnonzero(np.diff(held == shared, prepend=False, append=False)).reshape(-1, 2)
    return [" ".join(said[start:end]) for start, end in edges if end - start >= RUN]
