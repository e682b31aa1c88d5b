"""The base of every view that shows a matter."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from tarapp.gui.session import Session


class View(QWidget):
    """It is refreshed when it is first shown and after what it watches has changed, but only while it is on screen."""

    watches: frozenset[str] | None = None  # None for every change
    pause_ms = 300  # changes within it make one refresh

    def __init__(self, session: Session):
        super().__init__()
        self.session, self.matter = session, session.matter
        self._stale = True
        self._timer = QTimer(self, singleShot=True, interval=self.pause_ms)
        self._timer.timeout.connect(self._refresh_if_seen)
        session.changed.connect(self._notice)
        session.closing.connect(self._timer.stop)

    def refresh(self) -> None:
        """Show the matter as it now is. Anything slow goes through `session.tasks.fetch`."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh_if_seen()

    def _notice(self, changes: set[str]) -> None:
        if self.watches is None or changes & self.watches:
            self._stale = True
            if not self._timer.isActive():
                self._timer.start()

    def _refresh_if_seen(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            self.refresh()
