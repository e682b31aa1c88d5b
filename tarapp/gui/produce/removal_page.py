"""What is sequestered, and what was purged."""

from functools import partial

from PySide6.QtWidgets import QComboBox

from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.produce.parts import Rows, day_of, page, section
from tarapp.gui.produce.removal import ask_purge, ask_sequester, confirm_purge, purge_import
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import button, row
from tarapp.matter.coding import SEQUESTERED
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.produce import purges, sequestering


class RemovalPage(View):
    watches = frozenset({SEQUESTERED, purges.PURGED, DOCUMENTS})

    def __init__(self, session: Session):
        super().__init__(session)
        self._hidden: list[int] = []
        self.hidden = Rows("Sequestered documents", ("Document", "Date", "By", "Reason"), (15, 13, 20, 0))
        self.hidden.when_empty = "No document is sequestered."
        self.purges = Rows("Purges", ("Date", "By", "Documents", "Reason"), (13, 20, 12, 0))
        self.purges.when_empty = "Nothing has been purged."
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
        hidden = self._hidden = sequestering.sequestered(self.matter).tolist()
        register = self.matter.coding.register(SEQUESTERED)

        def described(number: int) -> tuple[str, ...]:
            mark = register.history(number)[-1]
            return control_number(number), day_of(self.matter, mark), mark.reviewer, mark.payload.get("reason", "")

        self.hidden.fill_lazily(len(hidden), lambda some: list(map(described, hidden[some])))
        stones = self.matter.ledger.of_kind(purges.PURGED)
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
            self.session.tasks.write(partial(sequestering.restore, self.matter, numbers))

    def purge_selected(self) -> None:
        if numbers := self._selected():
            confirm_purge(self.session, partial(purges.plan_purge, self.matter, numbers))

    def choose_import(self) -> None:
        sources, which = purges.imports(self.matter), QComboBox()
        which.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        which.setMinimumContentsLength(70)
        which.addItems([f"{source.added:%Y-%m-%d}  {source.path}" for source in sources])

        def plan() -> None:
            if not sources:
                raise TarappError("Nothing has been imported.")
            purge_import(self.session, sources[which.currentIndex()].id)

        Dialog(self, "Purge a whole import", form(("Import", which)), verb="Continue…", action=plan).open()
