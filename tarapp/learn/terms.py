"""Finds the terms in many documents' features at once. A term is known by its slot in one hash table."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tarapp.learn.features import FORM_BITS

Codes: TypeAlias = NDArray[np.uint32]
Places: TypeAlias = NDArray[np.int32]
Weights: TypeAlias = NDArray[np.float32]


class Kind(IntEnum):
    STEM = 0
    FORM = 1  # a word as written, where that is not its stem
    PHRASE = 2  # two neighbouring stems
    TITLE = 3  # a stem in the subject, file name or heading
    ADDRESS = 4


_BITS = (32 - FORM_BITS, 21, 23, 20, 20)
_FIRST_SLOT = np.cumsum([0, *(1 << bits for bits in _BITS)])
SLOTS = int(_FIRST_SLOT[-1])
_HEAD = 4  # the numbers that `Features.pack` writes before the codes
_DETAIL_WITHIN = 250  # words; further on, forms and phrases cost more memory than they are worth
_OPENING, _LEAST_WEIGHT = 100, 0.3  # a word's weight falls from 1, and is halfway down after this many words
_UNORDERED_WEIGHT = 0.6


class Mentions(NamedTuple):
    """One entry each time that a document uses a term."""

    rows: Places
    slots: Codes
    weights: Weights


def kinds_of(slots: Codes) -> NDArray[np.int8]:
    return (_FIRST_SLOT.searchsorted(slots, "right") - 1).astype(np.int8)


def slots_of(kind: Kind, codes: Codes) -> Codes:
    """For `Kind.PHRASE`, the slot of each code with the next."""
    if kind is Kind.PHRASE:
        stems = codes >> FORM_BITS
        codes = (stems[:-1] * np.uint32(0x9E3779B1) ^ stems[1:]) * np.uint32(0x85EBCA6B)
    elif kind is Kind.FORM:
        codes = codes * np.uint32(0x9E3779B1)
    return (codes >> (32 - _BITS[kind])) + np.uint32(_FIRST_SLOT[kind])


def days_of(blobs: Sequence[bytes]) -> Places:
    return np.frombuffer(b"".join([blob[:4] for blob in blobs]), np.int32)


def mentions_in(blobs: Sequence[bytes]) -> Mentions:
    packed = np.frombuffer(b"".join(blobs), np.uint32)
    lengths = np.array([len(blob) // 4 for blob in blobs], np.int32)
    starts = lengths.cumsum(dtype=np.int32) - lengths
    in_order, titled, addressed = (packed[starts + at].astype(np.int32) for at in range(1, _HEAD))

    def zone(skipped: Places | int, counts: Places) -> tuple[Places, Places, Codes]:
        rows = np.arange(len(blobs), dtype=np.int32).repeat(counts)
        places = np.arange(len(rows), dtype=np.int32) - (counts.cumsum(dtype=np.int32) - counts).repeat(counts)
        return rows, places, packed.take((starts + _HEAD + skipped).repeat(counts) + places)

    said = lengths - _HEAD - titled - addressed
    rows, places, codes = zone(titled + addressed, said)
    ordered = in_order.astype(bool).repeat(said)
    weights = _LEAST_WEIGHT + (1 - _LEAST_WEIGHT) * _OPENING / (_OPENING + places.astype(np.float32))
    weights[~ordered] = _UNORDERED_WEIGHT
    detailed = places < _DETAIL_WITHIN
    inflected = np.flatnonzero(((codes & (1 << FORM_BITS) - 1) > 0) & detailed)
    paired = ((places > 0) & detailed & ordered)[1:]
    found = [
        (rows, slots_of(Kind.STEM, codes), weights),
        (rows[inflected], slots_of(Kind.FORM, codes[inflected]), weights[inflected]),
        (rows[1:][paired], slots_of(Kind.PHRASE, codes)[paired], weights[1:][paired]),
    ]
    for kind, (rows, _, codes) in ((Kind.TITLE, zone(0, titled)), (Kind.ADDRESS, zone(titled, addressed))):
        found.append((rows, slots_of(kind, codes), np.ones(len(rows), np.float32)))
    return Mentions(*map(np.concatenate, zip(*found, strict=True)))


def run_starts(ordered: NDArray[np.integer]) -> NDArray[np.intp]:
    """Where each run of equal values begins."""
    begins = np.ones(len(ordered), bool)
    begins[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(begins)
