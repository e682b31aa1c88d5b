"""What the review has cost and saved, at the reviewer's pace and prices."""

from dataclasses import asdict, dataclass
from statistics import fmean

from tarapp.domain.calls import Call
from tarapp.domain.counting import plural
from tarapp.matter.coding import CALL
from tarapp.matter.matter import Matter
from tarapp.matter.register import was_read
from tarapp.matter.validation.population import count
from tarapp.matter.validation.proof import proof_of
from tarapp.matter.validation.ranked import ranked_gain
from tarapp.matter.validation.results import results_of
from tarapp.matter.validation.samples import Purpose
from tarapp.stats.costs import Prices

PRICES = "prices"
_USUAL_PACE, _FEWEST_TIMED, _RECENT = 50, 20, 100


@dataclass(frozen=True, slots=True)
class Pace:
    per_hour: float
    measured: bool

    def hours(self, documents: float) -> float:
        return round(documents / self.per_hour, 1)

    def __str__(self) -> str:
        source = "your own pace" if self.measured else "a usual pace, until you have coded 20 on screen"
        return f"{self.per_hour:,.0f} documents an hour ({source})"


def pace_of(matter: Matter) -> Pace:
    recent = [mark for mark in matter.ledger.of_kind(CALL)[-5000:] if mark.reviewer == matter.reviewer]
    timed = [mark.payload["seconds"] for mark in recent if mark.payload.get("seconds")][-500:]
    return Pace(3600 / fmean(timed), True) if len(timed) >= _FEWEST_TIMED else Pace(_USUAL_PACE, False)


def prices_of(matter: Matter) -> Prices:
    return Prices(**matter.ledger.latest(PRICES))


def set_prices(matter: Matter, prices: Prices) -> None:
    if prices != prices_of(matter):
        matter.ledger.replace(PRICES, asdict(prices))


@dataclass(frozen=True, slots=True)
class Spending:
    prices: Prices
    pace: Pace
    read: int  # samples and second looks too
    never_read: int
    reads_for_each_find: float | None  # of late; None if nothing was found
    recent: int
    missed: tuple[int, int]
    missed_source: str
    over: int

    @property
    def total(self) -> tuple[float, float]:
        low, high = (self.prices.total(self.read, missed, self.over) for missed in self.missed)
        return low, high

    @property
    def saved(self) -> float:
        return self.never_read * self.prices.read

    @property
    def next_find(self) -> str:
        if not self.recent:
            return "Known once review has begun"
        if (reads := self.reads_for_each_find) is None:
            return f"More than {self.recent * self.prices.read:,.2f}: nothing responsive in the last {self.recent:,}"
        verdict = "still pays" if self.prices.reading_pays(1 / reads) else "costs more than missing it"
        return f"Costs {reads * self.prices.read:,.2f}, at {reads:,.1f} documents read for each. Reading {verdict}."

    def facts(self) -> list[tuple[str, str]]:
        pace, saved, price = self.pace, self.never_read, self.prices.read
        return [
            ("Each further responsive document", self.next_find),
            (
                "So far, with second looks",
                f"{plural(self.read, 'reading')}: {pace.hours(self.read):,} hours, costing {self.read * price:,.2f}",
            ),
            ("Responsive documents missed", f"{self.missed[0]:,} to {self.missed[1]:,}, {self.missed_source}"),
            ("Not responsive, but to be produced", f"About {self.over:,}"),
            ("Total cost at your prices", f"{self.total[0]:,.2f} to {self.total[1]:,.2f}"),
            (
                "Saved against reading everything",
                f"{plural(saved, 'reading')}: {pace.hours(saved):,} hours, worth {self.saved:,.2f}",
            ),
            ("Pace", str(pace)),
        ]


def spending_of(matter: Matter) -> Spending:
    with matter.ledger.lock:
        proof, gain, responsive = proof_of(matter), ranked_gain(matter), count(matter.coding.responsive)
        readings = (mark.payload for mark in matter.ledger.of_kind(CALL) if was_read(mark))
        read = sum(len(call["documents"]) for call in readings if call["value"] != Call.SKIP)
        recent = min(gain.read[-1], _RECENT)
        finds = gain.found_in_last(recent) if recent else 0
    tally, over = proof.tally, 0
    missed = tally.undecided, tally.undecided + tally.most_missed
    source = "by the certificate" if tally.draws or not tally.pile else "until a sample narrows it"
    for result in results_of(matter):
        if result.stale or result.sample.design["subject"]:
            continue
        if (precision := result.measures.get("Precision")) and precision.estimate is not None:
            over = round(responsive * (1 - precision.estimate))
        if result.measures and result.sample.purpose is Purpose.ELUSION:
            left = [row.counts.bounds(result.sample.alpha / 2) for row in result.rows if not row.produced]
            missed, source = left[0] if left else (0, 0), f"by sample {result.sample.name}"
    per_find = recent / finds if finds else None
    saved = max(0, proof.covered - read)
    return Spending(prices_of(matter), pace_of(matter), read, saved, per_find, recent, missed, source, over)
