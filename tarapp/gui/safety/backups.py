"""The list of backups, and restoring from one."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QRadioButton

from tarapp.domain.counting import plural
from tarapp.gui.dialogs import Dialog, choose_file, choose_folder, choose_to_save, inform, offer
from tarapp.gui.safety.unlocking import Refused, unlocking
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import Note, OneLine, Table, button, column, label, row
from tarapp.matter import matter as matters
from tarapp.matter.safety.backups import BACKUPS, SUFFIX, Backup, Backups
from tarapp.matter.safety.restoring import Restored, rebuild, restore

if TYPE_CHECKING:
    from tarapp.gui.window import Window

KINDS = f"tarapp backups (*{SUFFIX})"


class BackupList(View):
    watches = frozenset({BACKUPS})
    pause_ms = 0

    def __init__(self, session: Session):
        super().__init__(session)
        self._backups = self.matter.part(Backups)
        self._listed: list[Backup] = []
        self.table = Table("Backups", ["Made", "Calls", "Holds"])
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setMinimumSize(680, 260)
        self._folder, self._failure = OneLine("", "small"), Note("error")
        self.restore = button("Restore…", self._restore_chosen, "clock-counter-clockwise")
        advice = (
            "Your work is backed up every five minutes, and when you close the matter. A backup holds calls, tags, "
            "notes and samples, but no documents: for those, save a full copy."
        )
        buttons = row(
            self.restore,
            button("Restore from a file…", self._restore_other),
            None,
            button("Back up now", self._back_up),
            button("Keep them elsewhere…", partial(choose_folder, self, "Keep backups in", self._move)),
        )
        self.setLayout(column(label(advice, "secondary", wrap=True), self.table, self._folder, self._failure, buttons))

    def refresh(self) -> None:
        self._folder.setText(f"Kept in {self._backups.folder}")
        self._failure.say(f"The last backup failed. {self._backups.failure}" * bool(self._backups.failure))
        self.session.tasks.fetch("backups", self._backups.listed, self._show)

    def _show(self, listed: list[Backup]) -> None:
        self._listed = listed
        self.table.fill(
            (
                f"{backup.time.astimezone():%a %d %b %Y, %H:%M}",
                backup.calls,
                "Work that this matter has lost" if backup.missing else "Nothing that this matter lacks",
            )
            for backup in listed
        )
        self.table.selectRow(0)
        self.restore.setEnabled(bool(listed))

    def _back_up(self) -> None:
        self.session.tasks.fetch(
            self._backups, self._backups.make, lambda _: self.session.say("The work is backed up.")
        )

    def _restore_chosen(self) -> None:
        ask_to_restore(self.session, self._listed[max(self.table.currentRow(), 0)].path)

    def _restore_other(self) -> None:
        choose_file(self, "Restore from a backup", KINDS, partial(ask_to_restore, self.session))

    def _move(self, folder: Path) -> None:
        self.session.tasks.fetch(self._backups, partial(self._backups.keep_in, folder), lambda _: None)


def ask_to_restore(session: Session, path: Path) -> None:
    add = QRadioButton("Bring back any work that the matter has lost, and keep all later work")
    add.setChecked(True)
    back = QRadioButton("Also put calls, tags and notes back as they were then")
    advice = label("Nothing is erased: the history keeps every call, and Undo reverses the second choice.", "small")

    def report(restored: Restored) -> None:
        lost = (
            f"Brought back {plural(restored.events, 'lost action')}."
            if restored.events
            else "The matter had lost nothing."
        )
        turned = f" The coding of {plural(restored.documents)} is again as it was." if restored.documents else ""
        inform(session.window, "The backup has been restored", lost + turned)

    def start(turn_back: bool, passphrase: str | None, refused: Refused) -> None:
        session.tasks.write(partial(restore, session.matter, path, passphrase, turn_back), report, refused)

    Dialog(
        session.window,
        "Restore this backup?",
        *(OneLine(path.name, "secondary"), add, back, advice),
        verb="Restore",
        action=lambda: unlocking(session.window, partial(start, back.isChecked())),
    ).open()


def ask_to_rebuild(window: "Window", backup: Path) -> None:
    def start(path: Path, passphrase: str | None, refused: Refused) -> None:
        window.tasks.write(partial(rebuild, backup, path, passphrase), window.show_matter, refused)

    def choose_place() -> None:
        name = f"{backup.parent.name.partition(matters.SUFFIX)[0]} restored{matters.SUFFIX}"
        choose_to_save(window, "Save the new matter", name, lambda path: unlocking(window, partial(start, path)))

    consequence = (
        "If the matter, or a full copy of it, still opens, open that and restore there. Otherwise a new matter is made "
        "with the backup's work. Import the same sources into it, and each document finds its coding."
    )
    offer(window, "Rebuild a matter from this backup?", consequence, "Rebuild", choose_place)
