"""When a random draw is worth more than the next ranked document. It changes the cost, never the guarantee."""

from bisect import bisect_right
from dataclasses import dataclass, field
from math import ceil

import numpy as np

from tarapp.domain.arrays import Numbers


@dataclass
class Gain:
    """Documents read in ranked order, and the responsive among them. Calls that came together are one step."""

    read: list[int] = field(default_factory=lambda: [0])
    found: list[int] = field(default_factory=lambda: [0])

    def add(self, read: int, found: int, same_step: bool = False) -> None:
        totals = self.read[-1] + read, self.found[-1] + found
        if same_step and len(self.read) > 1:
            del self.read[-1], self.found[-1]
        self.read.append(totals[0])
        self.found.append(totals[1])

    def found_in_last(self, count: float) -> float:
        start = max(0, self.read[-1] - count)
        at = bisect_right(self.read, start)
        return self.found[-1] - float(np.interp(start, self.read[at - 1 : at + 1], self.found[at - 1 : at + 1]))

    def curve(self) -> Numbers:
        """How many were found after each document."""
        return np.interp(np.arange(1, self.read[-1] + 1), self.read, self.found).astype(np.int64)


@dataclass(frozen=True, slots=True)
class Pacing:
    patience: float = 150  # the larger, the longer ranked review goes on
    most_rate: float = 0.15
    fewest_read: int = 200
    window_finds: float = 5
    fewest_in_window: int = 100
    after_hit: float = 0.5
    ranked_share: float = 0.1  # of what is served while drawing, so that no reviewer can be sure of the route
    batch: int = 20

    def worth_drawing(self, gain: Gain, found: int, pile: int) -> bool:
        """Each find shortens the proof, so ranked review pays for as long as it finds enough."""
        read = gain.read[-1]
        if read < self.fewest_read or not found or not pile:
            return False
        rate = min(self.most_rate, found**2 / (self.patience * pile))
        window = min(max(self.fewest_in_window, self.window_finds / rate), read / 4)
        return gain.found_in_last(window) < rate * window

    def reads_after_hit(self, pile: int, breaking_point: int) -> int:
        """A hit may be the first of a kind, so the retrained ranking gets a turn."""
        return ceil(self.after_hit * pile / max(1, breaking_point))

    def batch_size(self, needed: int) -> int:
        return max(1, min(needed, max(self.batch, needed // 10)))
