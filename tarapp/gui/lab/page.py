"""The base of the Lab's pages."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from tarapp.gui.session import Session
from tarapp.matter.lab.trials import Comparison


class LabPage(QWidget):
    """It is drawn only while it is on screen."""

    def __init__(self, session: Session):
        super().__init__()
        self.session = session
        self.comparison: Comparison | None = None
        self.setContentsMargins(0, 8, 0, 0)

    def draw(self, comparison: Comparison) -> None:
        raise NotImplementedError

    def show_comparison(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.redraw()

    def redraw(self, *_: object) -> None:
        if self.comparison and self.isVisible():
            self.draw(self.comparison)

    def showEvent(self, _: QShowEvent) -> None:
        self.redraw()
