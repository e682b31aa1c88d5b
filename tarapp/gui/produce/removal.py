"""The questions that come before a sequester or a purge."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit

from tarapp.domain.counting import plural
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.produce.parts import DocumentPicker
from tarapp.gui.session import Session
from tarapp.gui.widgets import label
from tarapp.matter.produce import purges, sequestering


def _picker(number: int | None) -> DocumentPicker:
    picker = DocumentPicker()
    picker.text.setText(control_number(number) if number else "")
    return picker


def ask_sequester(session: Session, number: int | None = None) -> None:
    picker, reason = _picker(number), QLineEdit()

    def hide() -> None:
        find, why = picker.finder(session.matter), reason.text()
        session.tasks.write(
            lambda: sequestering.sequester(session.matter, find(), why),
            lambda hidden: session.say(f"Sequestered {plural(len(hidden))}."),
        )

    advice = "They are hidden everywhere, with their attachments and copies, until you restore them under Take out."
    fields = form(("Documents", picker), ("Reason", reason))
    Dialog(
        session.window, "Sequester", label(advice, "secondary", wrap=True), fields, verb="Sequester", action=hide
    ).open()


def ask_purge(session: Session, number: int | None = None) -> None:
    if number:
        confirm_purge(session, partial(purges.plan_purge, session.matter, [number]))
        return
    picker = _picker(None)

    def plan() -> None:
        find = picker.finder(session.matter)
        confirm_purge(session, lambda: purges.plan_purge(session.matter, find()))

    Dialog(session.window, "Purge documents", form(("Documents", picker)), verb="Continue…", action=plan).open()


def purge_import(session: Session, source_id: int) -> None:
    confirm_purge(session, partial(purges.plan_import_purge, session.matter, source_id))


def confirm_purge(session: Session, planning: Callable[[], purges.Purge]) -> None:
    def ask(plan: purges.Purge) -> None:
        reason, sure = (
            QLineEdit(placeholderText="Kept in the matter’s record"),
            QCheckBox("I understand that this cannot be undone"),
        )

        def erase() -> None:
            if not sure.isChecked():
                raise TarappError("Tick the box to confirm.")
            when_alone(purges.purge(session.matter, plan, reason.text()))

        def when_alone(job: Job[None]) -> None:
            """Other work could write back what is erased."""
            for running in session.tasks.jobs:
                running.cancel()
            if session.tasks.jobs:
                session.say("Stopping other work, to purge…")
                session.tasks.jobs[0].ended.connect(lambda: when_alone(job), Qt.ConnectionType.DirectConnection)
            else:
                session.tasks.run("Purging", job, lambda _: session.say(f"Purged {plural(len(plan.numbers))}."))

        others = [f"It cancels the work that is under way: {job.title}." for job in session.tasks.awaited]
        said = label("\n\n".join([*plan.warnings[:10], *others]), wrap=True)
        Dialog(
            session.window,
            "Erase for good?",
            said,
            form(("Reason", reason)),
            sure,
            verb="Erase",
            action=erase,
            irreversible=True,
        ).open()

    def finding() -> Job[purges.Purge]:
        yield Progress("Finding what would be erased")
        return planning()

    session.tasks.run("Planning the purge", finding(), ask)
