"""Starts the window."""

import gc
import sys
from pathlib import Path
from typing import Any

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from tarapp.domain.resources import RESOURCES
from tarapp.gui.dialogs import show_error
from tarapp.gui.window import Window
from tarapp.gui.workspace import load_code


class Application(QApplication):
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # how macOS hands over a file that was double-clicked
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def share_threads() -> GarbageCollector:
    """Make Python safe and fair for a window beside busy threads. Keep what this returns."""
    sys.setswitchinterval(0.0005)  # the window waits this long each time that it needs the interpreter back
    gc.freeze()
    return GarbageCollector()  # Qt objects may be freed only on the window's thread


def run(matter: Path | None, demo: dict[str, Any] | None) -> int:
    app = Application(sys.argv[:1])
    app.setApplicationName("tarapp")
    app.setDesktopFileName("tarapp")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons/tarapp.svg")))
    window = Window()
    app.file_opened.connect(window.open_matter)
    sys.excepthook = lambda _, error, __: show_error(window, error)
    collector = share_threads()
    window.show()
    window.tasks.write(load_code)  # opening a matter queues behind it
    if demo is not None:
        window.start_demo(matter, **demo)
    elif matter:
        window.open_matter(matter)
    status = app.exec()
    collector.timer.stop()
    return status
