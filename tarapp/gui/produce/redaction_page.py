"""Redacts a term or a pattern throughout the matter, once a reviewer has seen each hit."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from tarapp.domain.arrays import Mask
from tarapp.domain.counting import plural
from tarapp.domain.documents import control_number
from tarapp.domain.events import Event
from tarapp.domain.jobs import Job
from tarapp.domain.redactions import PERSONAL, REASONS
from tarapp.gui.dialogs import form, inform
from tarapp.gui.long_table import Index
from tarapp.gui.produce.parts import Figure, Rows, page, reasons, section
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import button, card, label, row, tooltip
from tarapp.matter.produce.protection import PROTECTING, REDACTION, Protection
from tarapp.matter.produce.redaction_hits import Hit, Outcome, finding_hits, redacting_hits, undo_hits
from tarapp.matter.search.searching import searching
from tarapp.output.patterns import PATTERN_LABELS

_COLUMNS = ("Document", "Hit", "Times", "First found in", "Context")
_ROOT = QModelIndex()


class _Hits(QAbstractTableModel):
    def __init__(self, parent: View):
        super().__init__(parent)
        self.hits: Sequence[Hit] = ()
        self.spared: set[int] = set()

    def fill(self, hits: Sequence[Hit], ticked: bool = True) -> None:
        self.beginResetModel()
        self.hits, self.spared = hits, set() if ticked else set(range(len(hits)))
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.hits)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation is Qt.Orientation.Horizontal
        return _COLUMNS[section] if across and role == Qt.ItemDataRole.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and not index.column():
            return Qt.CheckState.Unchecked if index.row() in self.spared else Qt.CheckState.Checked
        hit = self.hits[index.row()]
        text = (control_number(hit.number), hit.words, f"{hit.times:,}", hit.where, hit.context)[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(text)
        return text if role == Qt.ItemDataRole.DisplayRole else None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        self.spared ^= {index.row()}
        self.dataChanged.emit(index, index)
        return True


class RedactionPage(View):
    watches = PROTECTING

    def __init__(self, session: Session, edit: Callable[[int], object]):
        super().__init__(session)
        names = ("Go out redacted", "Redacted, but still withheld")
        self.figures = [Figure(session, name) for name in names]
        self.terms = QLineEdit(
            placeholderText="Words or phrases, separated by semicolons. End one with * for longer words."
        )
        self.patterns = {name: QCheckBox(text) for name, text in PATTERN_LABELS.items()}
        self.scope, self.query = QComboBox(), QLineEdit(placeholderText="Narrow with a search")
        self.scope.addItems(["Responsive documents and their families", "All documents"])
        self.scope.setAccessibleName("Look in")
        self.query.setAccessibleName("Search")
        for field in (self.terms, self.query):
            field.returnPressed.connect(self.find_hits)
        self.model, self.table, self.reason = _Hits(self), Rows("Hits", _COLUMNS, (18, 26, 8, 16, 0)), reasons()
        self.table.setModel(self.model)
        self.table.when_empty = "Give terms or tick a pattern, then find the hits."
        self.table.doubleClicked.connect(lambda index: edit(self.model.hits[index.row()].number))
        self.status, self.apply = label("", "secondary"), button("Redact the ticked hits", self.redact, role="primary")
        self._undo = button("Undo", self.undo, role="link")
        self._made: list[Event] = []
        self._suggested = self.reason.currentText()
        for signal in (self.model.modelReset, self.model.dataChanged):
            signal.connect(self._count)
        where = row(self.scope, self.query, button("Find hits", self.find_hits, "magnifying-glass"), grow=self.query)
        ticks = [
            button(text, lambda on=on: self.model.fill(self.model.hits, on), role="link")  # type: ignore[misc]
            for text, on in (("Tick all", True), ("Tick none", False))
        ]
        hits = section(
            "Redact every hit",
            "",
            form(
                ("Terms", self.terms), ("Patterns", row(*self.patterns.values(), None, spacing=18)), ("Look in", where)
            ),
            self.table,
            row(*ticks, self.status, self._undo, None, label("Reason"), self.reason, self.apply),
            grow=self.table,
        )
        advice = label("To draw boxes or select text on one document, open it in Review and press X.", "secondary")
        self.setLayout(page(card(row(*self.figures, None, advice, margin=14, spacing=28)), hits, grow=hits))
        self._count()

    def refresh(self) -> None:
        def load() -> tuple[Mask, Mask]:
            found = Protection(self.matter)
            return found.redacted, found.withheld & found.coding.register(REDACTION).marked & found.coding.visible

        def show(masks: tuple[Mask, Mask]) -> None:
            for figure, mask in zip(self.figures, masks, strict=True):
                figure.show_documents(mask)
            visible = self.matter.coding.visible
            if not visible[np.array([hit.number for hit in self.model.hits], np.int64)].all():
                self.model.fill(())  # their context must not outlive a sequester or a purge

        self.session.tasks.fetch(self, load, show)

    def find_hits(self) -> None:
        terms = [term.strip() for term in self.terms.text().split(";") if term.strip()]
        patterns = [name for name, box in self.patterns.items() if box.isChecked()]
        job = self._finding(terms, patterns, bool(self.scope.currentIndex()), self.query.text().strip())
        self.session.tasks.run("Looking for hits", job, self._found, key=self)
        if self.reason.currentText() == self._suggested:  # a phone number must not claim privilege by default
            self._suggested = PERSONAL if patterns and not terms else REASONS[0]
            self.reason.setCurrentText(self._suggested)

    def _finding(self, terms: list[str], patterns: list[str], everywhere: bool, query: str) -> Job[list[Hit]]:
        coding = self.matter.coding
        among = coding.visible if everywhere else coding.catalogue.with_families(coding.responsive)
        if query:
            among = among & coding.catalogue.fit((yield from searching(self.matter, query)))
        return (yield from finding_hits(self.matter, terms, patterns, among))

    def _found(self, hits: list[Hit]) -> None:
        self.model.fill(hits)
        if not hits:
            self.status.setText("No hits in these documents.")

    def _count(self) -> None:
        total = len(self.model.hits)
        self._undo.hide()
        self.apply.setEnabled(total > len(self.model.spared))
        self.status.setText(f"{total - len(self.model.spared):,} of {total:,} ticked" if total else "")

    def redact(self) -> None:
        ticked = [hit for at, hit in enumerate(self.model.hits) if at not in self.model.spared]
        self.session.tasks.run("Redacting", redacting_hits(self.matter, ticked, self.reason.currentText()), self._done)

    def undo(self) -> None:
        self.session.tasks.write(partial(undo_hits, self.matter, self._made), lambda _: self.model.fill(()))

    def _done(self, outcome: Outcome) -> None:
        self.model.fill(())
        self._made = outcome.marks
        self._undo.show()
        self.status.setText(f"Redacted {plural(outcome.documents)}.")
        if outcome.unplaced:
            names = ", ".join(map(control_number, outcome.unplaced[:10]))
            advice = "Their pages may still show it, split or in a picture. A production will stop until you look."
            inform(self, "Some hits are not on the pages", f"{plural(len(outcome.unplaced))}: {names}. {advice}")
