"""Confirms coding a whole thread, or a group of near duplicates."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox

from tarapp.domain.arrays import Numbers
from tarapp.domain.calls import Call
from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.session import Session
from tarapp.gui.widgets import Note, label
from tarapp.matter.search.kin import code_group, undecided

_CALLS = (Call.RESPONSIVE, Call.NOT_RESPONSIVE)


class GroupCoding(Dialog):
    def __init__(self, parent: Dialog, session: Session, noun: str, numbers: Numbers):
        self._session, self._numbers = session, numbers
        self.call = QComboBox(placeholderText="Choose a call")
        self.call.addItems([call.label for call in _CALLS])
        self.families = QCheckBox("Code the rest of their families too")
        self._effect, self._warning = label("", wrap=True), Note("warning")
        advice = "These calls train the ranking, but never count as read or as part of a sample. Undo takes them back."
        parts = form(("Call", self.call)), self.families, self._effect, self._warning, label(advice, "small", wrap=True)
        super().__init__(parent, f"Code the whole {noun}", *parts, verb="Code", action=self._code)
        coding = session.matter.coding
        self.families.setVisible(
            int(coding.catalogue.with_families(coding.catalogue.mask(numbers)).sum()) > len(numbers)
        )
        self.call.currentIndexChanged.connect(self._describe)
        self.families.toggled.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        matter, numbers = self._session.matter, self._numbers
        count, kept = (
            len(undecided(matter, numbers, self.families.isChecked())),
            int((~matter.coding.unread[numbers]).sum()),
        )
        self._effect.setText(
            f"{plural(count)} will be coded." + f" It passes over {kept:,} already coded or culled." * bool(kept)
        )
        opposite = {0: matter.coding.not_responsive, 1: matter.coding.responsive}.get(self.call.currentIndex())
        against = 0 if opposite is None else int(opposite[numbers].sum())
        self._warning.say(f"The group holds {plural(against)} coded the other way." * bool(against))
        self.yes.setText(f"Code {plural(count)}")
        self.yes.setEnabled(bool(count))

    def _code(self) -> None:
        if self.call.currentIndex() < 0:
            raise TarappError("Choose a call.")
        session, call = self._session, _CALLS[self.call.currentIndex()]
        work = partial(code_group, session.matter, self._numbers, call, self.families.isChecked())
        session.tasks.write(
            work, lambda count: session.say(f"Coded {plural(count)} together. Undo, in Review, takes it back.")
        )
