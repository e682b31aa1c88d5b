"""The coding buttons, tags and note."""

from functools import partial
from math import isnan

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton, QWidget

from tarapp.domain.calls import Call
from tarapp.gui.dialogs import ask_text
from tarapp.gui.session import Session
from tarapp.gui.widgets import Slot, button, caption, clear, column, label, row, scrolling, tooltip
from tarapp.matter import marking
from tarapp.matter.coding import HOT, PRIVILEGED
from tarapp.matter.produce.protection import redactions_of
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner
from tarapp.matter.review.queues import Opened, Served


def _keyed(text: str, key: str, slot: Slot, icon: str, role: str = "mark") -> QPushButton:
    made = button(text, slot, icon, role)
    made.setAccessibleName(text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, Space must still scroll the document
    layout = row(None, label(key, "key"))
    layout.setContentsMargins(0, 0, 10, 0)
    made.setLayout(layout)
    return made


class CodingPanel(QWidget):
    called = Signal(Call)

    def __init__(self, session: Session):
        super().__init__()
        self._session, self._matter = session, session.matter
        self._served: Served | None = None
        self._marked_here: set[str] = set()
        self._tags: dict[str, QPushButton] = {}
        self.state, self.reasons = label("", "small", wrap=True), label("", "small", wrap=True)
        self.state.setMinimumHeight(2 * self.fontMetrics().height())  # so that the buttons never move under the mouse
        self.state.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.yes = _keyed("Responsive", "R", partial(self.called.emit, Call.RESPONSIVE), "check-bold", "responsive")
        self.no = _keyed(
            "Not responsive", "N", partial(self.called.emit, Call.NOT_RESPONSIVE), "x-bold", "not_responsive"
        )
        skip = _keyed("Skip for now", "S", partial(self.called.emit, Call.SKIP), "skip-forward")
        self.privileged = _keyed("Privileged", "P", self.toggle_privileged, "lock-simple")
        self.privileged.setCheckable(True)
        self._tag_list, self._tools = column(spacing=4), column(spacing=4)
        for action, icon in session.buttons:
            self._add_tool(action, icon)
        session.button_added.connect(self._add_tool)
        self.note = QPlainTextEdit(placeholderText="Note (E)", tabChangesFocus=True)
        self.note.setAccessibleName("Note")
        self.note.setFixedHeight(58)
        self.note.installEventFilter(self)
        new_tag = button("New issue tag…", self.ask_new_tag, "plus", "link")
        marks = scrolling(
            column(self.privileged, self._tag_list, new_tag, self.note, self._tools, self.reasons, None, spacing=4)
        )
        marks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.state, self.yes, self.no, skip, marks, spacing=6, grow=marks))
        self.setMinimumWidth(200)
        session.changed.connect(self._refresh)
        session.closing.connect(self.save_note)

    def show_served(self, served: Served | None) -> None:
        self.save_note()
        self._served, self._marked_here = served, set()
        self.setEnabled(served is not None)
        privilege = served is not None and served.queue.asks == PRIVILEGED
        self._rename(self.yes, *(("Privileged", "P") if privilege else ("Responsive", "R")))
        self._rename(self.no, "Not privileged" if privilege else "Not responsive", "N")
        self.privileged.setVisible(not privilege)
        self.note.setPlainText("")
        self.note.setReadOnly(bool(served and served.queue.blind and self._matter.coding.notes.value(served.number)))
        self._refresh()

    def toggle_privileged(self) -> None:
        if self._served:
            on = not (self._shows(PRIVILEGED) and self._matter.coding.privileged.value(self._served.number))
            self._marked_here.add(PRIVILEGED)
            self._session.tasks.write(partial(marking.set_privileged, self._matter, self._served.number, on))

    def toggle_tag(self, place: int) -> None:
        """Hot is at 0, and the user's own tags follow."""
        if self._served and place < len(self._tags):
            name, number = list(self._tags)[place], self._served.number
            on = not (self._shows(name) and name in self._matter.coding.tags(number))
            self._marked_here.add(name)
            self._session.tasks.write(partial(marking.set_tag, self._matter, number, name, on))

    def ask_new_tag(self) -> None:
        ask_text(self, "New issue tag", "Name", partial(marking.add_tag, self._matter))

    def save_note(self) -> None:
        if self._served and self.note.document().isModified():
            self.note.document().setModified(False)
            self._session.tasks.write(
                partial(marking.set_note, self._matter, self._served.number, self.note.toPlainText())
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.FocusOut:
            self.save_note()
        return False

    def _add_tool(self, action: QAction, icon: str) -> None:
        self._tools.addWidget(_keyed(action.text(), action.shortcut().toString(), action.trigger, icon))

    def _shows(self, mark: str) -> bool:
        """In a blind queue, earlier marks would give the earlier call away."""
        return self._served is not None and (not self._served.queue.blind or mark in self._marked_here)

    def _rename(self, target: QPushButton, text: str, key: str) -> None:
        if target.accessibleName() != text:
            target.setText(text)
            target.setAccessibleName(text)
            target.findChildren(QLabel)[0].setText(key)

    def _refresh(self, *_: object) -> None:
        if (names := marking.tag_names(self._matter)) != list(self._tags):
            self._list_tags(names)
        coding, number = self._matter.coding, self._served.number if self._served else 0
        self.privileged.setChecked(self._shows(PRIVILEGED) and bool(coding.privileged.value(number)))
        tags = coding.tags(number)
        for name, toggle in self._tags.items():
            toggle.setChecked(self._shows(name) and name in tags)
        note = coding.notes.value(number) or ""
        if (
            self._shows("note")
            and not self.note.document().isModified()
            and not self.note.hasFocus()
            and note != self.note.toPlainText()
        ):
            self.note.setPlainText(note)
        self.state.setText(self._state())

    def _state(self) -> str:
        served, coding = self._served, self._matter.coding
        if not served or served.queue.blind:
            return "Code it afresh, on its merits" if served else "No document"
        call, marks = coding.call(served.number), coding.calls.standing([served.number])
        blind = self._matter.part(Review).blind
        if blind and not isinstance(served.queue, Opened) and not coding.calls.read[served.number]:
            return "Not yet coded"  # a bulk call would mark a random draw, and sway the reviewer
        if call:
            state = f"{call.label} ({marks[-1].reviewer}{'' if coding.calls.read[served.number] else ', not read'})"
        else:
            state = "Reviewers disagree" if len(marks) > 1 else "Not yet coded"
        if redactions_of(coding, served.number):
            state += "  ·  redacted"
        # As the list shows it. After an undo, the score that was served comes from a model that saw the call.
        score = self._matter.part(Learner).scores(coding.catalogue)[served.number]
        return state if blind or isnan(score) else f"{state}  ·  score\N{NO-BREAK SPACE}{score:.2f}"

    def _list_tags(self, names: list[str]) -> None:
        clear(self._tag_list)
        self._tags = {}
        for place, name in enumerate(names):
            key, icon = ("H", "fire") if name == HOT else (str(place) if place < 10 else "", "tag")
            toggle = self._tags[name] = _keyed(name, key, partial(self.toggle_tag, place), icon)
            toggle.setText(caption(name if len(name) <= 18 else f"{name[:17]}…"))
            toggle.setToolTip(tooltip(name))
            toggle.setCheckable(True)
            self._tag_list.addWidget(toggle)
