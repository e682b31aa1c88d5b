"""How documents divide by day, month or year."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.catalogue import NO_DATE
from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone

_OUTER = 0.05  # of the dated documents, at each end
_YEAR = 365 * 86400


@dataclass(frozen=True, eq=False)
class Timeline:
    periods: dict[str, Numbers]  # named as a search would: 2001, 2001-03 or 2001-03-31
    earlier: int
    later: int
    undated: int

    @property
    def outside(self) -> dict[str, int]:
        """The documents that no period holds."""
        return {"earlier": self.earlier, "later": self.later, "undated": self.undated}

    def chart(self, what: str) -> Chart:
        names, counts = list(self.periods), [len(numbers) for numbers in self.periods.values()]
        hidden = ", ".join(f"{count:,} {name}" for name, count in self.outside.items() if count)
        unit, most = {4: "Year", 7: "Month", 10: "Day"}[len(names[0])] if names else "Date", max(counts, default=0)
        peak = (
            f"The busiest {unit.lower()} is {names[counts.index(most)]}, with {most:,}."
            if names
            else "None has a date."
        )
        bars = Series(what, Shape.BARS, Tone.ACCENT, range(len(names)), counts, documents=list(self.periods.values()))
        across = Axis(unit, (-0.6, len(names) - 0.4), names=names)
        up = Axis(what, (0, 5)) if most < 5 else Axis(what)  # or the ticks are fractions of a document
        return Chart(f"{what} by date", peak + f" Not shown: {hidden}." * bool(hidden), across, up, [bars])


def timeline(dates: Numbers, chosen: Mask, zone: ZoneInfo) -> Timeline:
    numbers = np.flatnonzero(chosen & (dates != NO_DATE))
    numbers = numbers[dates[numbers].argsort()]
    names, starts = _periods(dates[numbers], zone) if len(numbers) else ([], [0])
    earlier, *within, later = np.split(numbers, dates[numbers].searchsorted(starts))
    return Timeline(dict(zip(names, within, strict=True)), len(earlier), len(later), int(chosen.sum()) - len(numbers))


def _bulk(dated: Numbers) -> Numbers:
    """Wrong clocks must not flatten the chart, so dates far beyond the middle nine tenths are left out."""
    outer = min(int(len(dated) * _OUTER) + 1, len(dated) // 5)
    first, last = dated[outer], dated[-1 - outer]
    reach = max(last - first, _YEAR)
    return dated[dated.searchsorted(first - reach) : dated.searchsorted(last + reach, "right")]


def _periods(dated: Numbers, zone: ZoneInfo) -> tuple[list[str], list[float]]:
    """The periods that span these sorted dates, and the moments at which they begin and the last one ends."""
    ends = np.clip(_bulk(dated)[[0, -1]], -(2**33), 2**34).tolist()
    epoch = datetime.fromtimestamp(0, UTC)
    first, last = (np.datetime64((epoch + timedelta(seconds=end)).astimezone(zone).date()) for end in ends)
    days = int((last - first).astype(int))
    unit = "D" if days <= 62 else "M" if days <= 8 * 365 else "Y"
    start, end = (int(day.astype(f"M8[{unit}]").astype(np.int64)) for day in (first, last))
    periods = np.arange(start, end + 2).astype(f"M8[{unit}]")
    starts = [datetime.combine(day, time(), zone).timestamp() for day in periods.astype("M8[D]").tolist()]
    return [str(period) for period in periods[:-1]], starts
