"""Questions and messages. Each opens without blocking and answers through a callback, so tests can drive it."""

import logging
import traceback
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QStandardPaths, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLayout, QLineEdit, QPushButton, QToolButton, QWidget

from tarapp.domain.errors import TarappError, explain
from tarapp.domain.query import QueryError
from tarapp.gui.recent import recent_matters
from tarapp.gui.theme import theme
from tarapp.gui.widgets import Item, Note, Slot, button, column, label, row, scrolling, selectable

_log = logging.getLogger(__name__)
_TALLEST_MESSAGE = 440  # a longer one scrolls, so that its button stays on a small screen
_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


class Dialog(QDialog):
    """If `action` raises a TarappError, its message is shown and the dialog stays open. With none, it only informs.

    Enter takes the action, unless it is `irreversible`: then its button itself must be pressed.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        *items: Item,
        verb: str = "Close",
        action: Slot | None = None,
        irreversible: bool = False,
        decline: str = "Cancel",
    ):
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(480)
        self._action = action
        self.error = Note("error")
        self.yes = button(verb, self._try, role="primary")
        self.buttons = row(None, *([button(decline, self.reject)] if action else []), self.yes)
        heading = label(title, "heading", wrap=True)
        self.setLayout(column(heading, *items, self.error, self.buttons, margin=20, spacing=12))
        if not irreversible:
            self.yes.setDefault(True)
            QShortcut(QKeySequence("Ctrl+Return"), self, self.yes.click)  # where Enter would start a new line

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt would press the default button even while Cancel has the focus."""
        focused = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QPushButton):
            focused.click()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show) and (layout := self.layout()):
            # Qt makes no room for wrapped text that grows, nor for more than two thirds of the screen's width.
            width = max(self.width(), layout.totalMinimumSize().width())
            self.resize(width, max(self.height(), layout.totalMinimumHeightForWidth(width)))
        return handled

    def _try(self) -> None:
        try:
            if self._action:
                self._action()
        except TarappError as error:
            self.error.say(str(error))
        else:
            self.accept()


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Labelled fields, each named for screen readers."""
    layout = QFormLayout()
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        if isinstance(field, QWidget):
            field.setAccessibleName(name or field.accessibleName())
        layout.addRow(label(name), field)
    return layout


class FolderField(QLineEdit):
    """For the folder that a matter is kept in. Put `row` in the form."""

    def __init__(self, folder: Path | None = None):
        documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        super().__init__(str(folder or (documents if documents.is_dir() else Path.home())))
        self.setAccessibleName("Folder")
        browse = button("Choose…", lambda: choose_folder(self, "Folder", lambda path: self.setText(str(path))))
        self.row = row(self, browse)

    @property
    def path(self) -> Path:
        return Path(self.text()).expanduser()


def inform(parent: QWidget, title: str, message: str) -> None:
    text: QWidget = selectable(message)
    if text.heightForWidth(440) > _TALLEST_MESSAGE:
        text = scrolling(column(text, None))
        text.setMinimumSize(640, _TALLEST_MESSAGE)
        text.setAccessibleName(title)
        text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    Dialog(parent, title, text).open()


def confirm(parent: QWidget, question: str, consequence: str, verb: str, action: Slot) -> None:
    """For what cannot be taken back."""
    Dialog(parent, question, label(consequence, wrap=True), verb=verb, action=action, irreversible=True).open()


def offer(parent: QWidget, title: str, message: str, verb: str, action: Slot, decline: str = "Cancel") -> None:
    """For a next step that does no harm."""
    Dialog(parent, title, label(message, wrap=True), verb=verb, action=action, decline=decline).open()


def ask_text(
    parent: QWidget, title: str, name: str, action: Callable[[str], object], text: str = "", secret: bool = False
) -> Dialog:
    field = QLineEdit(text, echoMode=QLineEdit.EchoMode.Password if secret else QLineEdit.EchoMode.Normal)
    field.selectAll()
    dialog = Dialog(parent, title, form((name, field)), verb="OK", action=lambda: action(field.text()))
    dialog.open()
    return dialog


def reason_for(error: BaseException) -> str | None:
    """None for a fault of tarapp's own. A search's fault loses its pointer, which lines up only in a terminal."""
    return str(error).partition("\n")[0] if isinstance(error, QueryError) else explain(error)


def show_error(parent: QWidget, error: BaseException) -> None:
    if message := reason_for(error):
        inform(parent, "That could not be done", message)
        return
    # Only the place is logged: the message might hold client text.
    _log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    inform(
        parent, "tarapp met a fault of its own", f"Your saved work is safe.\n\n{type(error).__name__}: {error}"[:800]
    )


def attempt(parent: QWidget, action: Slot) -> None:
    try:
        action()
    except TarappError as error:
        show_error(parent, error)


def choose_to_save(parent: QWidget, title: str, name: str, action: Callable[[Path], object], kinds: str = "") -> None:
    """`name` is the suggested file name. `kinds` is like "CSV (*.csv);;PDF (*.pdf)", and by default follows `name`."""
    suffix = Path(name).suffix.lstrip(".")
    dialog = _file_dialog(parent, title, kinds or (f"{suffix.upper()} (*.{suffix})" if suffix else ""))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition("*.")[2].rstrip(")")))
    dialog.selectFile(name)
    dialog.fileSelected.connect(lambda chosen: action(Path(chosen)))
    dialog.open()


def choose_file(parent: QWidget, title: str, kinds: str, action: Callable[[Path], object]) -> None:
    _choose(parent, title, kinds, QFileDialog.FileMode.ExistingFile, lambda paths: action(paths[0]))


def choose_files(parent: QWidget, title: str, kinds: str, action: Callable[[list[Path]], object]) -> None:
    _choose(parent, title, kinds, QFileDialog.FileMode.ExistingFiles, action)


def choose_folder(parent: QWidget, title: str, action: Callable[[Path], object]) -> None:
    _choose(parent, title, "", QFileDialog.FileMode.Directory, lambda paths: action(paths[0]))


def _choose(
    parent: QWidget, title: str, kinds: str, mode: QFileDialog.FileMode, action: Callable[[list[Path]], object]
) -> None:
    dialog = _file_dialog(parent, title, kinds)
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode is QFileDialog.FileMode.Directory)
    dialog.filesSelected.connect(lambda chosen: action([Path(name) for name in chosen]))
    dialog.open()


def _file_dialog(parent: QWidget, title: str, kinds: str) -> QFileDialog:
    beside_the_matter = next((path.parent for path in recent_matters()), Path.home())
    dialog = QFileDialog(parent, title, str(beside_the_matter), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name, icon in _ARROWS.items():  # Qt's own are black in either theme
        if arrow := dialog.findChild(QToolButton, name):
            theme().set_icon(arrow, icon)
    return dialog
