"""The viewer pane."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from tarapp.gui.session import Session
from tarapp.gui.viewer.heading import Heading
from tarapp.gui.viewer.text_pane import TextPane
from tarapp.gui.widgets import Slot, column
from tarapp.matter.reading import Reading
from tarapp.text.highlights import Highlighter


class Viewer(QFrame):
    relative_chosen = Signal(int)

    def __init__(self, session: Session):
        super().__init__()
        self.setProperty("role", "card")
        self.heading, self.text = Heading(session.matter), TextPane(session)
        self.heading.relative_chosen.connect(self.relative_chosen)
        self.setLayout(column(self.heading, self.text, margin=6, spacing=6, grow=self.text))
        self.setFocusProxy(self.text.page)

    def commands(self) -> list[tuple[str, str, Slot]]:
        """The text, shortcut and slot of each entry for the Document menu."""
        return [
            ("Find in this document", "Ctrl+F", self.text.open_find),
            ("Find next", "F3", self.text.find_next),
            ("Next page", "]", lambda: self.text.turn(1)),
            ("Previous page", "[", lambda: self.text.turn(-1)),
        ]

    def show_reading(self, reading: Reading, blind: bool = False) -> None:
        """With `blind`, nothing shows how the document or its family was coded."""
        self.heading.show_reading(reading, blind)
        self.text.show_text(reading.text, "No text could be read from this document.")

    def highlight(self, colour: str, highlighter: Highlighter | None) -> None:
        self.text.highlight(colour, highlighter)
