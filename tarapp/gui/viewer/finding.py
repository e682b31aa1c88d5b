"""Finding in a document, whichever way it is shown."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from tarapp.domain.jobs import Job, Progress
from tarapp.gui.widgets import icon_button, label, row
from tarapp.text.highlights import Highlighter, Span


class Place(NamedTuple):
    unit: int  # a page, a part of a long text, or a block of a sheet's rows
    span: Span


class Units(NamedTuple):
    """A pane's content, for use off the window's thread."""

    total: int
    spans: Callable[[int, Highlighter], Iterable[Span]]


def typed(wanted: str) -> Highlighter:
    spelled = (re.sub("['’]", "['’]", re.sub('["“”]', '["“”]', re.escape(word))) for word in wanted.split())
    pattern = re.compile(r"\s+".join(spelled), re.IGNORECASE)
    return lambda text: [match.span() for match in pattern.finditer(text)]


def seek(units: Units, find: Highlighter, start: int, past: float, step: int) -> Job[Place | None]:
    """The first match beyond the offset `past` of unit `start`, going round the end. `step` is 1 or -1."""
    for turn in range(units.total + 1 if units.total else 0):
        unit = (start + turn * step) % units.total
        spans = sorted(units.spans(unit, find), reverse=step < 0)
        if span := next((span for span in spans if turn or (span[0] - past) * step > 0), None):
            return Place(unit, span)
        yield Progress("Finding")
    return None


class FindBar(QWidget):
    wanted = Signal(int)  # 1 for the next, -1 for the previous, 0 for a new search
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.field, self.outcome = QLineEdit(placeholderText="Find in this document"), label("", "small")
        self.field.setAccessibleName("Find in this document")
        self.field.textEdited.connect(lambda: self.wanted.emit(0))
        self.field.returnPressed.connect(lambda: self.wanted.emit(1))
        previous = icon_button("caret-up", "Find previous", lambda: self.wanted.emit(-1))
        following = icon_button("caret-down", "Find next", lambda: self.wanted.emit(1))
        close = icon_button("x", "Close find", self.closed.emit)
        self.setLayout(row(self.field, self.outcome, previous, following, close, spacing=4))
        self.hide()

    def open(self) -> None:
        self.show()
        self.field.selectAll()
        self.field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    @property
    def finder(self) -> Highlighter | None:
        return typed(self.field.text()) if self.field.text().strip() and not self.isHidden() else None
