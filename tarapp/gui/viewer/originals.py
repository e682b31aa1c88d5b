"""Saving a document's original, and opening it in another program."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from tarapp.domain.documents import Document
from tarapp.gui.dialogs import choose_to_save, confirm, inform
from tarapp.gui.session import Session
from tarapp.matter.review.originals import file_name_of, save_original, set_out

_WARNING = (
    "The other program may reach the network, run macros, or keep a copy that this matter does not protect. "
    "That can tell a sender that you have opened it. Changes made there are not saved to the matter."
)


def save(session: Session, document: Document) -> None:
    def write(path: Path) -> None:
        work = partial(save_original, session.matter, document, path)
        session.tasks.fetch(path, work, lambda _: session.say(f"Saved {path.name}."))

    choose_to_save(session.window, "Save the original", file_name_of(document), write, "All files (*)")


def open_outside(session: Session, document: Document) -> None:
    def launch(path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            inform(session.window, "That could not be done", "No program on this computer opens this type of file.")

    def copy() -> None:
        session.tasks.fetch(set_out, partial(set_out, session.matter, document), launch)

    confirm(session.window, "Open the original outside tarapp?", _WARNING, "Open", copy)
