"""The File menu's entries that keep work safe and private."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, choose_folder, form, inform, offer, show_error
from tarapp.gui.safety.backups import BackupList, ask_to_restore
from tarapp.gui.safety.lock import LockScreen
from tarapp.gui.safety.unlocking import secret_field
from tarapp.gui.session import Session
from tarapp.gui.widgets import label
from tarapp.matter.matter import SUFFIX
from tarapp.matter.safety.backups import BACKUPS, Backups
from tarapp.matter.safety.copies import full_copy
from tarapp.matter.safety.open_export import Exported, export_everything
from tarapp.matter.safety.passphrase import change_passphrase, check_new, opens


def install(session: Session) -> None:
    SafetyMenu(session)


class SafetyMenu(QObject):
    def __init__(self, session: Session):
        super().__init__(session)
        self._session, self._matter, self._window = session, session.matter, session.window
        self._warned = False
        self.lock_screen: LockScreen | None = None  # it has no parent to keep it alive
        session.divide("File")
        session.action("File", "Backups and restore…", "Ctrl+Shift+M, B", self._show_backups)
        session.action("File", "Save a full copy…", "Ctrl+Shift+M, S", self._choose_copy)
        session.action("File", "Export everything in open formats…", "Ctrl+Shift+M, E", self._ask_export)
        verb = "Change the" if self._matter.store.key else "Add a"
        session.action("File", f"{verb} passphrase…", "Ctrl+Shift+M, K", self._ask_passphrase)
        session.action("File", "Lock the window", "Ctrl+L", self._lock)
        session.divide("File")
        session.changed.connect(self._warn_of_failure)
        session.tasks.write(partial(self._matter.part, Backups), self._offer_later_work)

    def _offer_later_work(self, backups: Backups) -> None:
        if later := backups.missing:
            consequence = (
                f"The backup of {later.time.astimezone():%d %b %Y, %H:%M} holds work that this file does not. "
                "An older copy may have been put in its place."
            )
            restore = partial(ask_to_restore, self._session, later.path)
            offer(self._window, "This matter is older than its backup", consequence, "Restore…", restore, "Not now")

    def _warn_of_failure(self, changes: set[str]) -> None:
        if BACKUPS in changes:
            failure = self._matter.part(Backups).failure
            if failure and not self._warned:
                inform(self._window, "The automatic backup failed", f"Your work is saved in the matter. {failure}")
            self._warned = bool(failure)

    def _show_backups(self) -> None:
        Dialog(self._window, "Backups", BackupList(self._session)).open()

    def _choose_copy(self) -> None:
        name = f"{self._matter.name} {datetime.now().astimezone():%Y-%m-%d}{SUFFIX}"
        self._session.save_as("Save a full copy", name, partial(full_copy, self._matter))

    def _ask_export(self) -> None:
        def report(done: Exported) -> None:
            inform(self._window, f"Exported {plural(done.documents)}", f"They are in {done.folder}.")

        def export(parent: Path) -> None:
            folder = parent / f"{self._matter.name} export {datetime.now().astimezone():%Y-%m-%d %H.%M}"
            self._session.tasks.run("Exporting", export_everything(self._matter, folder), report)

        consequence = (
            "This writes the originals, their text, a load file with your coding, and the ledger, for your archive or "
            "a hosted platform. It is not a production: privileged documents and notes are in it, nothing is "
            "redacted, and nothing is encrypted."
        )
        choose = partial(choose_folder, self._window, "Export into", export)
        offer(self._window, "Export everything?", consequence, "Choose a folder…", choose)

    def _ask_passphrase(self) -> None:
        matter, window = self._matter, self._window
        old, new, again = secret_field(), secret_field(), secret_field()
        fields = form(
            *([("Present passphrase", old)] if matter.store.key else []),
            ("New passphrase", new),
            ("Passphrase again", again),
        )
        advice = (
            "The matter and its backups are encrypted with it. If it is lost, nobody can open them. "
            "Full copies and packets that were made earlier stay as they are."
        )

        def change() -> None:
            check_new(new.text())
            if new.text() != again.text():
                raise TarappError("The two passphrases differ.")
            if matter.store.key and not opens(matter, old.text()):
                raise TarappError("That is not the present passphrase.")
            if jobs := self._session.tasks.awaited:
                raise TarappError(f"{jobs[0].title} is still under way. Let it end first.")
            before, after = old.text(), new.text()

            def failed(error: Exception) -> None:
                show_error(window, error)
                window.open_matter(matter.path, before)

            def encrypt() -> None:
                job = change_passphrase(matter.path, before, after)
                window.tasks.run("Encrypting", job, lambda _: window.open_matter(matter.path, after), failed)

            window.close_matter(then=encrypt)

        title = "Change the passphrase" if matter.store.key else "Add a passphrase"
        Dialog(window, title, fields, label(advice, "small", wrap=True), verb="Encrypt", action=change).open()

    def _lock(self) -> None:
        if self._matter.store.key:
            self.lock_screen = LockScreen(self._session)
            return
        consequence = "A lock protects nothing while anyone can open the matter's file."
        offer(self._window, "This matter has no passphrase", consequence, "Add a passphrase…", self._ask_passphrase)
