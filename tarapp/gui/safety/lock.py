"""Takes the matter off the screen until its passphrase is given."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from tarapp.gui.safety.unlocking import secret_field
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import button, card, column, label, row
from tarapp.matter.safety.passphrase import opens


class LockScreen(QWidget):
    """It stands in for the window, which is hidden with its menus and keys. Long jobs go on."""

    def __init__(self, session: Session):
        super().__init__()
        self._session, self._locked = session, True
        self._hidden: list[QWidget] = []
        self.passphrase = secret_field("Passphrase")
        self.passphrase.setAccessibleName("Passphrase")
        self.passphrase.returnPressed.connect(self._try)
        self.error = label("", "error")
        unlock = row(self.passphrase, button("Unlock", self._try, "lock-simple-open", "primary"))
        advice = label("Enter the matter's passphrase to go on.", "secondary")
        middle = card(column(label("tarapp is locked", "title"), advice, unlock, self.error, margin=32, spacing=12))
        middle.setFixedWidth(460)
        self.setLayout(column(None, row(None, middle, None), None))
        self.setWindowTitle("tarapp – locked")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setGeometry(session.window.geometry())
        theme().dress(self)
        self.show()
        self.passphrase.setFocus()
        self._conceal()
        self._application().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A job that ends meanwhile may open a report. It waits, unseen, for the unlocking."""
        if event.type() is QEvent.Type.Show and isinstance(watched, QDialog):
            QTimer.singleShot(0, self, self._conceal)
        return False

    def closeEvent(self, _: QCloseEvent) -> None:
        self._application().removeEventFilter(self)
        if self._locked:
            self._session.window.close()

    def _application(self) -> QApplication:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        return application

    def _conceal(self) -> None:
        for window in QApplication.topLevelWidgets() if self._locked else ():
            if window.isVisible() and window is not self:
                self._hidden.append(window)
                window.hide()

    def _try(self) -> None:
        typed = self.passphrase.text()
        self.passphrase.clear()
        self._session.tasks.fetch(self.passphrase, lambda: opens(self._session.matter, typed), self._answer)

    def _answer(self, right: bool) -> None:
        if not right:
            self.error.setText("That is not the passphrase.")
            return
        self._locked = False
        for window in sorted(self._hidden, key=lambda window: window is not self._session.window):
            window.show()
        self.close()
