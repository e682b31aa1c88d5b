"""How a chosen set of documents fares on a control set."""

from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.stats.intervals import ALPHA, Interval, proportion


def _f1(overlap: float) -> float:
    return 2 * overlap / (1 + overlap)


@dataclass(frozen=True, slots=True)
class Confusion:
    caught: int  # responsive and chosen
    extra: int  # not responsive, but chosen
    missed: int
    cleared: int

    @classmethod
    def of(cls, chosen: Mask, responsive: Mask, undecided: Mask | None = None) -> "Confusion":
        """An undecided document counts against the producing party, on either side of the line."""
        truth = responsive if undecided is None else np.where(undecided, ~chosen, responsive)
        cells = chosen & truth, chosen & ~truth, ~chosen & truth, ~chosen & ~truth
        return cls(*(int(np.count_nonzero(cell)) for cell in cells))

    def measures(self, alpha: float = ALPHA) -> dict[str, Interval]:
        """Each is a sampled proportion. F1 rises with one, the overlap, so its interval is exact too."""
        caught, extra, missed, cleared = self.caught, self.extra, self.missed, self.cleared
        overlap = proportion(caught, caught + extra + missed, alpha=alpha)
        return {
            "recall": proportion(caught, caught + missed, alpha=alpha),
            "precision": proportion(caught, caught + extra, alpha=alpha),
            "f1": Interval(overlap.estimate and _f1(overlap.estimate), _f1(overlap.low), _f1(overlap.high)),
            "accuracy": proportion(caught + cleared, caught + extra + missed + cleared, alpha=alpha),
            "elusion": proportion(missed, missed + cleared, alpha=alpha),
        }
