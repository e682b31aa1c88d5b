"""An open matter's steps, and the rail that chooses between them."""

from collections import deque
from functools import partial
from importlib import import_module
from types import ModuleType

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QToolButton, QWidget

from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.view import View
from tarapp.gui.widgets import Slot, column, row, tooltip
from tarapp.search.parser import parse

# Each step is the class NameStep in gui/name/step.py.
STEPS = {
    "Collect": "tray",
    "Search": "magnifying-glass",
    "Review": "book-open",
    "Validate": "circle-wavy-check",
    "Lab": "flask",
    "Produce": "package",
}
# Features without a step of their own. Each has an `install(session)`.
FEATURES = ("tarapp.gui.team.menu", "tarapp.gui.safety.menu", "tarapp.gui.demo.menu", "tarapp.gui.collect.scans")
_MODIFIERS = Qt.Key.Key_Control, Qt.Key.Key_Shift, Qt.Key.Key_Alt


def _module_of(step: str) -> ModuleType:
    return import_module(f"tarapp.gui.{step.lower()}.step")


def load_code() -> None:
    """Run off the window's thread before a matter is shown, it spares the window the wait."""
    for step in STEPS:
        _module_of(step)
    for name in (*FEATURES, "tarapp.ingest.formatting", "tarapp.gui.validate.checking", "numpy.ma"):
        import_module(name)
    parse("a AND date:2001")  # which builds the grammar


class Workspace(QWidget):
    def __init__(self, session: Session):
        super().__init__()
        self.session, self.current = session, ""
        self._steps: dict[str, View] = {}
        self._buttons: dict[str, QToolButton] = {}
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())  # or the first step to be built would show at once, before it is dressed
        self._unbuilt: deque[Slot] = deque(partial(self.step, name) for name in STEPS)
        self._rail = column(None, margin=6, spacing=4)
        for at, (name, icon) in enumerate(STEPS.items(), 1):
            self._add_button(name, icon, f"Ctrl+{at}")
        self._rail_frame = rail = QFrame()
        rail.setObjectName("rail")
        rail.setLayout(self._rail)
        self._dress()
        theme().changed.connect(self._dress)
        self.setLayout(row(rail, self._stack, spacing=0, grow=self._stack))
        session.step_wanted.connect(self.go)
        # Building is done in slices, with a pause after each in which the window can answer.
        self._builder = QTimer(self, interval=15, singleShot=True)
        self._builder.timeout.connect(self._build_next)
        session.closing.connect(self._builder.stop)
        for feature in FEATURES:
            import_module(feature).install(session)

    @property
    def ready(self) -> bool:
        return not self._builder.isActive()

    def begin(self, name: str) -> None:
        """Show this step first, unless another is asked for before it is built."""

        def show() -> None:
            if not self.current:
                self.go(name)

        self._unbuilt.extendleft(reversed([partial(self.step, name), lambda: theme().dress(self.step(name)), show]))
        self.setFocus()
        self._builder.start()

    def step(self, name: str) -> View:
        if name not in self._steps:
            made = getattr(_module_of(name), f"{name}Step")(self.session)
            self._steps[name] = made
            self._stack.addWidget(made)
        return self._steps[name]

    def add_step(self, name: str, icon: str, view: View, shortcut: str) -> None:
        self._steps[name] = view
        self._stack.addWidget(view)
        self._add_button(name, icon, shortcut)

    def go(self, name: str) -> None:
        theme().dress(step := self.step(name))
        self._stack.setCurrentWidget(step)
        self._buttons[name].setChecked(True)
        self.current = name
        if name in STEPS and self._unbuilt:  # an added step, such as the demo, runs without them
            self._builder.start()

    def dismantle(self) -> None:
        """Delete the steps one at a time, then this and its session. All at once would stall the window."""
        self._unbuilt = deque(part.deleteLater for part in (*reversed(self._steps.values()), self))
        self.destroyed.connect(self.session.deleteLater)
        self._builder.start()

    def event(self, event: QEvent) -> bool:
        """A shortcut of a step that is not yet built must work, or what is typed after it would code a document."""
        if isinstance(event, QKeyEvent) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            while self._unbuilt and event.key() not in _MODIFIERS and not self._is_ready_for(event):
                self._build_next()
        return super().event(event)

    def _is_ready_for(self, event: QKeyEvent) -> bool:
        return bool(self.current) and self.session.window.menus.knows(event.keyCombination())

    def _dress(self) -> None:
        for piece in filter(None, (self._rail_frame, self._stack.currentWidget())):
            theme().dress(piece)

    def _add_button(self, name: str, icon: str, shortcut: str) -> None:
        button = self._buttons[name] = QToolButton()
        button.setText(name)
        button.setCheckable(True)
        button.setAutoExclusive(True)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        button.setIconSize(QSize(24, 24))
        button.setToolTip(tooltip(f"{name} ({shortcut})"))
        theme().set_icon(button, icon, "rail_text")
        self._rail.insertWidget(self._rail.count() - 1, button)
        button.clicked.connect(partial(self.go, name))
        self.session.action("View", name, shortcut, partial(self.go, name))

    def _build_next(self) -> None:
        if self._unbuilt:
            self._unbuilt.popleft()()
        if self._unbuilt:
            self._builder.start()
