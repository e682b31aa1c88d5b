"""The list of lawyers, and the documents that it and the model point to."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from tarapp.domain.arrays import Mask, Numbers
from tarapp.gui.dialogs import Dialog, choose_file, form
from tarapp.gui.produce.parts import Figure, Rows, page, section
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import button, label, row
from tarapp.loadfile.encoding import decode
from tarapp.matter.coding import CALL, PRIVILEGED, SEQUESTERED
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.produce.privilege import PrivilegeQueue, suspects
from tarapp.matter.produce.privilege_list import (
    SCREEN,
    Entry,
    Role,
    Screen,
    add_entries,
    entries_in,
    remove_entry,
    screen_entries,
)

_FIGURES = ("Waiting in the queue", "Pointed to by the list", "Resemble privileged ones", "Coded privileged", "Cleared")


class PrivilegePage(View):
    watches = frozenset({SCREEN, PRIVILEGED, CALL, SEQUESTERED, DOCUMENTS})

    def __init__(self, session: Session):
        super().__init__(session)
        self._entries: list[tuple[Entry, Numbers]] = []
        self.figures = [Figure(session, name) for name in _FIGURES]
        self.table = Rows("Privilege list", ("Name", "Kind", "Documents"), (0, 14, 14))
        self.table.when_empty = "Nobody is listed yet."
        self.table.activated.connect(self._list)
        self._read = button("Read the queue", self.review, "book-open", "primary")
        self._begin = button("List the attorneys…", self.add, "plus", "primary")
        self._begin.hide()
        queue = section(
            "Possibly privileged documents",
            "The list below finds documents that name a lawyer, and a second model learns from your privilege calls. "
            "A production stops until each one is coded privileged or cleared. The queue leaves out those that were "
            "read and are in no responsive family.",
            row(*self.figures, None, self._begin, self._read, spacing=28),
        )
        from_file = button("Add from a file…", self.add_file)
        names = section(
            "Attorneys, firms and domains",
            "Looked for among the senders and recipients, and in the text. The privilege log stars them.",
            self.table,
            row(button("Add…", self.add, "plus"), from_file, button("Remove", self.remove, "minus"), None),
            grow=self.table,
        )
        self.setLayout(page(queue, names, grow=names))

    def refresh(self) -> None:
        """The list is shown apart from the figures, which may have to wait for the model."""
        self.session.tasks.fetch(self.table, self._hits, self._show_list)
        self.session.tasks.fetch(self, self._load, self._show)

    def _hits(self) -> dict[Entry, Numbers]:
        return self.matter.part(Screen).hits(self.matter.catalogue)[0]

    def _load(self) -> list[Mask]:
        coding = self.matter.coding
        found = suspects(self.matter, coding)
        called = (coding.privileged.where(value) & coding.visible for value in (True, False))
        waiting = PrivilegeQueue(self.matter).members(coding)
        return [waiting, found.listed, found.likely, *called]

    def _show_list(self, hits: dict[Entry, Numbers]) -> None:
        self._entries = list(hits.items())
        self.table.fill([(entry.text, entry.role.capitalize(), len(found)) for entry, found in self._entries])

    def _show(self, masks: list[Mask]) -> None:
        for figure, documents in zip(self.figures, masks, strict=True):
            figure.show_documents(documents)
        unstarted = not screen_entries(self.matter) and not masks[0].any()
        self._begin.setVisible(unstarted)
        self._read.setVisible(not unstarted)

    def review(self) -> None:
        self.session.review(PrivilegeQueue(self.matter))

    def add(self) -> None:
        text, kind = QPlainTextEdit(tabChangesFocus=True), QComboBox()
        text.setAccessibleName("Names")
        text.setPlaceholderText("An attorney’s name or address, a firm, or a domain such as lawfirm.com")
        kind.addItems(["Tell from the spelling", *(role.capitalize() for role in Role)])

        def save() -> None:
            entries = entries_in(text.toPlainText(), [None, *Role][kind.currentIndex()])
            self.session.tasks.write(partial(add_entries, self.matter, entries))

        advice = label("Type or paste one on each line.", "secondary")
        Dialog(self, "Add to the privilege list", advice, text, form(("Kind", kind)), verb="Add", action=save).open()

    def add_file(self) -> None:
        def add(path: Path) -> None:
            self.session.tasks.write(lambda: add_entries(self.matter, entries_in(decode(path.read_bytes()))))

        choose_file(self.session.window, "A list with an entry on each line", "Text (*.txt *.csv);;All files (*)", add)

    def remove(self) -> None:
        if not self.table.selected():
            self.session.say("Select one or more names first.")
        for at in self.table.selected():
            self.session.tasks.write(partial(remove_entry, self.matter, self._entries[at][0].text))

    def _list(self, index: QModelIndex) -> None:
        entry, found = self._entries[index.row()]
        self.session.list_documents(entry.text, self.matter.catalogue.mask(found), entry.query)
