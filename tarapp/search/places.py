"""Works out where phrases and proximity searches match, from where each word stands.

A *place* is a word's position as one integer. Places in different documents or fields are too far apart to be near.
"""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple, TypeAlias

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.query import ANY_WORD, Near, Or, Phrase, Query

Locate: TypeAlias = Callable[[str], Numbers]  # a word, perhaps with wildcards, to its places in rising order
_AT_ONCE = 1 << 16  # places; a common word can have tens of millions


class Runs(NamedTuple):
    """The place of each match's first and last word."""

    firsts: Numbers
    lasts: Numbers

    def where(self, kept: Mask) -> "Runs":
        return Runs(self.firsts[kept], self.lasts[kept])


class _Side(Enum):
    """Which words an ordered proximity stands for. In `a PRE/3 b PRE/3 c`, c must follow b, not merely a."""

    BOTH = 0
    FIRST = 1
    LAST = 2


def matches(query: Query, locate: Locate, side: _Side = _Side.BOTH) -> Runs:
    """A proximity stands for the words that satisfy it, so one can be near another."""
    if isinstance(query, Phrase):
        firsts = locate(query.words[0])
        for step, word in enumerate(query.words[1:], 1):
            if word != ANY_WORD and len(firsts):
                firsts = firsts[_any_between(locate(word), firsts, step, step)]
        return Runs(firsts, firsts + len(query.words) - 1)
    if isinstance(query, Or):
        return _joined([matches(part, locate, side) for part in query.parts])
    assert isinstance(query, Near)
    left = matches(query.left, locate, _Side.LAST if query.ordered else _Side.BOTH)
    right = matches(query.right, locate, _Side.FIRST if query.ordered else _Side.BOTH)
    left_met, right_met = _followed(left, right, query.distance), _preceded(right, left, query.distance)
    if not query.ordered:
        left_met |= _preceded(left, right, query.distance)
        right_met |= _followed(right, left, query.distance)
    if query.negated:
        return left.where(~left_met)
    if query.ordered and side is not _Side.BOTH:
        return left.where(left_met) if side is _Side.FIRST else right.where(right_met)
    return _joined([left.where(left_met), right.where(right_met)])


def _followed(runs: Runs, others: Runs, distance: int) -> Mask:
    return _any_between(np.sort(others.firsts, kind="stable"), runs.lasts, 1, distance)


def _preceded(runs: Runs, others: Runs, distance: int) -> Mask:
    return _any_between(np.sort(others.lasts, kind="stable"), runs.firsts, -distance, -1)


def _any_between(places: Numbers, origins: Numbers, low: int, high: int) -> Mask:
    """For each origin, whether a place lies from `low` to `high` words after it."""
    found = np.zeros(len(origins), bool)
    for first in range(0, len(origins) if len(places) else 0, _AT_ONCE):
        some = origins[first : first + _AT_ONCE]
        gaps = places.take(places.searchsorted(some + low), mode="clip") - some
        found[first : first + _AT_ONCE] = (low <= gaps) & (gaps <= high)
    return found


def _joined(parts: list[Runs]) -> Runs:
    return Runs(np.concatenate([part.firsts for part in parts]), np.concatenate([part.lasts for part in parts]))
