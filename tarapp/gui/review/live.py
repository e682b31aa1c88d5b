"""Review's charts."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTabBar, QWidget

from tarapp.domain.charts import Chart
from tarapp.gui.charts import ChartView
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.validate.elusion import ElusionPanel
from tarapp.gui.view import View
from tarapp.gui.widgets import column, holder, icon_button, row
from tarapp.matter.matter import Matter
from tarapp.matter.review import progress
from tarapp.matter.review.cycle import Review
from tarapp.matter.validation.proof import goal_of

_NO_LIMIT = 16777215  # Qt's own for a widget's size
WIDTH, HEIGHT = 366, 230
_TALL = 900  # a screen's height, from which there is room for charts across the window


class LiveChart(View):
    pause_ms = 1000

    def __init__(self, session: Session, make: Callable[[Matter], Chart]):
        super().__init__(session)
        self._make, self._row = make, row()
        self.setLayout(self._row)

    @cached_property
    def view(self) -> ChartView:
        self._row.addWidget(view := ChartView(self.session))
        return view

    def refresh(self) -> None:
        self.session.tasks.fetch(self, partial(self._make, self.matter), lambda chart: self.view.show_chart(chart))


class LiveCharts(QWidget):
    """On a short screen they stand under the list, one at a time, and leave the document the window's whole height."""

    moved = Signal()

    def __init__(self, session: Session):
        super().__init__()
        self._matter, self._blind, self._proving = session.matter, False, False
        self.folded = bool(self._matter.setting("charts hidden"))
        self.wide = bool(self._matter.setting("charts wide", session.window.screen().size().height() >= _TALL))
        self.scores, self.calibration, self.gain, self.rate = (
            LiveChart(session, make)
            for make in (progress.score_chart, progress.calibration_chart, progress.gain_chart, progress.rate_chart)
        )
        self.elusion = ElusionPanel(session)
        self._panels = {
            "Scores": self.scores,
            "Calibration": self.calibration,
            "Recall": self.elusion,
            "Found": self.gain,
            "Rate": self.rate,
        }
        self._tabs = QTabBar(expanding=False)
        self._row = panels = row(*self._panels.values())
        self._tabs.setAccessibleName("Charts")
        self._tabs.setProperty("role", "compact")
        self._tabs.currentChanged.connect(self._show_panels)
        self._tabs.tabBarClicked.connect(lambda: self.toggle() if self.folded else None)
        for at in range(panels.count()):
            panels.setStretch(at, 1)
        self._fold = icon_button("caret-down", "Show or hide the charts (C)", self.toggle)
        self._widen = icon_button("arrows-left-right", "Charts across the window, or under the list (A)", self.widen)
        self._top = holder(row(self._tabs, None, self._widen, self._fold, spacing=0))
        self.setLayout(column(self._top, panels, spacing=4, grow=panels))
        self._list_tabs()
        theme().changed.connect(self._show_panels)
        session.closing.connect(lambda: session.tasks.write(self._remember))

    def toggle(self) -> None:
        self.folded = not self.folded
        self._show_panels()
        self.moved.emit()

    def widen(self) -> None:
        self.wide, self.folded = not self.wide, False
        self._list_tabs()
        self.moved.emit()

    def turn(self) -> None:
        self._tabs.setCurrentIndex((self._tabs.currentIndex() + 1) % self._tabs.count())

    def show_recall(self) -> None:
        self._tabs.setCurrentIndex([self.elusion in group for group in self._groups().values()].index(True))

    def follow(self, review: Review) -> None:
        """In a blind queue, a chart that moved would tell the reviewer about the document just coded."""
        now = review.queue.blind, review.blind or goal_of(self._matter).is_set
        if now != (self._blind, self._proving):
            self._blind, self._proving = now
            self._list_tabs()

    def _groups(self) -> dict[str, Sequence[View]]:
        if self._blind:
            return {"Recall": [self.elusion]}
        if self.wide:
            return {
                "Scores and recall": [self.scores, self.calibration, self.elusion],
                "Progress": [self.gain, self.rate],
            }
        return {name: [panel] for name, panel in self._panels.items()}

    def _list_tabs(self) -> None:
        chosen = self._tabs.tabText(self._tabs.currentIndex())
        with QSignalBlocker(self._tabs):
            while self._tabs.count():
                self._tabs.removeTab(0)
            for name in self._groups():
                self._tabs.addTab(name)
            if self._proving or chosen == "Recall":
                self.show_recall()
        self._show_panels()

    def _show_panels(self) -> None:
        shown = () if self.folded else list(self._groups().values())[self._tabs.currentIndex()]
        for panel in sorted(self._panels.values(), key=shown.__contains__):  # hiding first, so that nothing widens
            panel.setVisible(panel in shown)
        alone = self._blind and not self.wide  # the list is hidden, and the panel need not fill its room
        self._row.setAlignment(self.elusion, Qt.AlignmentFlag.AlignTop if alone else Qt.AlignmentFlag(0))
        larger = theme().scale * (theme().scale > 1 and not self.folded)  # a presentation's type needs more room
        self.setMinimumSize(round(WIDTH * larger), round(HEIGHT * larger))
        self.setMaximumHeight(round(2.4 * theme().size("body")) if self.folded else _NO_LIMIT)
        theme().set_icon(self._fold, "caret-up" if self.folded else "caret-down")

    def _remember(self) -> None:
        self._matter.remember("charts hidden", self.folded)
        self._matter.remember("charts wide", self.wide)
