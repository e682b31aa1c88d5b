"""The main window: the first screen, or one open matter."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QChildEvent, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget

from tarapp.gui.dialogs import choose_file, inform, show_error
from tarapp.gui.job_bar import JobBar
from tarapp.gui.matter_menu import MatterMenu
from tarapp.gui.menus import Menus
from tarapp.gui.recent import add_recent
from tarapp.gui.safety.unlocking import Refused, unlocking
from tarapp.gui.session import Session
from tarapp.gui.tasks import RunningJob, Tasks
from tarapp.gui.theme import preferences, theme
from tarapp.gui.welcome import NewMatter, Welcome
from tarapp.gui.widgets import Slot
from tarapp.gui.workspace import Workspace
from tarapp.matter.matter import SUFFIX, Matter
from tarapp.matter.safety.backups import Backups


def _opened(path: Path, passphrase: str | None) -> Matter:
    matter = Matter.open(path, passphrase)
    matter.part(Backups)  # before anything is written, it must see whether the file is older than its backups
    return matter


class Window(QMainWindow):
    def __init__(self) -> None:
        theme().apply()
        super().__init__()
        self.session: Session | None = None
        self.workspace: Workspace | None = None
        self.tasks = Tasks(self, partial(show_error, self))  # for work that needs no open matter
        self.tasks.job_started.connect(self._show_job)
        self.menus = Menus(self.menuBar())
        self.pages = QStackedWidget()
        self.pages.currentChanged.connect(self._dress)
        self.pages.addWidget(Welcome(self))
        theme().changed.connect(self._dress)
        self.setCentralWidget(self.pages)
        self.statusBar().setSizeGripEnabled(False)
        self.setWindowTitle("tarapp")
        self.resize(1366, 740)
        add = partial(self.menus.add, self)
        add("File", "New matter…", "Ctrl+N", self.new_matter)
        add("File", "Open a matter…", "Ctrl+O", self.choose_matter)
        add("File", "Quit", "Ctrl+Q", self.close, last=True)
        add("Validate", "Check a sample's figures…", "Ctrl+Shift+V, F", self._check_figures, last=True)
        add("Validate", "Check an audit file…", "Ctrl+Shift+V, K", self._check_audit, last=True)
        add("View", "Switch between light and dark", "Ctrl+Shift+L", self._switch_theme, last=True)
        add("Help", "Manual", "F1", self._show_manual)
        add("Help", "Try the demo", "Ctrl+F1", self.start_demo)

    def new_matter(self) -> None:
        NewMatter(self, self.show_matter).open()

    def choose_matter(self) -> None:
        kinds = f"Matters, work packets and backups (*{SUFFIX} *.tarpack *.tarback);;All files (*)"
        choose_file(self, "Open a matter", kinds, self.open_matter)

    def open_matter(self, path: Path, passphrase: str | None = None, then: Slot = lambda: None) -> None:
        """Also takes a work packet, returned work or a backup. `then` runs once a matter is shown."""

        def opened(matter: Matter) -> None:
            self.show_matter(matter)
            then()

        def start(passphrase: str | None, refused: Refused) -> None:
            self.statusBar().showMessage(f"Opening {path.name}…", 3000)
            self.tasks.write(partial(_opened, path, passphrase), opened, refused)

        if path.suffix.lower() != SUFFIX and self._open_parcel(path):
            return
        if self.session and self.session.matter.path == path.resolve():
            then()
        else:
            unlocking(self, start, passphrase)

    def _open_parcel(self, path: Path) -> bool:
        from tarapp.gui.safety.backups import ask_to_rebuild, ask_to_restore
        from tarapp.gui.team.exchange import ask_to_open_packet, merge_files

        match path.suffix.lower(), self.session:
            case ".tarpack", _:
                ask_to_open_packet(self, path)
            case ".tarback", None:
                ask_to_rebuild(self, path)
            case ".tarback", Session() as session:
                ask_to_restore(session, path)
            case ".tarwork", None:
                advice = (
                    f"{path.name} is a reviewer's work. Open its matter, and choose Team, then Merge returned work."
                )
                inform(self, "Open the matter first", advice)
            case ".tarwork", Session() as session:
                merge_files(session, [path])
            case _:
                return False
        return True

    def show_matter(self, matter: Matter, remember: bool = True, begin: bool = True) -> None:
        """The window takes the matter over, and will close it. Without `begin`, the caller chooses the first step."""
        self.close_matter()
        self.session = session = Session(self, matter)
        session.tasks.job_started.connect(self._show_job)
        MatterMenu(session)
        self.workspace = Workspace(session)
        self.pages.addWidget(self.workspace)
        if begin:
            self.workspace.begin("Review" if matter.catalogue.present.any() else "Collect")
        self.pages.setCurrentWidget(self.workspace)
        self.setWindowTitle(f"{matter.name} – tarapp")
        if remember:
            add_recent(matter.path)

    def close_matter(self, then: Slot = lambda: None) -> None:
        """It leaves the screen at once. `then` runs when its file is closed, and opening another waits for that too."""
        session, workspace = self.session, self.workspace
        self.statusBar().clearMessage()
        if not session or not workspace:
            return

        def closed(_: None) -> None:
            workspace.dismantle()
            then()

        for job in session.tasks.jobs:
            job.ended.emit()
        session.stop()
        self.session = self.workspace = None
        self.pages.setCurrentIndex(0)
        self.pages.removeWidget(workspace)
        self.setWindowTitle("tarapp")
        self.tasks.write(session.close, closed)

    def start_demo(self, path: Path | None = None, **options: Any) -> None:
        from tarapp.gui.demo.start import start_demo

        start_demo(self, path, **options)

    def closeEvent(self, _: QCloseEvent) -> None:
        self.hide()
        self.close_matter()
        self.tasks.close()

    def childEvent(self, event: QChildEvent) -> None:
        if event.polished() and isinstance(dialog := event.child(), QDialog):
            theme().dress(dialog)

    def _dress(self) -> None:
        dialogs = self.findChildren(QDialog, options=Qt.FindChildOption.FindDirectChildrenOnly)
        for piece in (self.menuBar(), self.statusBar(), self.pages.currentWidget(), *dialogs):
            if piece and not isinstance(piece, Workspace):  # which dresses one step at a time
                theme().dress(piece)

    def _show_manual(self) -> None:
        from tarapp.gui.help import show_help

        show_help(self)

    def _check_figures(self) -> None:
        from tarapp.gui.validate.checking import Calculator

        Calculator(self, self.tasks).open()

    def _check_audit(self) -> None:
        from tarapp.gui.validate.checking import check_audit

        check_audit(self, self.tasks)

    def _show_job(self, job: RunningJob) -> None:
        self.statusBar().insertPermanentWidget(0, JobBar(job))

    def _switch_theme(self) -> None:
        theme().apply("dark" if theme().name == "light" else "light")
        preferences().setValue("theme", theme().name)
