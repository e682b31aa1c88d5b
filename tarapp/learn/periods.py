"""Responsive documents cluster in time, so the weeks in which they have been found count for something."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.learn.terms import Places, Weights

_SPANS = (7, 45)  # days over which a find's influence falls to 1/e
_FURTHEST = 20 * 365  # days from the middle date; beyond it, a date is more likely wrong than old
_WEIGHT = 0.06
_HALF_TRUSTED = 15  # responsive documents


class Periods:
    def __init__(self, days: Places, families: Numbers):
        days = np.where(days > 0, days, days[families])  # an undated attachment takes its email's date
        middle = int(np.median(days[days > 0])) if days.any() else 0
        dated: Mask = (days > 0) & (np.abs(days - middle) < _FURTHEST)
        self._days = np.where(dated, days - days[dated].min(initial=middle) + 1, 0).astype(np.intp)  # 0 is undated
        self._documents = np.bincount(self._days)[1:]

    def effects(self, responsive: Numbers) -> Weights | float:
        """For each document, from the log of responsive documents found near its date over those that chance gives."""
        found = np.bincount(self._days[responsive], minlength=len(self._documents) + 1)[1:]
        if not (total := found.sum()):
            return 0.0
        expected = self._documents * total / self._documents.sum()
        lift = sum(np.log((_spread(found, span) + 1) / (_spread(expected, span) + 1)) for span in _SPANS)
        effects: Weights = np.r_[0, _WEIGHT * total / (total + _HALF_TRUSTED) * lift].astype(np.float32)
        return effects.take(self._days)


def _spread(counts: NDArray[Any], span: int) -> NDArray[Any]:
    reach = 4 * span
    return np.convolve(counts, np.exp(-np.abs(np.arange(-reach, reach + 1)) / span))[reach:-reach]
