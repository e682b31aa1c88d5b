"""Lists of any length, whose rows are fetched as they come into view."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from tarapp.domain.arrays import Numbers
from tarapp.gui.dialogs import Dialog, choose_to_save
from tarapp.gui.session import Session
from tarapp.gui.widgets import button, label, tooltip
from tarapp.matter.collecting import ITEM_COLUMNS, item_row, items

Index = QModelIndex | QPersistentModelIndex
Rows = Sequence[Sequence[object]]
_PAGE = 50
_ROOT = QModelIndex()


class _Model(QAbstractTableModel):
    def __init__(self, columns: Sequence[str], parent: QTableView):
        super().__init__(parent)
        self._columns, self._count = columns, 0
        self._page: Callable[[int], Rows] = lambda _: ()

    def fill(self, count: int, rows: Callable[[slice], Rows]) -> None:
        self.beginResetModel()
        self._count, self._page = count, lru_cache(20)(lambda page: rows(slice(page * _PAGE, (page + 1) * _PAGE)))
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation is Qt.Orientation.Horizontal
        return self._columns[section] if across and role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        page, at = divmod(index.row(), _PAGE)
        value = self._page(page)[at][index.column()]
        shown = f"{value:,}" if type(value) is int else str(value)
        return shown if role == Qt.ItemDataRole.DisplayRole else tooltip(shown)


class LongTable(QTableView):
    """`widths` are in digits. The column whose width is 0 takes the room that is left."""

    def __init__(self, name: str, columns: Sequence[str], widths: Sequence[float]):
        super().__init__()
        self._model = _Model(columns, self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for at, width in enumerate(widths):
            header.resizeSection(at, round(width * self.fontMetrics().horizontalAdvance("0")))
            header.setSectionResizeMode(at, header.ResizeMode.Interactive if width else header.ResizeMode.Stretch)

    def fill(self, rows: Rows) -> None:
        self.fill_lazily(len(rows), rows.__getitem__)

    def fill_lazily(self, count: int, rows: Callable[[slice], Rows]) -> None:
        current = self.currentIndex().row()
        self._model.fill(count, rows)
        self.selectRow(current)

    @property
    def chosen(self) -> int | None:
        """The current row, or the only one."""
        return 0 if self._model.rowCount() == 1 else at if (at := self.currentIndex().row()) >= 0 else None


class ItemTable(LongTable):
    """Double-clicking an item opens its document."""

    def __init__(self, session: Session, name: str):
        super().__init__(name, ITEM_COLUMNS, (12, 13, 14, 0, 0))
        self._session = session
        self._ids: Numbers | None = None
        self.activated.connect(self._open)

    def show_items(self, ids: Numbers) -> None:
        self._ids, matter = ids, self._session.matter
        self.fill_lazily(len(ids), lambda some: [item_row(item) for item in items(matter, ids[some])])

    def save(self) -> None:
        from tarapp.matter.processing_report import save_items

        session, ids = self._session, self._ids
        if ids is not None:
            job = partial(save_items, session.matter, ids)
            save_as(session, "Save the list", f"{self.accessibleName()}.csv", job)

    def _open(self, index: QModelIndex) -> None:
        assert self._ids is not None
        [item] = items(self._session.matter, [self._ids[index.row()]])
        visible = self._session.matter.coding.visible
        if item.document and item.document < len(visible) and visible[item.document]:
            self._session.open_document(item.document)
            if isinstance(dialog := self.window(), Dialog):
                dialog.accept()


def save_as(session: Session, title: str, name: str, job: Callable[..., Any], kinds: str = "") -> None:
    def save(path: Any) -> None:
        session.tasks.run(title, job(path), lambda _: session.say(f"Saved {path.name}."))

    choose_to_save(session.window, title, name, save, kinds)


def list_items(session: Session, title: str, ids: Numbers, meaning: str = "") -> None:
    table = ItemTable(session, title)
    table.show_items(ids)
    dialog = Dialog(session.window, f"{title}: {len(ids):,}", label(meaning, "secondary", wrap=True), table)
    dialog.buttons.insertWidget(0, button("Save as CSV…", table.save, "download-simple"))
    session.closing.connect(dialog.reject)
    dialog.resize(1150, 580)
    dialog.open()
