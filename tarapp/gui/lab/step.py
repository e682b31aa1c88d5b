"""The Lab step."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QStackedWidget, QTabWidget

from tarapp.gui.dialogs import choose_to_save
from tarapp.gui.lab.accuracy import AccuracyPage, CalibrationPage
from tarapp.gui.lab.band import BandPage
from tarapp.gui.session import Session
from tarapp.gui.tasks import RunningJob
from tarapp.gui.view import View
from tarapp.gui.widgets import EmptyState, Note, OneLine, button, column, holder, label, row
from tarapp.matter.coding import CALL, HELD_OUT, SEQUESTERED
from tarapp.matter.lab import KEYWORDS_SETTING
from tarapp.matter.lab.results import rows
from tarapp.matter.lab.split import shortfall
from tarapp.matter.lab.trials import Comparison, compare
from tarapp.matter.matter import DOCUMENTS
from tarapp.output.tables import write_csv

_PURPOSE = (
    "Classifiers that are equally accurate can spread their scores very differently, so a cutoff such as 0.5 means "
    "nothing by itself. The Lab trains ten on your coded documents and shows this. It changes no call and no score."
)


class LabStep(View):
    watches = frozenset({CALL, HELD_OUT, SEQUESTERED, DOCUMENTS})
    _arrived = Signal(Comparison)

    def __init__(self, session: Session):
        super().__init__(session)
        self.comparison: Comparison | None = None
        self._job: RunningJob | None = None
        self._calls_seen = 0
        self.keywords = QLineEdit(self.matter.setting(KEYWORDS_SETTING, ""))
        self.keywords.setAccessibleName("Keywords to compare")
        self.keywords.setPlaceholderText(
            "A search such as: price OR bid*. Leave it empty to have words picked for you."
        )
        self.keywords.returnPressed.connect(self.run)
        self.seed = QSpinBox(maximum=9999)
        self.seed.setAccessibleName("Shuffle")
        self.seed.setToolTip("Another number sets other documents aside for the test.")
        self.start = button("Compare classifiers", self.run, "flask", "primary")
        self.stop = button("Cancel", self.cancel, "x")
        self._export = button("Export table…", self.export, "download-simple")
        self._split = OneLine("", "secondary")
        self.notice, self.warning = Note("notice"), Note("warning")
        self._empty = EmptyState("A score is not a probability", _PURPOSE)
        self.tabs = QTabWidget()
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(
            holder(column(self.notice, self.warning, self.tabs, self._split, spacing=6, grow=self.tabs))
        )
        tools = label("Keywords"), self.keywords, label("Shuffle"), self.seed, self.start, self.stop, self._export
        top = row(label("Lab   ", "title"), *tools, grow=self.keywords)
        self.setLayout(column(top, self._pages, margin=12, grow=self._pages))
        self._arrived.connect(self._show, Qt.ConnectionType.QueuedConnection)
        session.action("Lab", "Compare classifiers", "F5", self.run)
        session.action("Lab", "Cancel the comparison", "Ctrl+Shift+B, C", self.cancel)
        session.action("Lab", "Other charts", "Ctrl+Shift+B, O", self._turn)
        session.action("Lab", "Export the table…", "Ctrl+Shift+B, E", self.export)
        self._show_controls()

    @cached_property
    def accuracy(self) -> AccuracyPage:
        self.tabs.addTab(page := AccuracyPage(self.session), "Accuracy")
        return page

    @cached_property
    def calibration(self) -> CalibrationPage:
        self.tabs.addTab(page := CalibrationPage(self.session), "Calibration")
        return page

    @cached_property
    def bands(self) -> BandPage:
        self.tabs.addTab(page := BandPage(self.session), "Scores and the review band")
        return page

    def refresh(self) -> None:
        self._empty.advice.setText(f"{_PURPOSE}\n\n{shortfall(self.matter.coding)}".strip())
        self._show_controls()

    def run(self) -> None:
        self.session.go("Lab")
        if not self._job:
            keywords = self.keywords.text()
            self.session.tasks.write(lambda: self.matter.remember(KEYWORDS_SETTING, keywords))
            job = compare(self.matter, keywords, self.seed.value(), self._arrived.emit)
            self._job = self.session.tasks.run("Lab", job)
            self._job.ended.connect(self._ended)
            # Built together, or with the first result, the pages would stall the window.
            for turn, page in enumerate((lambda: self.accuracy, lambda: self.calibration, lambda: self.bands)):
                QTimer.singleShot(60 * turn, self, page)
            self._show_controls()

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def export(self) -> None:
        if not self.comparison or not self.comparison.trials:
            self.session.say("Compare classifiers first.")
            return
        table = rows(self.comparison, self.bands.band, self.bands.calibrated.isChecked())

        def save(path: Path) -> None:
            write_csv(path, list(table[0]), [list(line.values()) for line in table])
            self.session.say(f"Saved the table as {path}.")

        choose_to_save(self, "Export the Lab's table", f"{self.matter.name} lab.csv", save)

    def _turn(self) -> None:
        self.session.go("Lab")
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % max(1, self.tabs.count()))

    def _ended(self) -> None:
        self._job = None
        if self.comparison:
            self._show(self.comparison)
        self._show_controls()

    def _show(self, comparison: Comparison) -> None:
        if not self.comparison or self.comparison.split is not comparison.split:
            self._calls_seen = len(self.matter.ledger.of_kind(CALL))
        self.comparison, split = comparison, comparison.split
        self.notice.say(split.standing * split.representative)
        self.warning.say(split.standing * (not split.representative))
        self.accuracy.running = self._job is not None
        for page in (self.accuracy, self.calibration, self.bands):
            page.show_comparison(comparison)
        self._pages.setCurrentIndex(1)
        self._show_controls()

    def _show_controls(self) -> None:
        self.start.setVisible(not self._job)
        self.start.setEnabled(not shortfall(self.matter.coding))
        self.stop.setVisible(self._job is not None)
        self._export.setEnabled(bool(self.comparison and self.comparison.trials))
        if self.comparison:
            stale = len(self.matter.ledger.of_kind(CALL)) != self._calls_seen
            hint = "Calls have been made since." if stale else "A score above 0.5 counts as responsive."
            self._split.setText(f"{self.comparison.split} {hint}")
