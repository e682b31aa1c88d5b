"""An open matter as the window's views see it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction

from tarapp.domain.arrays import Mask
from tarapp.domain.jobs import Job
from tarapp.gui.dialogs import choose_to_save, show_error
from tarapp.gui.tasks import Tasks
from tarapp.gui.widgets import Slot
from tarapp.matter.matter import Matter
from tarapp.matter.review.queues import STANDARD, Queue

if TYPE_CHECKING:
    from tarapp.gui.window import Window


T = TypeVar("T")


class Session(QObject):
    """Views never call one another: they ask here."""

    changed = Signal(object)  # the set of names that `Matter.subscribe` gives
    step_wanted = Signal(str)
    list_wanted = Signal(str, object, str)
    queue_wanted = Signal(object)
    document_wanted = Signal(int)
    button_added = Signal(QAction, str)
    closing = Signal()  # the last chance to save
    _noticed = Signal(object)

    def __init__(self, window: "Window", matter: Matter):
        super().__init__(window)
        self.window, self.matter = window, matter
        self.tasks = Tasks(self, partial(show_error, window))
        self.document: int | None = None  # the one in Review
        self.previewed: Callable[[], int | None] = lambda: None  # the one on screen in another step
        self.queues: list[Callable[[Matter], Queue]] = [*STANDARD]  # what Review offers; features add theirs
        self.buttons: list[tuple[QAction, str]] = []
        self._actions: list[QAction] = []
        self._open = True
        self._noticed.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)
        matter.subscribe(self._noticed.emit)

    @property
    def reviewing(self) -> bool:
        return self.window.workspace is not None and self.window.workspace.current == "Review"

    def action(self, menu: str, text: str, shortcut: str, slot: Slot) -> QAction:
        action = self.window.menus.add(self, menu, text, shortcut, slot)
        self._actions.append(action)
        return action

    def divide(self, menu: str) -> None:
        self.action(menu, "", "", lambda: None).setSeparator(True)

    def document_action(self, text: str, shortcut: str, slot: Callable[[int], object], icon: str = "") -> QAction:
        """An entry of the Document menu, for the document on screen. With an icon, it has a button too."""

        def act() -> None:
            if number := self.document if self.reviewing else self.previewed():
                slot(number)
            else:
                self.say("Open a document first.")

        action = self.action("Document", text, shortcut, act)
        if icon:
            self.buttons.append((action, icon))
            self.button_added.emit(action, icon)
        return action

    def say(self, message: str) -> None:
        self.window.statusBar().showMessage(message, 8000)

    def wait_for(self, doing: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """Fetch what the user has just asked for, and say meanwhile what is being done."""
        bar = self.window.statusBar()

        def end(then: Callable[[Any], object], outcome: object) -> None:
            if bar.currentMessage() == doing:
                bar.clearMessage()
            then(outcome)

        bar.showMessage(doing)
        self.tasks.fetch(self, work, partial(end, done), partial(end, partial(show_error, self.window)))

    def go(self, step: str) -> None:
        self.step_wanted.emit(step)

    def list_documents(self, title: str, documents: Mask, query: str = "") -> None:
        """Show these in Review's list, with the hits of `query` highlighted."""
        self.go("Review")
        self.list_wanted.emit(title, documents, query)

    def review(self, queue: Queue) -> None:
        self.go("Review")
        self.queue_wanted.emit(queue)

    def open_document(self, number: int) -> None:
        self.go("Review")
        self.document_wanted.emit(number)

    def save_as(self, title: str, name: str, job: Callable[[Path], Job[Any]], kinds: str = "") -> None:
        """Ask for a file, run the job that writes it, and say so."""

        def save(path: Path) -> None:
            self.tasks.run(f"Saving {path.name}", job(path), lambda _: self.say(f"Saved {path}."))

        choose_to_save(self.window, title, name, save, kinds)

    def stop(self) -> None:
        """The quick half of closing, for the window's thread."""
        self.closing.emit()
        self._open = False
        self.window.menus.remove(self._actions)
        self.tasks.stop()

    def close(self) -> None:
        """The slow half, for any thread: it waits for writes, training and the backup."""
        self.tasks.close()
        self.matter.close()

    def _pass_on(self, changes: set[str]) -> None:
        if self._open:
            self.changed.emit(changes)
