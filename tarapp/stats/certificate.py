"""The running recall certificate. docs/statistics.md gives the proof, and uses the letters noted here."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from math import ceil, expm1, floor

import numpy as np
from numpy.typing import NDArray

_LIKELY_SHORTFALL = 0.2  # how near the target a review usually is when draws begin, as a share of m


def _evidence_reaches(credit: float, hits: int, wanted: float) -> bool:
    """Whether E, the integral over g from 0 to 1 of (1 - g)^k e^(g * credit), is at least `wanted`."""
    term = total = 1 / (hits + 1)
    step = hits + 2
    while total < wanted and term > total * 1e-17:
        term *= credit / step
        total, step = total + term, step + 1
    return total >= wanted


@cache
def required_credit(hits: int, alpha: float) -> float:
    """B(k): how many hits the draws should have turned up, were the target missed, for k to be too few."""
    low, high = 0.0, 2 * hits + 40.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if _evidence_reaches(middle, hits, 1 / alpha) else (middle, high)
    return high


def breaking_point(found: int, undecided: int, target: Fraction) -> int:
    """m: the fewest responsive documents in the pile that would put recall under the target."""
    return floor(found * (1 - target) / target) + 1 - undecided


@dataclass(frozen=True, eq=False)
class Tally:
    """What the draws prove today. The arrays have one entry for each counted draw."""

    found: int  # F
    pile: int  # U
    undecided: int  # Z
    hits: int  # k
    piles: NDArray[np.int64]  # U_i: the pile's size just before the draw
    since_found: NDArray[np.int64]  # G_i: those of that pile that are now in F or Z
    since_added: NDArray[np.int64]  # A_i: those of today's pile that were not in that one
    target: Fraction
    alpha: float

    @property
    def draws(self) -> int:
        return len(self.piles)

    @property
    def breaking_point(self) -> int:
        return breaking_point(self.found, self.undecided, self.target)

    @property
    def required(self) -> float:
        return required_credit(self.hits, self.alpha)

    def credit(self, missed: int) -> float:
        """λ: the fewest hits to expect from the draws, if this many responsive documents are in the pile."""
        return float(((self.since_found + np.maximum(0, missed - self.since_added)) / self.piles).sum())

    @cached_property
    def contradicted(self) -> bool:
        """The draws turned up far fewer than were later found in the same piles, so they prove nothing."""
        return self.credit(0) >= self.required

    @property
    def exhausted(self) -> bool:
        """Too few documents are left to break the target, whatever they are."""
        return self.breaking_point > self.pile

    @cached_property
    def certified(self) -> bool:
        point = self.breaking_point
        return point >= 1 and (self.exhausted or (not self.contradicted and self.credit(point) >= self.required))

    @cached_property
    def most_missed(self) -> int:
        """M*: the most responsive documents that the pile may hold."""
        if self.contradicted:
            return self.pile
        return bisect_left(range(self.pile + 1), True, key=lambda missed: self.credit(missed) >= self.required) - 1

    @property
    def bound(self) -> float:
        """Recall is at least this, at every look."""
        total = self.found + self.undecided + self.most_missed
        return self.found / total if total else 1.0

    def draws_needed(self, hits: int) -> int:
        """About how many more draws would certify, if the count of hits ends at `hits`."""
        point = self.breaking_point
        if point < 1 or self.contradicted:
            return self.pile
        lacking = max(0, required_credit(hits, self.alpha) - self.credit(point))
        return max(0, min(self.pile - point + 1, ceil((self.pile + 0.5) * -expm1(-lacking / point))))

    @property
    def likely_draws(self) -> int:
        """A forecast, allowing for further hits. It is no part of the proof."""
        credit, hits = self.credit(max(0, self.breaking_point)), self.hits
        shortfall = min(0.5, (self.hits + 5 * _LIKELY_SHORTFALL) / (credit + 5))
        while (more := self.hits + int(shortfall * (required_credit(hits, self.alpha) - credit))) > hits:
            hits = more
        return self.draws_needed(hits)
