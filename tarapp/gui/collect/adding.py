"""Asks what an import needs to know, and runs it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from tarapp.domain.items import Totals
from tarapp.domain.jobs import Job
from tarapp.gui.collect.mapping import MappingDialog, Preview, preview
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.session import Session
from tarapp.gui.widgets import OneLine, column, label
from tarapp.loadfile.layout import Layout, propose

_NAMED = 5


def add_sources(session: Session, sources: Sequence[Path]) -> None:
    def look() -> dict[Path, list[Preview]]:
        from tarapp.matter.collect.importing import load_files_in

        session.matter.require_whole("Importing")
        return {source: list(map(preview, layouts)) for source, layouts in load_files_in(sources).items()}

    session.wait_for("Looking through what you chose…", look, lambda found: AddDialog(session, found).open())


def add_load_file(session: Session, overlay: bool, path: Path) -> None:
    """For a table whose columns are not recognised, and for overlays."""

    def start(layout: Layout | None) -> None:
        if layout:
            _import(session, {path: [layout]}, None, ())

    def look() -> Preview:
        session.matter.require_whole("Importing")
        return preview(replace(propose(path.resolve()), overlay=overlay))

    session.wait_for(
        f"Reading {path.name}…", look, lambda found: MappingDialog(session, found, start, optional=False).open()
    )


def password_box() -> QPlainTextEdit:
    box = QPlainTextEdit(placeholderText="One to a line", tabChangesFocus=True)
    box.setFixedHeight(4 * box.fontMetrics().height())
    return box


class AddDialog(Dialog):
    def __init__(self, session: Session, found: dict[Path, list[Preview]]):
        self._session = session
        self._layouts: dict[Path, list[Layout]] = {source: [] for source in found}
        self._waiting = [(source, shown) for source, previews in found.items() for shown in previews]
        self.custodian = QLineEdit(placeholderText="Leave empty to name one for each top folder or mailbox")
        self.passwords = password_box()
        named = [OneLine(str(source)) for source in list(found)[:_NAMED]]
        more = [label(f"and {len(found) - _NAMED:,} more", "secondary")] if len(found) > _NAMED else []
        advice = "Your files are only read, never changed. What the matter already holds is not added again."
        super().__init__(
            session.window,
            "Add documents",
            column(*named, *more, spacing=2),
            form(("Custodian", self.custodian), ("Passwords, if any", self.passwords)),
            label(advice, "small", wrap=True),
            verb="Check the load file…" if self._waiting else "Import",
            action=self._begin,
        )
        self.setMinimumWidth(600)

    def _begin(self) -> None:
        start = partial(
            _import, self._session, self._layouts, self.custodian.text(), self.passwords.toPlainText().splitlines()
        )
        session, layouts, waiting = self._session, self._layouts, self._waiting

        def go_on(source: Path | None = None, layout: Layout | None = None) -> None:
            if source and layout:
                layouts[source].append(layout)
            if waiting:
                source, shown = waiting.pop(0)
                MappingDialog(session, shown, partial(go_on, source), optional=True).open()
            else:
                start()

        go_on()


def _import(
    session: Session, layouts: dict[Path, list[Layout]], custodian: str | None, passwords: Sequence[str]
) -> None:
    from tarapp.matter.collect.importing import import_sources

    run_import(session, "Importing", import_sources(session.matter, list(layouts), custodian, passwords, layouts))


def run_import(session: Session, title: str, job: Job[Totals]) -> None:
    def done(totals: Totals) -> None:
        session.say(outcome(totals))

    session.tasks.run(title, job, done)


def outcome(totals: Totals) -> str:
    counts = {
        "added": totals.documents,
        "of them with a problem": totals.problems,
        "found to be a duplicate" if totals.duplicates == 1 else "found to be duplicates": totals.duplicates,
        "updated": totals.updated,
        "already in the matter": totals.already,
    }
    said = ", ".join(f"{count:,} {fate}" for fate, count in counts.items() if count)
    return f"Documents: {said}." if said else "No document was added."
