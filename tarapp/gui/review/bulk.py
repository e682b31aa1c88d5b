"""Confirms coding many documents at once."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit

from tarapp.domain.arrays import Numbers
from tarapp.domain.calls import Call
from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.session import Session
from tarapp.gui.widgets import Note, label, row
from tarapp.matter.marking import code_in_bulk, tag_name, tag_names

_UNCHANGED, _NEW_TAG = "Leave as it is", "A new tag"
_CALLS = (None, Call.RESPONSIVE, Call.NOT_RESPONSIVE)
_PRIVILEGE = {_UNCHANGED: None, "Privileged": True, "Not privileged": False}


class BulkCoding(Dialog):
    def __init__(self, session: Session, listed: Numbers, selected: Numbers):
        self._session = session
        self._choices = [selected, listed] if len(selected) > 1 else [listed]
        self._tags = [(name, on) for on in (True, False) for name in tag_names(session.matter)]
        self.which, self.call, self.privilege, self.tag = (QComboBox() for _ in range(4))
        self.which.addItems(
            [f"The {len(selected):,} selected", f"The whole list ({len(listed):,})"][-len(self._choices) :]
        )
        self.call.addItems([call.label if call else _UNCHANGED for call in _CALLS])
        self.privilege.addItems(list(_PRIVILEGE))
        self.tag.addItems([_UNCHANGED, *(f"{'Add' if on else 'Remove'} {name}" for name, on in self._tags)])
        self.tag.addItem(_NEW_TAG)
        self.new_tag = QLineEdit(placeholderText="Its name")
        self.new_tag.setAccessibleName("Name of the new tag")
        self.new_tag.hide()
        self.tag.setAccessibleName("Tag")
        self.tag.currentTextChanged.connect(lambda text: self.new_tag.setVisible(text == _NEW_TAG))
        self._warning = Note("warning")
        fields = form(
            ("Documents", self.which),
            ("Call", self.call),
            ("Privilege", self.privilege),
            ("Tag", row(self.tag, self.new_tag)),
        )
        advice = "Bulk calls train the ranking, but do not count as read in a proof of recall. Undo takes them back."
        super().__init__(
            session.window,
            "Code in bulk",
            fields,
            label(advice, "small", wrap=True),
            self._warning,
            verb="Code",
            action=self._code,
        )
        for choice in (self.which, self.call, self.privilege):
            choice.currentIndexChanged.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        numbers, coding = self._choices[self.which.currentIndex()], self._session.matter.coding
        call = _CALLS[self.call.currentIndex()]
        opposite = coding.not_responsive if call is Call.RESPONSIVE else coding.responsive
        overturned = int(opposite[numbers].sum()) if call else 0
        released = (
            int(coding.privileged.where(True)[numbers].sum())
            if _PRIVILEGE[self.privilege.currentText()] is False
            else 0
        )
        warnings = [
            f"This overturns the earlier call on {overturned:,} of them." * bool(overturned),
            f"This removes privilege from {released:,} of them." * bool(released),
        ]
        self._warning.say(" ".join(warnings).strip())
        self.yes.setText(f"Code {plural(len(numbers))}")

    def _code(self) -> None:
        numbers, call = self._choices[self.which.currentIndex()], _CALLS[self.call.currentIndex()]
        privileged = _PRIVILEGE[self.privilege.currentText()]
        if self.tag.currentText() == _NEW_TAG:
            tags = [(tag_name(self._session.matter, self.new_tag.text()), True)]
        else:
            tags = [self._tags[self.tag.currentIndex() - 1]] if self.tag.currentIndex() else []
        if call is None and privileged is None and not tags:
            raise TarappError("Choose a call, a privilege decision or a tag.")
        session = self._session
        work = partial(code_in_bulk, session.matter, numbers, call, privileged, tags)
        session.tasks.write(work, lambda _: session.say(f"Coded {plural(len(numbers))} in bulk. Ctrl+Z takes it back."))
