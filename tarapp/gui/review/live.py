"""The charts below Review."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from tarapp.domain.charts import Chart
from tarapp.gui.charts import ChartView
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.validate.elusion import ElusionPanel
from tarapp.gui.view import View
from tarapp.gui.widgets import column, holder, icon_button, label, row
from tarapp.matter import progress
from tarapp.matter.matter import Matter

_NO_LIMIT = 16777215  # Qt's own for a widget's size


class LiveChart(View):
    pause_ms = 1000

    def __init__(self, session: Session, make: Callable[[Matter], Chart]):
        super().__init__(session)
        self._make = make
        self.view = ChartView(session)
        self.setLayout(row(self.view))

    def refresh(self) -> None:
        self.session.tasks.fetch(self, lambda: self._make(self.matter), self.view.show_chart)


class LiveCharts(QWidget):
    toggled = Signal()

    def __init__(self, session: Session):
        super().__init__()
        self._matter = session.matter
        self.folded = False
        self.scores, self.calibration, self.gain, self.rate = (
            LiveChart(session, make)
            for make in (progress.score_chart, progress.calibration_chart, progress.gain_chart, progress.rate_chart)
        )
        self.elusion = ElusionPanel(session)
        self._tabs, self._pages = QTabBar(expanding=False), QStackedWidget()
        self._tabs.setAccessibleName("Charts")
        for title, panels in (
            ("Scores and recall", (self.scores, self.calibration, self.elusion)),
            ("Progress", (self.gain, self.rate)),
        ):
            layout = row(*panels)
            for panel in panels:
                layout.setStretchFactor(panel, 1)
            self._tabs.addTab(title)
            self._pages.addWidget(holder(layout))
        self._tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self._fold = icon_button("caret-down", "Show or hide the charts (C)", self.toggle)
        self._top = holder(row(self._tabs, None, label("A score is not a probability.", "small"), self._fold))
        self.setLayout(column(self._top, self._pages, spacing=4, grow=self._pages))
        if self._matter.setting("charts hidden"):
            self.toggle()
        session.closing.connect(lambda: session.tasks.write(self._remember))

    def toggle(self) -> None:
        self.folded = not self.folded
        self._pages.setHidden(self.folded)
        self.setMaximumHeight(self._top.sizeHint().height() if self.folded else _NO_LIMIT)
        theme().set_icon(self._fold, "caret-up" if self.folded else "caret-down")
        self.toggled.emit()

    def turn(self) -> None:
        if self._tabs.isTabVisible(1):
            self._tabs.setCurrentIndex(1 - self._tabs.currentIndex())

    def set_blind(self, blind: bool) -> None:
        """In a blind queue, a chart that moved would tell the reviewer about the document just coded."""
        for chart in (self.scores, self.calibration, self.gain, self.rate):
            chart.setHidden(blind)
        self._tabs.setTabVisible(1, not blind)

    def _remember(self) -> None:
        self._matter.remember("charts hidden", self.folded)
