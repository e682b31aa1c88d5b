"""Sequestering and purging."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from tarapp.domain.counting import plural
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.produce.parts import DocumentPicker, Rows, day_of, page, section
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import button, label, row
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.produce import removal


def _picker(number: int | None) -> DocumentPicker:
    picker = DocumentPicker()
    picker.text.setText(control_number(number) if number else "")
    return picker


def ask_sequester(session: Session, number: int | None = None) -> None:
    picker, reason = _picker(number), QLineEdit()

    def hide() -> None:
        find, why = picker.finder(session.matter), reason.text()
        session.tasks.write(
            lambda: removal.sequester(session.matter, find(), why),
            lambda hidden: session.say(f"Sequestered {plural(len(hidden))}."),
        )

    advice = "They are hidden everywhere, with their attachments and copies, until you restore them under Take out."
    fields = form(("Documents", picker), ("Reason", reason))
    Dialog(
        session.window, "Sequester", label(advice, "secondary", wrap=True), fields, verb="Sequester", action=hide
    ).open()


def ask_purge(session: Session, number: int | None = None) -> None:
    if number:
        _confirm(session, partial(removal.plan_purge, session.matter, [number]))
        return
    picker = _picker(None)

    def plan() -> None:
        find = picker.finder(session.matter)
        _confirm(session, lambda: removal.plan_purge(session.matter, find()))

    Dialog(session.window, "Purge documents", form(("Documents", picker)), verb="Continue…", action=plan).open()


def purge_import(session: Session, source_id: int) -> None:
    _confirm(session, partial(removal.plan_import_purge, session.matter, source_id))


def _confirm(session: Session, planning: Callable[[], removal.Purge]) -> None:
    def ask(plan: removal.Purge) -> None:
        reason, sure = (
            QLineEdit(placeholderText="Kept in the matter’s record"),
            QCheckBox("I understand that this cannot be undone"),
        )

        def erase() -> None:
            if not sure.isChecked():
                raise TarappError("Tick the box to confirm.")
            when_alone(removal.purge(session.matter, plan, reason.text()))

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
            session.window, "Erase for good?", said, form(("Reason", reason)), sure, verb="Erase", action=erase
        ).open()

    def finding() -> Job[removal.Purge]:
        yield Progress("Finding what would be erased")
        return planning()

    session.tasks.run("Planning the purge", finding(), ask)


class RemovalPage(View):
    watches = frozenset({SEQUESTERED, removal.PURGED, DOCUMENTS})

    def __init__(self, session: Session):
        super().__init__(session)
        self._hidden: list[int] = []
        self.hidden = Rows("Sequestered documents", ("Document", "Date", "By", "Reason"), (15, 13, 20, 0))
        self.hidden.when_empty = "No document is sequestered."
        self.purges = Rows("Purges", ("Date", "By", "Documents", "Reason"), (13, 20, 12, 0))
        hiding = section(
            "Sequestered",
            "Hidden from every list, search, queue, model and volume. They can be restored.",
            self.hidden,
            row(
                button("Sequester…", partial(ask_sequester, session), "eye-slash"),
                *(button("Restore", self.restore), button("Purge the selected…", self.purge_selected), None),
            ),
        )
        erasing = section(
            "Purged",
            "Erased from the matter and its backups. Only this record remains.",
            self.purges,
            row(
                button("Purge documents…", partial(ask_purge, session), "trash"),
                *(button("Purge a whole import…", self.choose_import), None),
            ),
        )
        self.setLayout(page(hiding, erasing))

    def sequester(self, number: int) -> None:
        ask_sequester(self.session, number)

    def purge(self, number: int) -> None:
        ask_purge(self.session, number)

    def refresh(self) -> None:
        hidden = self._hidden = removal.sequestered(self.matter).tolist()
        register = self.matter.coding.register(SEQUESTERED)

        def described(number: int) -> tuple[str, ...]:
            mark = register.history(number)[-1]
            return control_number(number), day_of(self.matter, mark), mark.reviewer, mark.payload.get("reason", "")

        self.hidden.fill_lazily(len(hidden), lambda some: list(map(described, hidden[some])))
        stones = self.matter.ledger.of_kind(removal.PURGED)
        self.purges.fill(
            [
                (day_of(self.matter, it), it.reviewer, len(it.payload["documents"]), it.payload["reason"])
                for it in stones
            ]
        )

    def _selected(self) -> list[int]:
        if not (numbers := [self._hidden[at] for at in self.hidden.selected()]):
            self.session.say("Select one or more sequestered documents first.")
        return numbers

    def restore(self) -> None:
        if numbers := self._selected():
            self.session.tasks.write(partial(removal.restore, self.matter, numbers))

    def purge_selected(self) -> None:
        if numbers := self._selected():
            _confirm(self.session, partial(removal.plan_purge, self.matter, numbers))

    def choose_import(self) -> None:
        sources, which = removal.imports(self.matter), QComboBox()
        which.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        which.setMinimumContentsLength(70)
        which.addItems([f"{source.added:%Y-%m-%d}  {source.path}" for source in sources])

        def plan() -> None:
            if not sources:
                raise TarappError("Nothing has been imported.")
            purge_import(self.session, sources[which.currentIndex()].id)

        Dialog(self, "Purge a whole import", form(("Import", which)), verb="Continue…", action=plan).open()
