"""A chart as plain data, which the window and the reports each draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import ceil, floor, log10

from tarapp.domain.arrays import Numbers

LOG_FLOOR = -0.3  # the foot of a log axis, so that a count of one still has a bar


class Shape(StrEnum):
    BARS = "bars"
    LINE = "line"
    POINTS = "points"
    GUIDE = "guide"  # a dashed line to compare with


class Tone(StrEnum):
    """What a colour means; the theme says which colour that is."""

    ACCENT = "accent"
    RESPONSIVE = "responsive"
    NOT_RESPONSIVE = "not_responsive"
    MUTED = "muted"
    GREEN = "green"
    PURPLE = "purple"
    SKY = "sky"
    GOLD = "gold"
    BROWN = "brown"
    INK = "text"


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    shape: Shape
    tone: Tone
    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] = ()  # with `high`, an interval around each y
    high: Sequence[float] = ()
    documents: Sequence[Numbers] = ()  # those behind each bar or point


@dataclass(frozen=True, slots=True)
class Axis:
    label: str
    limits: tuple[float, float] | None = None
    percent: bool = False  # values are fractions, shown as percentages
    log: bool = False  # for counts of very different sizes
    names: Sequence[str] = ()  # for categories, which stand at 0, 1, 2, ...

    def ticks(self, low: float, high: float, most: float) -> list[float]:
        """Round values to label, about `most` of them at most. An axis that runs past 2 gets whole numbers."""
        if high <= low:
            return []
        rough = (high - low) / most
        step = next(step for size in (1, 2, 2.5, 5, 10) if (step := size * 10.0 ** floor(log10(rough))) >= rough)
        step = ceil(step) if high > 2 and not self.percent else step
        return [at * step for at in range(ceil(low / step), floor(high / step + 1e-9) + 1)]

    def shown(self, value: float) -> str:
        return f"{value * 100:.3g}%" if self.percent else f"{value:,.9g}"


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    reading: str  # one line that says what the chart shows now
    x: Axis
    y: Axis
    series: Sequence[Series] = ()

    def table(self) -> tuple[list[str], list[list[str | float]]]:
        """The chart's numbers, as column names and rows."""
        rows: list[list[str | float]] = []
        for series in self.series:
            for at, (x, y) in enumerate(zip(series.x, series.y, strict=True)):
                interval: list[str | float] = [series.low[at], series.high[at]] if len(series.low) else ["", ""]
                documents = len(series.documents[at]) if series.documents else ""
                rows.append([series.name, self.x.names[int(x)] if self.x.names else x, y, *interval, documents])
        return ["Series", self.x.label, self.y.label, "Interval from", "Interval to", "Documents"], rows
