"""A table of any length, whose rows are fetched as they come into view."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from tarapp.gui.theme import theme
from tarapp.gui.widgets import show_as_rows, tooltip
from tarapp.output.report import Table, shown

Index = QModelIndex | QPersistentModelIndex
Rows = Sequence[Sequence[object]]
ROOT = QModelIndex()
_PAGE = 50
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag


class _Model(QAbstractTableModel):
    def __init__(self, columns: Sequence[str], parent: QTableView):
        super().__init__(parent)
        self.fill(columns, 0, lambda _: ())

    def fill(self, columns: Sequence[str], count: int, rows: Callable[[slice], Rows], total: bool = False) -> None:
        self.beginResetModel()
        self.columns, self._count, self._total = columns, count, total
        self._page = lru_cache(20)(lambda page: rows(slice(page * _PAGE, (page + 1) * _PAGE)))
        first = self._page(0) if count else ()
        self._figures = {at for values in first for at, value in enumerate(values) if isinstance(value, int | float)}
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal and role == _Role.DisplayRole:
            return self.columns[section]
        return self._alignment(section) if role == _Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            page, at = divmod(index.row(), _PAGE)
            text = shown(self._page(page)[at][index.column()])[:1000]
            return text if role == _Role.DisplayRole else tooltip(text)
        if role == _Role.FontRole and self._total and index.row() == self._count - 1:
            font = QFont()
            font.setBold(True)
            return font
        return self._alignment(index.column()) if role == _Role.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return (_Align.AlignRight if column in self._figures else _Align.AlignLeft) | _Align.AlignVCenter


class LongTable(QTableView):
    """`widths` are in digits. A column whose width is 0 takes the room that is left."""

    when_empty = ""

    def __init__(self, name: str, columns: Sequence[str] = (), widths: Sequence[float] = ()):
        super().__init__()
        self._model, self._widths = _Model(columns, self), widths
        self.setModel(self._model)
        show_as_rows(self, name)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._size_columns()
        theme().changed.connect(self._size_columns)

    def fill(self, rows: Rows) -> None:
        self.fill_lazily(len(rows), rows.__getitem__)

    def fill_lazily(self, count: int, rows: Callable[[slice], Rows]) -> None:
        current = self.currentIndex().row()
        self._model.fill(self._model.columns, count, rows)
        self.selectRow(current)

    def show_table(self, table: Table) -> None:
        """A report's table, in which the first column names the row and the rest are figures."""
        self._model.fill(table.columns, len(table.rows), table.rows.__getitem__, table.total)
        self._widths = [0, *(max(11, len(name) * 0.85 + 2) for name in table.columns[1:])]
        self._size_columns()

    @property
    def chosen(self) -> int | None:
        """The current row, or the only one."""
        return 0 if self._model.rowCount() == 1 else at if (at := self.currentIndex().row()) >= 0 else None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme().colour("secondary"))
                painter.drawText(self.viewport().rect(), _Align.AlignCenter, self.when_empty)

    def _size_columns(self) -> None:
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        for at, width in enumerate(self._widths):
            header.resizeSection(at, theme().digits(width))
            header.setSectionResizeMode(at, modes.Interactive if width else modes.Stretch)
