"""What the lists of documents share: they hold only the numbers, so a million rows cost no more than a few."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel
from PySide6.QtWidgets import QHeaderView, QTableView

from tarapp.domain.arrays import Numbers
from tarapp.domain.calls import Call
from tarapp.gui.long_table import ROOT, Index
from tarapp.gui.widgets import show_as_rows

CALL_LOOKS = {
    Call.RESPONSIVE: ("check-circle-fill", "responsive"),
    Call.NOT_RESPONSIVE: ("x-circle", "not_responsive"),
    Call.SKIP: ("skip-forward", "secondary"),
    Call.UNDECIDED: ("question", "secondary"),
}


class NumberedRows(QAbstractTableModel):
    numbers: Numbers = np.zeros(0, np.int64)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.numbers)


class NumberedList(QTableView):
    def __init__(self, name: str, rows: NumberedRows):
        super().__init__()
        self._numbered = rows
        rows.setParent(self)
        self.setModel(rows)
        show_as_rows(self, name)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)

    @property
    def numbers(self) -> Numbers:
        return self._numbered.numbers

    def selected(self) -> Numbers:
        selection, chosen = self.selectionModel().selection(), np.zeros(len(self.numbers), bool)
        for span in map(selection.at, range(selection.count())):
            chosen[span.top() : span.bottom() + 1] = True
        return self.numbers[chosen]

    def show_numbers(self, numbers: Numbers) -> None:
        """Rows are added or removed at the end, because a reset takes long on a million and loses the place."""
        rows, had, has = self._numbered, len(self.numbers), len(numbers)
        if not np.array_equal(numbers, self.numbers):
            self.clearSelection()
        self.setAutoScroll(False)  # or Qt follows a removed last row to the foot of the list
        if has > had:
            rows.beginInsertRows(ROOT, had, has - 1)
        elif has < had:
            rows.beginRemoveRows(ROOT, has, had - 1)
        rows.numbers = numbers
        if has != had:
            (rows.endInsertRows if has > had else rows.endRemoveRows)()
        self.setAutoScroll(True)
        self.viewport().update()

    def keyboardSearch(self, _: str) -> None:
        """Qt's own would read every row."""
