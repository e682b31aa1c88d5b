"""The items behind a figure of the account."""

from functools import partial

from PySide6.QtCore import QModelIndex

from tarapp.domain.arrays import Numbers
from tarapp.gui.dialogs import Dialog
from tarapp.gui.long_table import LongTable
from tarapp.gui.session import Session
from tarapp.gui.widgets import button, label
from tarapp.matter.collect.collecting import ITEM_COLUMNS, item_row, items


class ItemTable(LongTable):
    """Double-clicking an item opens its document."""

    def __init__(self, session: Session, name: str):
        super().__init__(name, ITEM_COLUMNS, (13, 14, 20, 0, 0))
        self._session = session
        self._ids: Numbers | None = None
        self.activated.connect(self._open)

    def show_items(self, ids: Numbers) -> None:
        self._ids, matter = ids, self._session.matter
        self.fill_lazily(len(ids), lambda some: [item_row(item) for item in items(matter, ids[some])])

    def save(self) -> None:
        from tarapp.matter.collect.processing_report import save_items

        session, ids = self._session, self._ids
        if ids is not None:
            job = partial(save_items, session.matter, ids)
            session.save_as("Save the list", f"{self.accessibleName()}.csv", job)

    def _open(self, index: QModelIndex) -> None:
        assert self._ids is not None
        [item] = items(self._session.matter, [self._ids[index.row()]])
        visible = self._session.matter.coding.visible
        if item.document and item.document < len(visible) and visible[item.document]:
            self._session.open_document(item.document)
            if isinstance(dialog := self.window(), Dialog):
                dialog.accept()


def list_items(session: Session, title: str, ids: Numbers, meaning: str = "") -> None:
    table = ItemTable(session, title)
    table.show_items(ids)
    dialog = Dialog(session.window, f"{title}: {len(ids):,}", label(meaning, "secondary", wrap=True), table)
    dialog.buttons.insertWidget(0, button("Save as CSV…", table.save, "download-simple"))
    session.closing.connect(dialog.reject)
    dialog.resize(1150, 580)
    dialog.open()
