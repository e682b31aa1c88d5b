"""The first screen, and the form for a new matter."""

import getpass
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, FolderField, form
from tarapp.gui.recent import recent_matters
from tarapp.gui.safety.unlocking import secret_field
from tarapp.gui.theme import preferences
from tarapp.gui.widgets import OneLine, button, card, clear, column, label, row
from tarapp.matter.matter import SUFFIX, Matter

if TYPE_CHECKING:
    from tarapp.gui.window import Window


class Welcome(QWidget):
    def __init__(self, window: "Window"):
        super().__init__()
        self._window = window
        self._recent = column(spacing=2)
        pitch = (
            "Find the responsive documents, show how few were missed, and produce them. Nothing leaves this computer."
        )
        choices = row(
            button("New matter", window.new_matter, "plus", "primary"),
            button("Open a matter", window.choose_matter, "folder-open"),
            button("Try the demo", window.start_demo, "play"),
            None,
        )
        middle = card(
            column(
                label("tarapp", "figure"),
                label(pitch, "secondary", wrap=True),
                choices,
                self._recent,
                margin=36,
                spacing=18,
            )
        )
        middle.setFixedWidth(600)
        self.setLayout(column(None, row(None, middle, None), None))

    def showEvent(self, _: QShowEvent) -> None:
        clear(self._recent)
        if paths := [path for path in recent_matters() if path.is_file()]:
            self._recent.addWidget(label("Recent matters", "section"))
        for path in paths:
            folder = OneLine(str(path.parent), "small")
            link = button(path.stem[:40], partial(self._window.open_matter, path), "briefcase", "link")
            self._recent.addLayout(row(link, folder, grow=folder))


class NewMatter(Dialog):
    def __init__(self, parent: QWidget, created: Callable[[Matter], object]):
        self._created = created
        self.name, self.folder = QLineEdit(), FolderField()
        self.reviewer = QLineEdit(str(preferences().value("reviewer", getpass.getuser())))
        self.passphrase, self.again = secret_field("Optional"), secret_field()
        fields = form(
            ("Matter name", self.name),
            ("Folder", self.folder.row),
            ("Your name", self.reviewer),
            ("Passphrase", self.passphrase),
            ("Passphrase again", self.again),
        )
        advice = "A passphrase encrypts the matter's file. If it is lost, nobody can open the matter."
        super().__init__(
            parent, "New matter", fields, label(advice, "small", wrap=True), verb="Create", action=self._create
        )

    def _create(self) -> None:
        name, reviewer = self.name.text().strip().removesuffix(SUFFIX), self.reviewer.text().strip()
        if not name or set(name) & set('\\/:*?"<>|'):
            raise TarappError('Give the matter a name without any of \\ / : * ? " < > |')
        if not reviewer:
            raise TarappError("Give your name: it is recorded with each call.")
        if self.passphrase.text() != self.again.text():
            raise TarappError("The two passphrases differ.")
        path = self.folder.path / f"{name}{SUFFIX}"
        matter = Matter.create(path, self.passphrase.text(), reviewer)
        preferences().setValue("reviewer", reviewer)
        self._created(matter)
