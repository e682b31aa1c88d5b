"""A list of documents of any length. It holds their numbers, and fetches only the rows in view."""

from collections import OrderedDict
from math import isnan
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent

from tarapp.domain.documents import Document, control_number
from tarapp.gui.long_table import ROOT, Index
from tarapp.gui.numbered_rows import CALL_LOOKS, NumberedList, NumberedRows
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import tooltip
from tarapp.matter.matter import DOCUMENTS, TIME_ZONE
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import RANKING, Ranking

# Each column's heading, and its width in digits.
_COLUMNS = {
    "call": ("Call", 4.4),
    "score": ("Score", 5.8),
    "title": ("Subject or name", 21.6),
    "date": ("Date", 12.2),
    "sender": ("From", 24),
    "custodian": ("Custodian", 14),
    "id": ("Control number", 14),
}
_NAMES = list(_COLUMNS)
_DISPLAY, _ICON, _TIP, _SPOKEN = (
    role.value
    for role in (
        Qt.ItemDataRole.DisplayRole,
        Qt.ItemDataRole.DecorationRole,
        Qt.ItemDataRole.ToolTipRole,
        Qt.ItemDataRole.AccessibleTextRole,
    )
)
_ROLES = frozenset((_DISPLAY, _ICON, _TIP, _SPOKEN))
_FETCHED, _KEPT = 40, 2000


class _Rows(NumberedRows):
    def __init__(self, session: Session):
        super().__init__()
        self.known: OrderedDict[int, dict[str, str]] = OrderedDict()
        self._matter = session.matter
        self.ranking: Ranking | None = None
        self._review = self._matter.part(Review)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_NAMES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return _COLUMNS[_NAMES[section]][0] if role == _DISPLAY and section < len(_NAMES) else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in _ROLES:
            return None
        name, number = _NAMES[index.column()], int(self.numbers[index.row()])
        if name == "call":
            call = None if self._review.queue.blind else self._matter.coding.call(number)
            if role == _ICON:
                return theme().icon(*CALL_LOOKS[call]) if call else None
            return None if role == _DISPLAY else call.label if call else "Unread"
        if role == _ICON:
            return None
        text = self._score(number) if name == "score" else self._cells(index.row())[name]
        return tooltip(text) if role == _TIP else text

    def _score(self, number: int) -> str:
        ranking = None if self._review.blind else self.ranking
        known = ranking and number < len(ranking.scores) and not isnan(ranking.scores[number])
        return f"{ranking.scores[number]:.2f}" if ranking and known else ""

    def _cells(self, row: int) -> dict[str, str]:
        if int(self.numbers[row]) not in self.known:
            for document in self._matter.documents(self.numbers[max(0, row - 5) : row + _FETCHED]):
                self.known[document.number] = self._describe(document)
                self.known.move_to_end(document.number)
            while len(self.known) > _KEPT:
                self.known.popitem(last=False)
        return self.known[int(self.numbers[row])]

    def _describe(self, document: Document) -> dict[str, str]:
        date = document.header.date
        return {
            "title": " ".join(document.title[:300].split()),
            "date": date.astimezone(self._matter.time_zone).date().isoformat() if date else "",
            "sender": document.header.sender[:200],
            "custodian": "; ".join(document.custodians),
            "id": control_number(document.number),
        }


class DocumentList(NumberedList):
    """Its owner sorts: on `sort_wanted`, pass `matter.listing.listed(...)` to `show_numbers`."""

    picked = Signal(int)  # by a click, Enter or an arrow key
    sort_wanted = Signal()

    def __init__(self, session: Session):
        self._rows = _Rows(session)
        super().__init__("Documents", self._rows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setSectionsMovable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self.sort_wanted)
        self._size_columns()
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)
        theme().changed.connect(self._size_columns)
        session.changed.connect(self._changed)

    @property
    def sorting(self) -> tuple[str, bool] | None:
        """The column that the user sorted by, and whether downward."""
        header = self.horizontalHeader()
        at, descending = header.sortIndicatorSection(), header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        return (_NAMES[at], descending) if at >= 0 else None

    def show_scores(self, ranking: Ranking | None) -> None:
        """Those that the rows were sorted by, since later ones would look out of order."""
        self._rows.ranking = ranking
        self.viewport().update()

    def point_at(self, number: int | None, scroll: bool = True) -> None:
        at = np.flatnonzero(self.numbers == number)
        if not len(at):
            self.clearSelection()
            return
        self.setAutoScroll(False)
        self.selectRow(int(at[0]))
        self.setAutoScroll(True)
        if scroll:
            self.scrollTo(self._rows.index(int(at[0]), max(0, self.columnAt(0))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrow keys open the row that they mark. Otherwise a coding key would land on another document."""
        before = self.selected()
        super().keyPressEvent(event)
        if len(marked := self.selected()) == 1 and not np.array_equal(marked, before):
            self.picked.emit(int(marked[0]))

    def _size_columns(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme().size("body") * 2)
        for at, name in enumerate(_NAMES):
            self.setColumnWidth(at, theme().digits(_COLUMNS[name][1]))

    def _pick(self, index: QModelIndex) -> None:
        if len(self.selected()) <= 1:
            self.picked.emit(int(self.numbers[index.row()]))

    def _changed(self, changes: set[str]) -> None:
        if changes & {DOCUMENTS, TIME_ZONE}:
            self._rows.known.clear()
            self.viewport().update()
        elif changes != {RANKING}:
            for at in map(_NAMES.index, ("call", "score")):  # painting the rest too would slow every call
                self.viewport().update(self.columnViewportPosition(at), 0, self.columnWidth(at), self.height())
