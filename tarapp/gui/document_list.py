"""A list of documents of any length. It holds their numbers, and fetches only the rows in view."""

from collections import OrderedDict
from collections.abc import Sequence
from math import isnan
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from tarapp.domain.arrays import Numbers
from tarapp.domain.calls import Call
from tarapp.domain.documents import Document, control_number
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import tooltip
from tarapp.matter.learning import Learner
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.review import Review

Index = QModelIndex | QPersistentModelIndex
CALL_LOOKS = {
    Call.RESPONSIVE: ("check-circle-fill", "responsive"),
    Call.NOT_RESPONSIVE: ("x-circle", "not_responsive"),
    Call.SKIP: ("skip-forward", "secondary"),
    Call.UNDECIDED: ("question", "secondary"),
}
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
_ROOT = QModelIndex()
_FETCHED, _KEPT = 40, 2000


class _Rows(QAbstractTableModel):
    def __init__(self, session: Session, columns: Sequence[str]):
        super().__init__()
        self.numbers: Numbers = np.zeros(0, np.int64)
        self.known: OrderedDict[int, dict[str, str]] = OrderedDict()
        self._matter, self._columns = session.matter, columns
        self._learner, self._review = self._matter.part(Learner), self._matter.part(Review)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.numbers)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return _COLUMNS[self._columns[section]][0] if role == _DISPLAY and section < len(self._columns) else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in _ROLES:
            return None
        name, number = self._columns[index.column()], int(self.numbers[index.row()])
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
        ranking = None if self._review.blind else self._learner.ranking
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


class DocumentList(QTableView):
    """Its owner sorts: on `sort_wanted`, pass `matter.listing.listed(...)` to `show_numbers`."""

    picked = Signal(int)  # by a click or Enter
    sort_wanted = Signal()

    def __init__(self, session: Session, columns: Sequence[str] = tuple(_COLUMNS)):
        super().__init__()
        self._columns = list(columns)
        self._rows = _Rows(session, columns)
        self._rows.setParent(self)
        self.setModel(self._rows)
        self.setAccessibleName("Documents")
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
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
    def numbers(self) -> Numbers:
        return self._rows.numbers

    @property
    def sorting(self) -> tuple[str, bool] | None:
        """The column that the user sorted by, and whether downward."""
        header = self.horizontalHeader()
        at, descending = header.sortIndicatorSection(), header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        return (self._columns[at], descending) if at >= 0 else None

    def selected(self) -> Numbers:
        selection, chosen = self.selectionModel().selection(), np.zeros(len(self.numbers), bool)
        for span in map(selection.at, range(selection.count())):
            chosen[span.top() : span.bottom() + 1] = True
        return self.numbers[chosen]

    def show_numbers(self, numbers: Numbers) -> None:
        """Rows are added or removed at the end, because a reset takes long on a million and loses the place."""
        rows, had, has = self._rows, len(self.numbers), len(numbers)
        if not np.array_equal(numbers, self.numbers):
            self.clearSelection()
        if has > had:
            rows.beginInsertRows(_ROOT, had, has - 1)
        elif has < had:
            rows.beginRemoveRows(_ROOT, has, had - 1)
        rows.numbers = numbers
        if has != had:
            (rows.endInsertRows if has > had else rows.endRemoveRows)()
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

    def keyboardSearch(self, _: str) -> None:
        """Qt's own would read every row."""

    def _size_columns(self) -> None:
        digit = theme().size("body") * 0.62
        self.verticalHeader().setDefaultSectionSize(theme().size("body") * 2)
        for at, name in enumerate(self._columns):
            self.setColumnWidth(at, round(_COLUMNS[name][1] * digit))

    def _pick(self, index: QModelIndex) -> None:
        if len(self.selected()) <= 1:
            self.picked.emit(int(self.numbers[index.row()]))

    def _changed(self, changes: set[str]) -> None:
        if changes & {DOCUMENTS, "time-zone"}:
            self._rows.known.clear()
        self.viewport().update()
