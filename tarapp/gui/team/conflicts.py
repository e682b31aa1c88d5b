"""The lead's list of what reviewers have coded differently."""

from functools import partial
from itertools import islice

from PySide6.QtCore import Signal

from tarapp.domain.documents import Document
from tarapp.gui.dialogs import Dialog
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import Table, button, clear, column, label, row
from tarapp.matter.coding import NOTE
from tarapp.matter.marking import describe
from tarapp.matter.team.conflicts import Conflict, conflicts, in_conflict, keep_both_notes, uphold
from tarapp.matter.team.queues import Conflicts

_SHOWN = 200


def show_conflicts(session: Session) -> None:
    listing = ConflictList(session)
    dialog = Dialog(session.window, "Conflicts", listing)
    listing.left.connect(dialog.accept)
    dialog.open()


class ConflictList(View):
    left = Signal()
    pause_ms = 0

    def __init__(self, session: Session):
        super().__init__(session)
        self._conflicts: list[Conflict] = []
        self._summary = label("", "secondary", wrap=True)
        self.table = Table("Conflicts", ["Document", "How it was coded", "Subject or name"])
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setMinimumSize(1000, 320)
        self.table.itemSelectionChanged.connect(self._offer_choices)
        self.table.itemActivated.connect(self._open)
        self.read = button("Read and decide each call", self._read, "book-open")
        self.choices = row()
        self.setLayout(column(self._summary, self.table, row(self.read, None, self.choices)))

    def refresh(self) -> None:
        def load() -> tuple[list[Conflict], list[Document], int]:
            found = list(islice(conflicts(self.matter), _SHOWN))
            documents = list(self.matter.documents([conflict.number for conflict in found]))
            return found, documents, int(in_conflict(self.matter.coding).sum())

        self.session.tasks.fetch("conflicts", load, lambda loaded: self._show(*loaded))

    def _show(self, found: list[Conflict], documents: list[Document], total: int) -> None:
        at, self._conflicts = self.table.currentRow(), found
        self.table.fill(
            (document.id, conflict, document.title) for document, conflict in zip(documents, found, strict=True)
        )
        self.table.selectRow(min(max(at, 0), len(found) - 1))
        self._offer_choices()
        self.read.setEnabled(bool(Conflicts(self.matter).remaining()))
        shown = f" The first {_SHOWN} conflicts are listed." if len(found) == _SHOWN else ""
        self._summary.setText(
            f"Documents in conflict: {total:,}. Until you decide, none of the differing calls or marks counts.{shown}"
            if total
            else "Nothing is in conflict."
        )

    def _chosen(self) -> Conflict | None:
        return self._conflicts[at] if 0 <= (at := self.table.currentRow()) < len(self._conflicts) else None

    def _offer_choices(self) -> None:
        clear(self.choices)
        if conflict := self._chosen():
            write = self.session.tasks.write
            self.choices.addWidget(button("Open", self._open))
            for mark in conflict.marks:
                settle = partial(write, partial(uphold, self.matter, conflict, mark))
                # A blind check can set a reviewer against their own earlier call.
                self.choices.addWidget(button(f"Uphold {mark.reviewer[:20]}: {describe(mark)[:20]}", settle))
            if conflict.kind == NOTE:
                self.choices.addWidget(
                    button("Keep both", partial(write, partial(keep_both_notes, self.matter, conflict)))
                )

    def _open(self, *_: object) -> None:
        if conflict := self._chosen():
            self.session.open_document(conflict.number)
            self.left.emit()

    def _read(self) -> None:
        self.session.review(Conflicts(self.matter))
        self.left.emit()
