import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QDialog, QFileDialog

from tarapp.gui.tasks import Tasks
from tarapp.gui.window import Window


class Driver:
    """Uses the window as a person would."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    def open(self, matter, step=None):
        """Show a matter, and give the step that is asked for."""
        self.window.show_matter(matter)
        self.settle()
        return self.go(step) if step else None

    def go(self, step):
        self.window.session.go(step)
        self.settle()
        return self.window.workspace.step(step)

    def settle(self):
        """Wait until no work is under way."""
        window = self.window

        def idle():
            owners = [
                window.tasks,
                *(window.session.findChildren(Tasks) + window.workspace.findChildren(Tasks) if window.session else []),
            ]
            return not any(tasks.pending for tasks in owners) and (not window.session or window.workspace.ready)

        for _ in range(2):  # what has just ended may start something else
            self.qtbot.waitUntil(idle, timeout=120_000)
            self.qtbot.wait(0)

    def press(self, *keys):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        for key in keys:
            self.qtbot.keySequence(self.window.focusWidget() or self.window, key)
            self.settle()

    def press_in_dialog(self, *keys):
        dialog = self.dialog()
        dialog.activateWindow()
        self.qtbot.waitUntil(dialog.isActiveWindow)
        for key in keys:
            self.qtbot.keySequence(dialog.focusWidget(), key)
        self.settle()

    def choose(self, text):
        """Use the menu entry that begins with this text."""
        next(action for action in self.window.menus.actions() if action.text().startswith(text)).trigger()
        self.qtbot.wait(0)

    def dialog(self, kind=QDialog):
        """The topmost open dialog, once there is one."""
        self.qtbot.waitUntil(lambda: bool(self.dialogs(kind)), timeout=60_000)
        return self.dialogs(kind)[-1]

    def dialogs(self, kind=QDialog):
        return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

    def confirm(self):
        self.dialog().yes.click()
        self.settle()

    def give_path(self, path):
        """Answer a file dialog."""
        dialog = self.dialog(QFileDialog)
        dialog.setDirectory(str(path.parent))
        dialog.focusWidget().clearFocus()  # a name cannot be set while it is being typed
        dialog.selectFile(str(path))
        dialog.accept()
        self.settle()


@pytest.fixture
def user(qtbot, qapp, tmp_path, matter):
    """It depends on `matter` so that the window closes first."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))
    threads = set(threading.enumerate())
    gc.disable()  # as in the app, Qt objects must not be freed by a background thread
    window = Window()
    window.show()
    yield Driver(qtbot, window)
    window.close()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    assert not [
        thread.name
        for thread in set(threading.enumerate()) - threads
        if thread.name.startswith(("learner", "job", "writer"))
    ]
