"""Small widgets that the pages of Validate share."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLabel, QProgressBar, QSizePolicy, QWidget
from shiboken6 import delete

from tarapp.gui.charts import ChartView
from tarapp.gui.session import Session
from tarapp.gui.widgets import Table, label, selectable
from tarapp.output.report import shown

_STEPS = 1000
_MEANINGS = {
    "Recall": "Of all responsive documents, the share that is selected or found",
    "Precision": "Of the selected documents, the share that is responsive",
    "F1": "One figure between recall and precision, nearer to the lower",
    "Accuracy": "Of all documents, the share on the right side of the line",
    "Elusion": "Of the documents left behind, the share that is responsive",
    "First and blind calls": "Kappa is 1 for full agreement, and 0 for what chance would give",
}


class Meter(QProgressBar):
    def __init__(self, name: str):
        super().__init__(maximum=_STEPS, textVisible=False)
        self.setAccessibleName(name)
        self.hide()

    def show_share(self, share: float | None) -> None:
        self.setValue(int((share or 0) * _STEPS))
        self.setVisible(share is not None)


class Facts(QWidget):
    """Names and values that can be copied."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)  # a form layout would cut off a value's second line
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(18)
        self._grid.setColumnStretch(1, 1)
        self.values: dict[str, QLabel] = {}

    def fill(self, facts: Iterable[tuple[str, object]]) -> None:
        given = dict(facts)
        if list(given) != list(self.values):
            for old in self.findChildren(QLabel):
                delete(old)
            self.values = {name: selectable() for name in given}
            for at, (name, value) in enumerate(self.values.items()):
                self._grid.addWidget(term := label(name, "secondary"), at, 0, Qt.AlignmentFlag.AlignTop)
                term.setToolTip(_MEANINGS.get(name, ""))
                self._grid.addWidget(value, at, 1)
        for name, fact in given.items():
            self.values[name].setText(shown(fact))


def chart_view(session: Session, least_height: int) -> ChartView:
    """It takes the room that is left, so that a page scrolls only when it must."""
    view = ChartView(session)
    view.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    view.setMinimumHeight(least_height)
    return view


class LevelBox(QDoubleSpinBox):
    def __init__(self, level: Fraction):
        super().__init__(suffix="%", decimals=1, minimum=50, maximum=99.9)
        self.setValue(float(level * 100))
        self._given = self.value(), level

    @property
    def level(self) -> Fraction:
        return self._given[1] if self.value() == self._given[0] else Fraction(round(self.value() * 10), 1000)


class ShortTable(Table):
    """As tall as its rows, so that the page scrolls and not the table."""

    def __init__(self, name: str, columns: Sequence[str], most_rows: int = 12):
        self._most_rows = most_rows
        super().__init__(name, columns)

    def fill(self, rows: Iterable[Sequence[object]]) -> None:
        super().fill(rows)
        heights = min(max(1, self.rowCount()), self._most_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + heights + 14)
