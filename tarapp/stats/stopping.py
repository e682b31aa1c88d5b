"""Published stopping rules. The knee and the budget only prompt; QBCB and the target method carry a guarantee."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.loading import ONE_AT_A_TIME

TARGET_SET = 10


@dataclass(frozen=True, slots=True)
class Knee:
    """After Cormack and Grossman (2016)."""

    at: int
    ratio: float  # the rate of finding before the knee, over the rate after it
    read: int
    found: int

    @property
    def ratio_needed(self) -> int:
        return 156 - min(self.found, 150)

    @property
    def reached(self) -> bool:
        return self.read >= 1000 and self.ratio >= self.ratio_needed

    def budget_spent(self, documents: int) -> bool:
        return self.read >= 0.75 * documents or (self.ratio >= 6 and self.read * self.found >= 10 * documents)


def knee(found: Numbers) -> Knee | None:
    """From the count of responsive documents found after each one read."""
    read = len(found)
    if read < 2:
        return None
    total = int(found[-1])
    at = int((found[:-1] * read - np.arange(1, read) * total).argmax()) + 1
    before = int(found[at - 1])
    return Knee(at, (before / at) / ((1 + total - before) / (read - at)), read, total)


def qbcb_rank(responsive: int, target: Fraction, confidence: Fraction) -> int | None:
    """How many of a sample's responsive documents must be reached (Lewis, Yang and Frieder 2021). None if too few."""
    with ONE_AT_A_TIME:
        from scipy.special import bdtr

    enough = np.flatnonzero(bdtr(np.arange(responsive), responsive, float(target)) >= float(confidence))
    return int(enough[0]) + 1 if len(enough) else None


def target_method_confidence(target: Fraction) -> float:
    """The chance that reaching ten random responsive documents reaches the target."""
    return float(1 - target**TARGET_SET)
