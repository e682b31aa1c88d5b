"""How far two blind codings of the same documents agree."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Agreement:
    """Counts, or weights if the sample was stratified. A figure whose denominator is zero is None."""

    both: float
    first_only: float
    second_only: float
    neither: float

    @classmethod
    def of(cls, pairs: Iterable[tuple[bool, bool]]) -> "Agreement":
        """From whether the first and the second reviewer called each document responsive."""
        seen = [(bool(first), bool(second)) for first, second in pairs]
        return cls(*(seen.count(cell) for cell in ((True, True), (True, False), (False, True), (False, False))))

    @property
    def total(self) -> float:
        return self.both + self.first_only + self.second_only + self.neither

    @property
    def raw(self) -> float | None:
        return (self.both + self.neither) / self.total if self.total else None

    @property
    def overlap(self) -> float | None:
        either = self.both + self.first_only + self.second_only
        return self.both / either if either else None

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa."""
        a, b, c, d = self.both, self.first_only, self.second_only, self.neither
        room = (a + b) * (b + d) + (a + c) * (c + d)
        return 2 * (a * d - b * c) / room if room else None
