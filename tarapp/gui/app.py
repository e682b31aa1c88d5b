"""Starts the window."""

import gc
import sys
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication
from pyqtgraph.util.garbage_collector import GarbageCollector

from tarapp.domain.resources import RESOURCES
from tarapp.gui.dialogs import show_error
from tarapp.gui.window import Window


def share_threads() -> GarbageCollector:
    """Make Python safe and fair for a window beside busy threads. Keep what this returns."""
    sys.setswitchinterval(0.0005)  # the window waits this long each time that it needs the interpreter back
    gc.freeze()
    return GarbageCollector()  # Qt objects may be freed only on the window's thread


def run(matter: Path | None, demo: bool) -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("tarapp")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons/tarapp.svg")))
    window = Window()
    sys.excepthook = lambda _, error, __: show_error(window, error)
    collector = share_threads()
    window.show()
    if demo:
        window.start_demo()
    elif matter:
        window.open_matter(matter)
    status = app.exec()
    collector.timer.stop()
    return status
