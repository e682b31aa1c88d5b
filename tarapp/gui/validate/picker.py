"""Chooses what to measure: the review or model, a search, a tag, or imported scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from tarapp.gui.dialogs import choose_file
from tarapp.gui.session import Session
from tarapp.gui.widgets import button, row
from tarapp.matter.coding import TAG
from tarapp.matter.validation import subjects
from tarapp.matter.validation.subjects import Subject


class SubjectPicker(QWidget):
    chosen = Signal()

    def __init__(self, session: Session, usual: str, asks_cutoff: bool = False):
        super().__init__()
        self._session, self._usual, self._asks_cutoff = session, usual, asks_cutoff
        self.kinds, self.query = QComboBox(), QLineEdit(placeholderText="Type the search, then press Enter")
        self.cutoff = QDoubleSpinBox(prefix="Cutoff ", decimals=3, minimum=-1e9, maximum=1e9, value=0.5)
        for field, name in ((self.kinds, "What to measure"), (self.query, "Search"), (self.cutoff, "Cutoff")):
            field.setAccessibleName(name)
        self.kinds.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.kinds.activated.connect(self._changed)
        self.query.returnPressed.connect(self.chosen)
        imports = button("Import scores…", self._import, role="link")
        self.setLayout(row(self.kinds, self.query, self.cutoff, imports, None, grow=self.query))
        self.relist()

    def relist(self, wanted: str = "") -> None:
        matter, current = self._session.matter, wanted or self.kinds.currentText()
        entries = [(self._usual, "", ""), ("A keyword search", subjects.SEARCH, "")]
        entries += [("This model, at a cutoff", subjects.MODEL, "")] * self._asks_cutoff
        entries += [(f"Tag: {name}", subjects.TAGGED, name) for name in matter.coding.names(TAG)]
        entries += [(f"Scores: {name}", subjects.IMPORTED, name) for name in subjects.imported_names(matter)]
        self._entries = entries
        if [text for text, _, _ in entries] != [self.kinds.itemText(at) for at in range(self.kinds.count())]:
            self.kinds.clear()
            self.kinds.addItems([text for text, _, _ in entries])
        self.kinds.setCurrentText(current)
        self._show_fields()

    @property
    def kind(self) -> str:
        return self._entries[self.kinds.currentIndex()][1]

    def maker(self) -> Callable[[], Subject | None]:
        """To call off the window's thread. It gives None for the usual choice."""
        matter, name, cutoff = self._session.matter, self._entries[self.kinds.currentIndex()][2], self.cutoff.value()
        makers: dict[str, Callable[[], Subject]] = {
            subjects.MODEL: partial(subjects.model_subject, matter),
            subjects.SEARCH: partial(subjects.search_subject, matter, self.query.text()),
            subjects.TAGGED: partial(subjects.tag_subject, matter, name),
            subjects.IMPORTED: partial(subjects.imported_subject, matter, name),
        }
        if self._takes_cutoff:
            make = makers[self.kind]
            return lambda: replace(make(), cutoff=cutoff)
        return makers.get(self.kind, lambda: None)

    @property
    def _takes_cutoff(self) -> bool:
        return self._asks_cutoff and self.kind in (subjects.MODEL, subjects.IMPORTED)

    def _show_fields(self) -> None:
        self.query.setVisible(self.kind == subjects.SEARCH)
        self.cutoff.setVisible(self._takes_cutoff)

    def _changed(self) -> None:
        self._show_fields()
        self.query.setFocus()
        self.chosen.emit()

    def _import(self) -> None:
        def load(path: Path) -> None:
            self._session.say(f"Reading {path.name}…")
            self._session.tasks.fetch(self, partial(subjects.import_scores, self._session.matter, path), self._imported)

        choose_file(self, "A table with the columns id and score", "Tables (*.csv *.tsv *.xlsx *.dat *.txt)", load)

    def _imported(self, subject: Subject) -> None:
        self._session.say(f"Imported the scores of {subject.label}.")
        self.relist(f"Scores: {subject.label}")
        self.cutoff.setValue(subject.cutoff)
        self.chosen.emit()
