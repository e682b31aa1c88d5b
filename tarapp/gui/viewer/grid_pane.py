"""A spreadsheet as a grid, sheet by sheet."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QTabBar, QTableView, QWidget

from tarapp.domain.sheets import Sheet
from tarapp.gui.long_table import ROOT, Index
from tarapp.gui.theme import theme
from tarapp.gui.viewer.finding import Place, Units
from tarapp.gui.viewer.marks import Marked, Marks, behind_text
from tarapp.gui.widgets import OneLine, caption, column, tooltip

_BLOCK = 200  # rows that are searched at once
_Role = Qt.ItemDataRole
_ROLES = {int(role) for role in (_Role.DisplayRole, _Role.BackgroundRole, _Role.ToolTipRole)}


def column_name(index: int) -> str:
    return (column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.show(Sheet("", []), lambda _: [])

    def show(self, sheet: Sheet, marker: Callable[[str], Marked]) -> None:
        self.beginResetModel()
        self.sheet, self._width = sheet, sheet.rows[0].count("\t") + 1 if sheet.rows else 0
        self.cells = lru_cache(200)(lambda row: sheet.rows[row].split("\t"))
        self.mark_with(marker)
        self.endResetModel()

    def mark_with(self, marker: Callable[[str], Marked]) -> None:
        self._marked = lru_cache(2000)(marker)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._width

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation is Qt.Orientation.Vertical:
            return str(self.sheet.corner[0] + section + 1)
        return column_name(self.sheet.corner[1] + section)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in _ROLES or not (text := self.cells(index.row())[index.column()]):
            return None
        if role == _Role.BackgroundRole:
            return behind_text(marked[-1][0]) if (marked := self._marked(text)) else None
        return tooltip(text) if role == _Role.ToolTipRole else text[:300]


class GridPane(QWidget):
    moved = Signal()

    def __init__(self, marks: Marks):
        super().__init__()
        self._marks = marks
        self.found: Place | None = None
        self._sheets: Sequence[Sheet] = ()
        self._blocks: list[tuple[int, int]] = []  # each one's sheet and first row
        self._cells, self.grid, self.tabs = _Cells(self), QTableView(), QTabBar(expanding=False)
        self.grid.setModel(self._cells)
        self.grid.setAccessibleName("Cells")
        self.grid.setWordWrap(False)
        self.grid.setCornerButtonEnabled(False)
        for corner in self.grid.findChildren(QAbstractButton):
            corner.setAccessibleName("Corner of the sheet")
        self.grid.setTabKeyNavigation(False)
        self.grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.grid.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.grid.verticalHeader().setDefaultSectionSize(theme().size("body") + 11)
        self.grid.selectionModel().currentChanged.connect(self._show_cell)
        self.tabs.setAccessibleName("Sheets")
        self.tabs.currentChanged.connect(self._show_sheet)
        self.cell = OneLine("", "secondary")
        self.setLayout(column(self.cell, self.grid, self.tabs, spacing=2))
        self.setFocusProxy(self.grid)
        marks.changed.connect(self._mark)

    def show_sheets(self, sheets: Sequence[Sheet]) -> None:
        self._sheets, self.found = sheets, None
        self._blocks = [(at, row) for at, sheet in enumerate(sheets) for row in range(0, len(sheet.rows), _BLOCK)]
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(self.tabs.count() - 1)
        for sheet in sheets:
            at = self.tabs.addTab(caption(sheet.name[:60]) + (" (hidden)" if sheet.hidden else ""))
            if sheet.hidden:
                self.tabs.setTabIcon(at, theme().icon("eye-slash"))
        self.tabs.setCurrentIndex(self._blocks[0][0] if self._blocks else 0)
        self.tabs.blockSignals(False)
        self._show_sheet()

    @property
    def current(self) -> int:
        if self.found and self._blocks[self.found.unit][0] == self.tabs.currentIndex():
            return self.found.unit
        return next((at for at, (sheet, _) in enumerate(self._blocks) if sheet >= self.tabs.currentIndex()), 0)

    def turn(self, units: int) -> None:
        self.tabs.setCurrentIndex(self.tabs.currentIndex() + units)

    def units(self) -> Units:
        sheets, blocks = self._sheets, self._blocks
        return Units(len(blocks), lambda block, find: find(_text_of(sheets, *blocks[block])))

    def point_at(self, place: Place | None) -> None:
        self.found = place
        self.scroll_to(place)

    def scroll_to(self, place: Place | None) -> None:
        if place:
            sheet, first = self._blocks[place.unit]
            before = _text_of(self._sheets, sheet, first)[: place.span[0]]
            self.tabs.setCurrentIndex(sheet)
            cell = self._cells.index(first + before.count("\n"), before.rpartition("\n")[2].count("\t"))
            self.grid.setCurrentIndex(cell)

    def _show_sheet(self) -> None:
        sheet = self._sheets[self.tabs.currentIndex()] if self._sheets else Sheet("", [])
        self._cells.show(sheet, self._marks.marker())
        self.cell.setText("" if sheet.rows else "This sheet has no cells.")
        sample = [row.split("\t", 60)[:60] for row in sheet.rows[:40]]
        for at, texts in enumerate(zip(*sample, strict=True)):
            widest = self.grid.fontMetrics().horizontalAdvance(max(texts, key=len)[:80])
            self.grid.setColumnWidth(at, min(max(widest + 20, 48), 360))
        self.grid.scrollToTop()

    def _show_cell(self, index: QModelIndex) -> None:
        if index.isValid():
            row, across = self._cells.sheet.corner
            text = self._cells.cells(index.row())[index.column()]
            self.cell.setText(f"{column_name(across + index.column())}{row + index.row() + 1}: {text}")

    def _mark(self) -> None:
        self._cells.mark_with(self._marks.marker())
        self.grid.viewport().update()


def _text_of(sheets: Sequence[Sheet], sheet: int, first: int) -> str:
    return "\n".join(sheets[sheet].rows[first : first + _BLOCK])
