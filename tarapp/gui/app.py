"""Starts the window."""

import gc
import sys
from itertools import takewhile
from operator import gt
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from tarapp.domain.resources import RESOURCES
from tarapp.gui.dialogs import show_error
from tarapp.gui.window import Window
from tarapp.gui.workspace import load_code

_A_LIBRARY = 50  # modules


class Application(QApplication):
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # how macOS hands over a file that was double-clicked
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def start() -> Window:
    """Show the window, and make Python safe and fair for it beside busy threads."""
    sys.setswitchinterval(0.0005)  # the window waits this long each time that it needs the interpreter back
    gc.disable()  # Qt objects may be freed only on the window's thread
    window = Window()
    gc.set_threshold(700, 10, 60)  # a whole collection at most every two minutes
    _Collector(window).start()
    window.show()
    window.tasks.write(load_code)  # opening a matter queues behind it
    return window


class _Collector(QTimer):
    """Collects as Python itself would: an older generation only after several collections of the one below it."""

    def __init__(self, window: Window):
        super().__init__(window, interval=200)
        self._modules = 0
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        if len(sys.modules) > self._modules + _A_LIBRARY:
            # Searching scikit-learn's objects for garbage would stall the window for over 100 ms each time.
            # This exempts an open matter too, so a matter lets go of its large arrays when it is closed.
            self._modules = len(sys.modules)
            gc.freeze()
        elif due := list(takewhile(bool, map(gt, gc.get_count(), gc.get_threshold()))):
            gc.collect(len(due) - 1)


def run(matter: Path | None, demo: dict[str, Any] | None) -> int:
    app = Application(sys.argv[:1])
    app.setApplicationName("tarapp")
    app.setDesktopFileName("tarapp")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons/tarapp.svg")))
    window = start()
    app.file_opened.connect(window.open_matter)
    sys.excepthook = lambda _, error, __: show_error(window, error)
    if demo is not None:
        window.start_demo(matter, **demo)
    elif matter:
        window.open_matter(matter)
    return app.exec()
