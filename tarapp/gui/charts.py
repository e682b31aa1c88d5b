"""Draws a `Chart`, with its reading, a table of its numbers and export."""

import html
from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QPixmap, QShowEvent
from PySide6.QtWidgets import QFrame, QToolButton

from tarapp.domain.charts import LOG_FLOOR, Axis, Chart, Series, Shape
from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, choose_to_save
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import OneLine, Table, column, icon_button, label, row
from tarapp.output.tables import write_csv

_MARKERS = (("o", "●"), ("s", "◼"), ("t1", "▲"), ("d", "◆"), ("t", "▼"), ("star", "★"))  # to differ by more than colour
_SIGNS = {Shape.BARS: "■", Shape.LINE: "━", Shape.GUIDE: "┅"}


class _Scale(pg.AxisItem):  # type: ignore[misc]
    axis = Axis("")

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if names := self.axis.names:  # as many as there is room for
            widths = [QFontMetrics(self.style["tickFont"]).horizontalAdvance(name) for name in names]
            room = max((left + right) / 2 + 8 for left, right in pairwise([0, *widths]))
            every = 1 if room * len(names) <= size else ceil(1.3 * room * len(names) / max(size, 1))
            return [(1, list(range(every // 2, len(names), every)))]
        if self.axis.log:
            return [(1, list(range(0, int(high) + 1, max(1, ceil(high * 18 / max(size, 1))))))]
        # About one label to every 60 pixels across, or 28 up.
        return [(1, self.axis.ticks(low, high, max(2, size / (28 if self.orientation == "left" else 60))))]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.axis.names:
            return [self.axis.names[int(value)] for value in values]
        return [self.axis.shown(10**value if self.axis.log else value) for value in values]


class ChartView(QFrame):
    """With a session, clicking a bar or point lists its documents. Add your own items to `plot` freely."""

    drawn = Signal()

    def __init__(self, session: Session | None = None, chart: Chart | None = None):
        super().__init__()
        self.setProperty("role", "card")
        self._session = session
        self.chart = chart or Chart("", "", Axis(""), Axis(""))
        self._title, self._reading = OneLine("", "strong"), label("", "small", wrap=True)
        self._legend = label("", "small", wrap=True)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._across = label("", "small")
        self._items: list[Any] = []
        self._look: tuple[object, ...] = ()
        scales = {side: _Scale(side, maxTickLength=0) for side in ("left", "bottom")}
        self.plot = pg.PlotWidget(axisItems=scales, enableMenu=False)
        self.plot.setMinimumSize(160, 90)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.scene().sigMouseClicked.connect(self._clicked)
        numbers = icon_button("table", "Show this chart's numbers", self.show_numbers)
        export = icon_button("download-simple", "Export this chart", self.export)
        top = row(self._title, numbers, export, spacing=0, grow=self._title)
        # The lower axis's label shares a line with the legend: below Review, every line is taken from the plot.
        bottom = row(self._legend, self._across, grow=self._legend)
        layout = column(top, self._reading, self.plot, bottom, spacing=2, grow=self.plot)
        layout.setContentsMargins(12, 4, 8, 6)
        self.setLayout(layout)
        theme().changed.connect(self._follow_theme)
        self._draw()

    def showEvent(self, _: QShowEvent) -> None:
        self._follow_theme()

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self._draw()

    def show_numbers(self) -> None:
        columns, rows = self.chart.table()
        axes = None, self.chart.x, self.chart.y, self.chart.y, self.chart.y, None
        used = [at for at in range(len(columns)) if any(values[at] != "" for values in rows)]
        used = [at for at in used if columns[at] not in columns[:at] and (at or len(self.chart.series) > 1)]
        shown = [[_figure(values[at], axes[at]) for at in used] for values in rows]
        table = Table(self.chart.title, [columns[at] for at in used], shown)
        table.setMinimumSize(620, 320)
        Dialog(self, self.chart.title, label(self.chart.reading, "secondary", wrap=True), table).open()

    def export(self) -> None:
        def save(path: Path) -> None:
            if path.suffix.lower() == ".csv":
                write_csv(path, *self.chart.table())
            elif not self._picture().save(str(path)):
                raise TarappError(f"{path} could not be written.")

        choose_to_save(self, "Export this chart", f"{self.chart.title}.png", save, "Picture (*.png);;Numbers (*.csv)")

    def _picture(self) -> QPixmap:
        """The chart at a size fit for a slide, however small it is on screen."""
        large = ChartView(chart=self.chart)
        theme().dress(large)
        large.resize(1000, 620)
        for tool in large.findChildren(QToolButton):
            tool.hide()
        large.grab()  # the first drawing only lays it out
        large.deleteLater()
        return large.grab()

    def _follow_theme(self) -> None:
        if self.isVisible() and self._look[2:] != (theme().name, theme().scale):
            self._draw()

    def _draw(self) -> None:
        chart = self.chart
        self._title.setText(chart.title)
        self._reading.setText(chart.reading)
        self.plot.setAccessibleName(f"{chart.title}. {chart.reading}")
        self._draw_axes()
        while self._items:
            self.plot.removeItem(self._items.pop())
        bars = [series for series in chart.series if series.shape is Shape.BARS]
        for series in chart.series:
            if len(series.x):
                self._items += self._marks(series, bars)
        for item in self._items:
            self.plot.addItem(item)
        self._fit()
        for edge in ("bottom", "left"):  # with nothing to measure, a scale is noise
            self.plot.getAxis(edge).setStyle(showValues=bool(self._items))
        self._legend.setText(" &nbsp; ".join(self._key(series) for series in chart.series if series.name))
        self._legend.setVisible(len(chart.series) > 1)
        self._across.setText(chart.x.label)
        side = Qt.AlignmentFlag.AlignRight if len(chart.series) > 1 else Qt.AlignmentFlag.AlignHCenter
        self._across.setAlignment(side | Qt.AlignmentFlag.AlignTop)
        self.drawn.emit()

    def _marker(self, series: Series) -> tuple[str, str]:
        dotted = [id(other) for other in self.chart.series if other.shape is Shape.POINTS]
        return _MARKERS[dotted.index(id(series)) % len(_MARKERS)]

    def _key(self, series: Series) -> str:
        sign = _SIGNS.get(series.shape) or self._marker(series)[1]
        return (
            f"<nobr><font color='{theme().colour(series.tone).name()}'>{sign}</font> {html.escape(series.name)}</nobr>"
        )

    def _draw_axes(self) -> None:
        look = self.chart.x, self.chart.y, theme().name, theme().scale
        if look == self._look:
            return
        self._look = look
        font, ink = theme().font("small"), theme().colour("secondary")
        font.setPixelSize(font.pixelSize() - 1)
        self.plot.setBackground(theme().colour("surface"))
        for side, axis in (("bottom", self.chart.x), ("left", self.chart.y)):
            scale = self.plot.getAxis(side)
            scale.axis = axis
            scale.enableAutoSIPrefix(False)
            scale.setStyle(tickFont=font, hideOverlappingLabels=False)
            scale.setPen(theme().colour("border"))
            scale.setTextPen(ink)
        style = {"color": ink.name(), "font-size": f"{theme().size('small')}px"}
        self.plot.getAxis("left").setLabel(html.escape(self.chart.y.label), **style)
        self.plot.getAxis("bottom").setHeight(font.pixelSize() + 8)
        self.plot.getPlotItem().layout.setContentsMargins(0, font.pixelSize() // 2, 2 * font.pixelSize(), 0)

    def _up(self, values: Sequence[float]) -> Any:
        heights = np.asarray(values, float)
        return np.log10(np.maximum(heights, 10**LOG_FLOOR)) if self.chart.y.log else heights

    def _bar_places(self, series: Series, bars: list[Series]) -> tuple[Any, float]:
        """Series of bars stand side by side."""
        gaps = np.diff(np.unique(np.concatenate([other.x for other in bars])))
        width = 0.85 * (gaps.min() if len(gaps) else 1) / len(bars)
        place = next(at for at, other in enumerate(bars) if other is series)
        return np.asarray(series.x, float) + (place - (len(bars) - 1) / 2) * width, width

    def _marks(self, series: Series, bars: list[Series]) -> list[Any]:
        colour, x, y = theme().colour(series.tone), np.asarray(series.x, float), self._up(series.y)
        if series.shape is Shape.BARS:
            x, width = self._bar_places(series, bars)
            base = LOG_FLOOR if self.chart.y.log else 0
            marks = [pg.BarGraphItem(x=x, y0=base, height=y - base, width=width, brush=colour, pen=pg.mkPen(None))]
        elif series.shape is Shape.POINTS:
            marks = [pg.ScatterPlotItem(x, y, size=8, symbol=self._marker(series)[0], brush=colour, pen=None)]
        else:
            width, style = (1, Qt.PenStyle.DashLine) if series.shape is Shape.GUIDE else (2, Qt.PenStyle.SolidLine)
            pen = pg.mkPen(colour, width=width * self.devicePixelRatioF(), style=style)
            marks = [pg.PlotCurveItem(x, y, pen=pen, antialias=True, connect="finite")]
        if len(series.low):
            low, high = self._up(series.low), self._up(series.high)
            if series.shape is Shape.LINE:
                colour.setAlpha(45)
                marks.append(pg.FillBetweenItem(pg.PlotCurveItem(x, low), pg.PlotCurveItem(x, high), colour))
            else:
                ink = theme().colour("text") if series.shape is Shape.BARS else colour
                pen = pg.mkPen(ink, width=self.devicePixelRatioF())
                marks.append(pg.ErrorBarItem(x=x, y=y, top=high - y, bottom=y - low, pen=pen))
        return marks

    def _fit(self) -> None:
        chart, box = self.chart, self.plot.getViewBox()
        if chart.x.limits:
            box.setXRange(*chart.x.limits, padding=0.03)
        else:
            box.enableAutoRange(box.XAxis)
        heights = self._up([y for series in chart.series for y in (*series.y, *series.high)])
        heights = heights[np.isfinite(heights)]
        natural = (LOG_FLOOR if chart.y.log else heights.min(initial=0)), heights.max(initial=0) or 1
        low, high = self._up(chart.y.limits) if chart.y.limits else natural
        box.setYRange(low - (0 if chart.y.log else 0.03 * (high - low)), high + 0.08 * (high - low), padding=0)

    def _clicked(self, event: Any) -> None:
        box = self.plot.getViewBox()
        if not self._session or not box.sceneBoundingRect().contains(event.scenePos()):
            return
        point, bars = box.mapSceneToView(event.scenePos()), [s for s in self.chart.series if s.shape is Shape.BARS]
        across, up = box.viewPixelSize()
        near = []
        for series in self.chart.series:
            is_bar = series.shape is Shape.BARS
            places = self._bar_places(series, bars)[0] if is_bar and series.documents else series.x
            for x, y, numbers in zip(places, self._up(series.y), series.documents, strict=False):
                if len(numbers):
                    distance = np.hypot((x - point.x()) / across, 0 if is_bar else (y - point.y()) / up)
                    name = self.chart.x.names[round(x)] if self.chart.x.names else series.name
                    near.append((distance, name, numbers))
        if near and (nearest := min(near, key=lambda found: found[0]))[0] < 30:
            _, name, numbers = nearest
            self._session.list_documents(f"{self.chart.title}: {name}", self._session.matter.catalogue.mask(numbers))


def _figure(value: str | float, axis: Axis | None) -> str:
    if isinstance(value, str):
        return value
    return f"{value:.2%}" if axis and axis.percent else f"{round(value, 4):,.9g}"
