"""Two documents side by side, with the words that differ marked."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tarapp.domain.counting import plural
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.viewer.marks import marking
from tarapp.gui.widgets import OneLine, button, column, qt_offset, row
from tarapp.matter.search.kin import Compared, compare

_MOST_MARKS = 400


class Comparison(QWidget):
    def __init__(self, session: Session, number: int):
        super().__init__()
        self._session, self._number = session, number
        self._compared: Compared | None = None
        self._at = 0
        self._names = OneLine("", "strong"), OneLine("", "strong")
        self.pages = QPlainTextEdit(readOnly=True), QPlainTextEdit(readOnly=True)
        for page, name in zip(self.pages, ("This document", "The other document"), strict=True):
            page.setAccessibleName(name)
        self.summary = OneLine("", "secondary")
        self._next = button("Next difference", self.step, "caret-down", "link")
        sides = row(*(column(name, page, spacing=4) for name, page in zip(self._names, self.pages, strict=True)))
        self.setLayout(column(sides, row(self.summary, self._next, grow=self.summary), spacing=2, grow=sides))
        theme().changed.connect(self._mark)

    def show_document(self, other: int) -> None:
        self._session.tasks.fetch(self, partial(compare, self._session.matter, self._number, other), self._show)

    def step(self) -> None:
        if self._compared and self._compared.changes:
            change = self._compared.changes[self._at % len(self._compared.changes)]
            self._at += 1
            for side, page in enumerate(self.pages):
                cursor = page.textCursor()
                cursor.setPosition(qt_offset(self._compared.texts[side], (change.left, change.right)[side][0]))
                page.setTextCursor(cursor)
                page.centerCursor()

    def _show(self, compared: Compared) -> None:
        self._compared, self._at = compared, 0
        for name, page, title, text in zip(self._names, self.pages, compared.names, compared.texts, strict=True):
            name.setText(title)
            page.setPlainText(text)
        self._mark()
        count = len(compared.changes)
        said = f"{plural(count, 'difference')}." if count else "No difference, apart from spacing."
        self.summary.setText(f"{said} {compared.note}")
        self._next.setEnabled(bool(count))

    def _mark(self) -> None:
        if compared := self._compared:
            for side, (page, colour) in enumerate(zip(self.pages, ("lowering", "raising"), strict=True)):
                spans = ((change.left, change.right)[side] for change in compared.changes[:_MOST_MARKS])
                text = compared.texts[side]
                page.setExtraSelections([marking(page.document(), text, span, colour, True) for span in spans])
