"""Draws a `Chart` as SVG, which both forms of a report show."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, isfinite, log10

import numpy as np

from tarapp.domain.charts import LOG_FLOOR, Axis, Chart, Series, Shape
from tarapp.domain.resources import RESOURCES

COLOURS = json.loads((RESOURCES / "themes/colours.json").read_text("utf-8"))["light"]
WIDTH, HEIGHT = 672, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 66, WIDTH - 22, 30, HEIGHT - 42
_LETTER = 6  # about how wide a letter is


@dataclass(frozen=True)
class _Scale:
    axis: Axis
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def fitting(cls, axis: Axis, values: Sequence[float], start: float, end: float, room: float = 0) -> "_Scale":
        seen = [value for value in axis.limits or values if isfinite(value)] or [0]
        if axis.log:
            return cls(axis, LOG_FLOOR, log10(max(*seen, 10)), start, end)
        if axis.names:
            return cls(axis, -0.5, len(axis.names) - 0.5, start, end)
        if axis.limits:
            return cls(axis, min(seen), max(*seen, min(seen) + 1e-9), start, end)
        return cls(axis, min(0, min(seen) - room), max(seen) + room or 1, start, end)

    def __call__(self, value: float) -> float:
        value = log10(max(value, 10**LOG_FLOOR)) if self.axis.log else value
        along = min(1, max(0, (value - self.low) / ((self.high - self.low) or 1)))
        return round(self.start + along * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        if names := self.axis.names:
            every = ceil(len(names) / 12)
            letters = int(abs(self.end - self.start) * every / len(names) / _LETTER)
            short = [name if len(name) <= letters else f"{name[: letters - 1]}…" for name in names]
            return [(at, short[at]) for at in range(0, len(short), every)]
        if self.axis.log:
            return [(10**power, f"{10**power:,}") for power in range(int(self.high) + 1)]
        return [(value, self.axis.shown(value)) for value in self.axis.ticks(self.low, self.high, 6)]


def _escaped(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return escape("".join(filter(str.isprintable, text)))


def _text(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{COLOURS["secondary"]}" {more}>{_escaped(text)}</text>'


def _line(points: Sequence[tuple[float, float]], colour: str, more: str = "") -> str:
    return f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}" fill="none" stroke="{colour}" {more}/>'


def _marks(series: Series, across: _Scale, up: _Scale, shift: float, width: float) -> Iterator[str]:
    colour = COLOURS[series.tone]
    kept = [at for at, y in enumerate(series.y) if isfinite(y)]
    points = [(across(series.x[at] + shift), up(series.y[at])) for at in kept]
    ranges = [(across(series.x[at] + shift), up(series.low[at]), up(series.high[at])) for at in kept if len(series.low)]
    if series.shape is Shape.BARS:
        for at in kept:
            left, right = (across(series.x[at] + shift + side * width / 2) for side in (-1, 1))
            top, foot = sorted((up(series.y[at]), up(0)))
            yield f'<rect x="{left}" y="{top}" width="{right - left:.1f}" height="{foot - top:.1f}" fill="{colour}"/>'
    elif series.shape is Shape.POINTS:
        yield from (f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>' for x, y in points)
    elif points:
        yield _line(points, colour, 'stroke-dasharray="5,4"' if series.shape is Shape.GUIDE else 'stroke-width="2"')
    if series.shape is Shape.LINE and ranges:
        edge = [f"{x},{low}" for x, low, _ in ranges] + [f"{x},{high}" for x, _, high in reversed(ranges)]
        yield f'<polygon points="{" ".join(edge)}" fill="{colour}" fill-opacity="0.15"/>'
    else:
        ink = COLOURS["text"] if series.shape is Shape.BARS else colour
        yield from (_line([(x, low), (x, high)], ink) for x, low, high in ranges)


def _legend(chart: Chart) -> Iterator[str]:
    x = _LEFT
    for series in (series for series in chart.series if series.name and len(chart.series) > 1):
        pen = {Shape.GUIDE: 'stroke-dasharray="4,2"', Shape.LINE: 'stroke-width="2"'}.get(series.shape)
        yield _line([(x, 11), (x + 10, 11)], COLOURS[series.tone], pen or 'stroke-width="8"')
        yield _text(x + 14, 15, series.name, "start")
        x += 28 + _LETTER * len(series.name)


def drawing(chart: Chart, font: str = "Liberation Sans, Arial, sans-serif") -> str:
    bars = [series for series in chart.series if series.shape is Shape.BARS]
    gaps = np.diff(np.unique([x for series in bars for x in series.x]))
    slot = float(gaps.min()) if len(gaps) else 1
    xs = [x for series in chart.series for x in series.x]
    heights = [1.05 * y for series in chart.series for y in (*series.y, *series.high)]
    across = _Scale.fitting(chart.x, xs, _LEFT, _RIGHT, slot / 2 if bars else 0)
    up = _Scale.fitting(chart.y, heights, _BOTTOM, _TOP)
    parts = [*_legend(chart), _line([(_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], COLOURS["muted"])]
    for value, name in up.ticks():
        parts.append(_line([(_LEFT, up(value)), (_RIGHT, up(value))], COLOURS["border"], 'stroke-width="0.6"'))
        parts.append(_text(_LEFT - 7, up(value) + 4, name, "end"))
    parts += [_text(across(value), _BOTTOM + 16, name) for value, name in across.ticks()]
    parts.append(_text((_LEFT + _RIGHT) / 2, HEIGHT - 6, chart.x.label))
    parts.append(_text(-(_TOP + _BOTTOM) / 2, 12, chart.y.label, more='transform="rotate(-90)"'))
    width = 0.85 * slot / max(1, len(bars))
    for series in chart.series:
        place = next((at - (len(bars) - 1) / 2 for at, other in enumerate(bars) if other is series), 0)
        parts += _marks(series, across, up, place * width, width)
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{_escaped(chart.title)}" '
        f'font-family="{font}" font-size="11" font-weight="normal">{"".join(parts)}</svg>'
    )
