"""The privilege log."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit

from tarapp.domain.counting import plural
from tarapp.domain.documents import control_number
from tarapp.domain.jobs import finish
from tarapp.gui.dialogs import Dialog, choose_to_save, form, inform
from tarapp.gui.produce.parts import Rows, page, suggesting
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import button, label, row
from tarapp.matter.coding import CALL
from tarapp.matter.matter import TIME_ZONE
from tarapp.matter.produce.bates import PRODUCED
from tarapp.matter.produce.log_cells import BASES
from tarapp.matter.produce.privilege_list import SCREEN
from tarapp.matter.produce.privilege_log import COLUMNS, FILE_KINDS, Log, edit_entries, export_log, privilege_log
from tarapp.matter.produce.protection import PROTECTING
from tarapp.matter.produce.purges import LOG_ENTRY

_SHOWN = [COLUMNS.index(name) for name in COLUMNS if name not in ("CC", "BCC", "Type")]


class LogPage(View):
    watches = PROTECTING | {CALL, SCREEN, LOG_ENTRY, PRODUCED, TIME_ZONE}

    def __init__(self, session: Session):
        super().__init__(session)
        self._log = Log((), 0, 0, ())
        headings = [COLUMNS[at].replace("Bates or control number", "Document") for at in _SHOWN]
        self.table = Rows("Privilege log", headings, (12.5, 24, 12, 15, 15, 0, 22, 11))
        self.table.activated.connect(self.edit)
        self.totals = label("Filling in the log…", "secondary", wrap=True)
        self.faults = Rows("To settle before the log goes out", ("Entry", "To settle before the log goes out"), (15, 0))
        self.faults.setMaximumHeight(150)
        self.faults.activated.connect(lambda index: self._point_at(self._log.discrepancies[index.row()][0]))
        self.faults.hide()
        buttons = (
            button("Open the document", self.open_document, "book-open"),
            button("Edit…", self.edit, "pencil-simple"),
            button("Save the log…", self.save, "download-simple", "primary"),
        )
        self.setLayout(page(row(self.totals, *buttons, grow=self.totals), self.table, self.faults, grow=self.table))

    def refresh(self) -> None:
        self.session.tasks.fetch(self, lambda: finish(privilege_log(self.matter)), self._show)

    def _show(self, log: Log) -> None:
        self._log = log
        self.table.fill_lazily(len(log.lines), lambda some: [[it.cells[at] for at in _SHOWN] for it in log.lines[some]])
        names = {line.number: line.cells[0] for line in log.lines}
        self.faults.fill([(names.get(number) or control_number(number), fault) for number, fault in log.discrepancies])
        self.faults.setVisible(bool(log.discrepancies))
        verdict = (
            f"{plural(len(log.discrepancies), 'point')} to settle, below."
            if log.discrepancies
            else "It reconciles with the volumes."
        )
        key = "* marks counsel. A RED entry claims no privilege."
        empty = "The log lists the privileged and redacted documents of responsive families. There are none yet."
        self.totals.setText(
            f"{log.withheld:,} withheld and {log.redacted:,} redacted. {verdict} {key}" if log.lines else empty
        )

    def _point_at(self, number: int) -> None:
        if found := [at for at, line in enumerate(self._log.lines) if line.number == number]:
            self.table.selectRow(found[0])
            self.table.setFocus()
        elif self.matter.coding.visible[number]:
            self.session.open_document(number)

    def open_document(self) -> None:
        if not (selected := self.table.selected()):
            self.session.say("Select an entry first.")
        elif self.matter.coding.visible[number := self._log.lines[selected[0]].number]:
            self.session.open_document(number)
        else:
            self.session.say("This document is sequestered.")

    def edit(self) -> None:
        if not (lines := [self._log.lines[at] for at in self.table.selected()]):
            self.session.say("Select one or more entries first.")
            return
        before = [
            cells.pop() if len(cells) == 1 else ""
            for cells in ({it.description for it in lines}, {it.basis for it in lines})
        ]
        description, basis = QPlainTextEdit(before[0], tabChangesFocus=True), suggesting("Basis", BASES)
        description.setMaximumHeight(6 * description.fontMetrics().lineSpacing())
        basis.setEditText(before[1])

        def save() -> None:
            after = description.toPlainText(), basis.currentText()
            edits = (new if new != old else None for old, new in zip(before, after, strict=True))
            self.session.tasks.write(partial(edit_entries, self.matter, [it.number for it in lines], *edits))

        advice = label("The other side reads this. Say what it concerns without giving away the advice.", "secondary")
        title = lines[0].cells[0] if len(lines) == 1 else f"{len(lines):,} entries"
        fields = form(("Description", description), ("Basis", basis))
        Dialog(self, title, advice, fields, verb="Save", action=save).open()

    def save(self) -> None:
        def saved(path: Path, log: Log) -> None:
            self.session.say(f"Saved {path.name}.")
            if log.discrepancies:
                said = f"{plural(len(log.discrepancies), 'point')} to settle: see Produce, Privilege log."
                inform(self.session.window, "The log is saved, but is not complete", said)

        def run(path: Path) -> None:
            self.session.tasks.run("Saving the privilege log", export_log(self.matter, path), partial(saved, path))

        choose_to_save(self.session.window, "Save the privilege log", "Privilege log.xlsx", run, FILE_KINDS)
