"""Asks for a passphrase only when a file turns out to need one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from tarapp.domain.errors import PassphraseError
from tarapp.gui.dialogs import ask_text, show_error

Refused = Callable[[Exception], object]


def unlocking(parent: QWidget, start: Callable[[str | None, Refused], object], passphrase: str | None = None) -> None:
    """`start` begins some work with a passphrase, and hands any error to its second argument."""

    def refused(error: Exception) -> None:
        if isinstance(error, PassphraseError):
            ask_text(parent, str(error), "Passphrase", partial(unlocking, parent, start), secret=True)
        else:
            show_error(parent, error)

    start(passphrase, refused)


def secret_field(hint: str = "") -> QLineEdit:
    return QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText=hint)
