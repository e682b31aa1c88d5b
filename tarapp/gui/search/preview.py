"""The viewer, for looking at a document without coding it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from tarapp.gui.session import Session
from tarapp.gui.viewer.viewer import Viewer
from tarapp.gui.widgets import column
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.reading import Reading, read


class Preview(QWidget):
    shown = Signal(int)

    def __init__(self, session: Session, *below: QWidget):
        super().__init__()
        self.number: int | None = None
        self._session = session
        self.viewer = Viewer(session)
        self.viewer.relative_chosen.connect(self.show_document)
        for _, keys, slot in self.viewer.commands():
            if keys in ("Ctrl+F", "F3", "Shift+F3"):  # Review's own entries are off while it is not on screen
                QShortcut(QKeySequence(keys), self).activated.connect(slot)
        self.setLayout(column(self.viewer, *below, spacing=2, grow=self.viewer))

    def show_document(self, number: int) -> None:
        self.number = number
        self._session.tasks.fetch(self, partial(read, self._session.matter, number), self._show)

    def _show(self, reading: Reading) -> None:
        self.viewer.show_reading(reading, self._session.matter.part(Review).queue.blind)
        self.shown.emit(reading.document.number)
