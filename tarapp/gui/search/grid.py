"""A report's table on screen, however many rows it has."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHeaderView, QTableView

from tarapp.gui.document_list import Index
from tarapp.gui.theme import theme
from tarapp.gui.widgets import tooltip
from tarapp.output.report import Table, shown

_ROOT = QModelIndex()
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag


class _Cells(QAbstractTableModel):
    table = Table((), ())

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return self.table.columns[section]
        return _alignment(section) if role == _Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return shown(self.table.rows[index.row()][index.column()])[:500]
        if role == _Role.ToolTipRole and not index.column():
            return tooltip(self.data(index))
        if role == _Role.FontRole and self.table.total and index.row() == len(self.table.rows) - 1:
            font = QFont()
            font.setBold(True)
            return font
        return _alignment(index.column()) if role == _Role.TextAlignmentRole else None


def _alignment(column: int) -> Qt.AlignmentFlag:
    return (_Align.AlignRight if column else _Align.AlignLeft) | _Align.AlignVCenter


class Grid(QTableView):
    """Its first column names the row, and the rest are figures."""

    picked = Signal(int, int)  # a row and a column, by a double click or Enter

    def __init__(self, name: str):
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.activated.connect(lambda index: self.picked.emit(index.row(), index.column()))

    def show_table(self, table: Table) -> None:
        self._cells.beginResetModel()
        self._cells.table = table
        self._cells.endResetModel()
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for at, name in enumerate(table.columns[1:], 1):
            self.setColumnWidth(at, round(theme().size("body") * max(7, len(name) * 0.56)))
