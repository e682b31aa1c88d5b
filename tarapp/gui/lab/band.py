"""Each classifier's scores by call, under one band that the user drags."""

from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QSizePolicy, QWidget

from tarapp.gui.charts import ChartView
from tarapp.gui.lab.page import LabPage
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import OneLine, column, label, row
from tarapp.matter.lab.results import USUAL_BAND, Band, band_reading, histogram
from tarapp.matter.lab.trials import KEYWORDS, NAMES, Comparison, Trial

_ACROSS = 5
_KEY = (
    "Test documents by score: blue bars are responsive, and the orange beside them are not. "
    "Each step up the scale is ten times as many. Drag the grey band."
)


class Histogram(ChartView):
    dragged = Signal(float, float)

    def __init__(self, session: Session):
        super().__init__(session)
        self.showing: tuple[Trial, bool] | None = None
        self.region = pg.LinearRegionItem(USUAL_BAND, bounds=(0, 1))
        self.region.setZValue(10)
        self.region.sigRegionChanged.connect(lambda: self.dragged.emit(*self.region.getRegion()))
        self.plot.addItem(self.region, ignoreBounds=True)
        self._reading.setProperty("role", "")
        self._across.hide()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # or each new one moves the others
        self.drawn.connect(self._legend.hide)  # the page says it once for all ten
        theme().changed.connect(self._colour)
        self._colour()

    def show_band(self, band: Band) -> None:
        """It is quick enough to follow the mouse: the bars are not drawn again."""
        if not self.region.moving and not any(line.moving for line in self.region.lines):
            with QSignalBlocker(self.region):
                self.region.setRegion(band)
        if self.showing:
            trial, calibrated = self.showing
            self.chart = replace(self.chart, reading=band_reading(trial, band, calibrated))
            self._reading.setText(self.chart.reading)
            self.plot.setAccessibleName(f"{self.chart.title}. {self.chart.reading}")

    def _colour(self) -> None:
        fill = theme().colour("secondary")
        fill.setAlpha(40)
        self.region.setBrush(fill)
        self.region.setHoverBrush(fill)
        for line in self.region.lines:
            line.setPen(theme().colour("secondary"))
            line.setHoverPen(theme().colour("accent"), width=3)


class BandPage(LabPage):
    def __init__(self, session: Session):
        super().__init__(session)
        self.histograms: dict[str, Histogram] = {}
        self.low, self.high = (QDoubleSpinBox(maximum=1, singleStep=0.05, value=end) for end in USUAL_BAND)
        self.low.setAccessibleName("Band from")
        self.high.setAccessibleName("Band to")
        self.calibrated = QCheckBox("After calibration")
        self._summary = OneLine("", "secondary")
        self._grid = QGridLayout()
        self._grid.setSpacing(8)
        for at in range(len(NAMES)):
            self._grid.setColumnStretch(at % _ACROSS, 1)
            self._grid.setRowStretch(at // _ACROSS, 1)
            self._grid.addWidget(QWidget(), *divmod(at, _ACROSS))  # an empty cell would have no spacing
        ends = label("Send to review the scores from"), self.low, label("to"), self.high
        controls = row(*ends, self.calibrated, self._summary, grow=self._summary)
        self.setLayout(column(controls, OneLine(_KEY, "small"), self._grid, spacing=6, grow=self._grid))
        self._drawer = QTimer(self, interval=15)  # one chart a turn, since all ten at once would stall the window
        self._drawer.timeout.connect(self._draw_one)
        session.closing.connect(self._drawer.stop)
        self.low.valueChanged.connect(self._moved)
        self.high.valueChanged.connect(self._moved)
        self.calibrated.toggled.connect(self.redraw)

    @property
    def band(self) -> Band:
        low, high = sorted((self.low.value(), self.high.value()))
        return low, high

    def draw(self, comparison: Comparison) -> None:
        for name, chart in self.histograms.items():
            chart.setVisible(name in comparison.trials)
        self._drawer.start()
        self._moved()

    def _draw_one(self) -> None:
        comparison, calibrated = self.comparison, self.calibrated.isChecked()
        for name, trial in comparison.trials.items() if comparison and self.isVisible() else ():
            if name not in self.histograms:
                self.histograms[name] = Histogram(self.session)
                self.histograms[name].dragged.connect(self._drag)
                self._grid.addWidget(self.histograms[name], *divmod(NAMES.index(name), _ACROSS))
                return
            if comparison and (chart := self.histograms[name]).showing != (trial, calibrated):
                chart.showing = trial, calibrated
                chart.show_chart(histogram(comparison, trial, calibrated))
                chart.show_band(self.band)
                return
        self._drawer.stop()

    def _drag(self, low: float, high: float) -> None:
        with QSignalBlocker(self.low), QSignalBlocker(self.high):
            self.low.setValue(low)
            self.high.setValue(high)
        self._moved()

    def _moved(self) -> None:
        for chart in self.histograms.values():
            chart.show_band(self.band)
        trials = self.comparison.trials.values() if self.comparison else ()
        sent = [
            trial.in_band(self.band, self.calibrated.isChecked()).sum() for trial in trials if trial.name != KEYWORDS
        ]
        if self.comparison and sent:
            self._summary.setText(
                f"This band sends from {min(sent):,} to {max(sent):,} of the "
                f"{len(self.comparison.split.test):,} test documents, depending on the classifier."
            )
