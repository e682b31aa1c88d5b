"""The search box, which reads each search back as it is typed."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from tarapp.domain.errors import TarappError
from tarapp.domain.query import QueryError
from tarapp.gui.dialogs import Dialog, ask_text, confirm
from tarapp.gui.session import Session
from tarapp.gui.widgets import Note, Table, button, caption, column, icon_button, label, qt_offset, row, tooltip
from tarapp.matter.search.saved_searches import delete_search, save_search, saved_searches
from tarapp.search.parser import MOST_CHARACTERS, parse
from tarapp.search.readback import read_back

EXAMPLES = (
    ("price cap", "The phrase: words side by side"),
    ("price AND (cap OR ceiling)", "Both; either. Brackets say what goes together"),
    ("price AND NOT newsletter", "The first, without the second"),
    ("price W/5 cap", "Within five words, in either order. Westlaw's /5 works too"),
    ("price PRE/5 cap", "The first, then the second within five words"),
    ("price NOT W/5 cap", "The first, somewhere away from the second"),
    ("negotiat*   *gate   wom?n", "* is any letters, and so is Westlaw's !   ? is one letter"),
    ('"terms and conditions"', "Quotes make AND, OR and NOT plain words"),
    ("from:lay   subject:(cap OR limit)", "Also to, cc, bcc, participant, body and filename"),
    ("date:2001-01..2001-06   date>2001", "A year, a month or a day, or a range of them"),
    ("custodian:lay   domain:ferc.gov", "Whose it is; who sent or received it"),
    ("type:pdf   tag:hot   call:responsive", "Also privileged:yes and problem:any"),
    ("score>0.8   bates:ABC0001..ABC0099", "Also id:DOC0000012"),
    ("is:inclusive   is:attachment", "Also near-duplicate, read, produced, culled, unsearchable"),
)
_LONGEST_READING = 420


class QueryBar(QWidget):
    asked = Signal(str)
    cancelled = Signal()

    def __init__(self, session: Session):
        super().__init__()
        self._session, self._matter = session, session.matter
        self.box = QLineEdit(clearButtonEnabled=True, maxLength=MOST_CHARACTERS + 1)
        self.box.setPlaceholderText("For example: (price OR rate) W/5 cap* AND date:2001")
        self.box.setAccessibleName("Search")
        self.box.setMinimumHeight(34)
        self.box.returnPressed.connect(self.ask)
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._read_back)
        self.box.textEdited.connect(lambda: self._pause.start())
        self.reading, self.error = label("", "secondary", wrap=True), Note("error")
        self._go = button("Search", self.ask, "magnifying-glass", "primary")
        self.stop = button("Cancel", self.cancelled.emit, "x")
        self.stop.hide()
        self.saved = button("Saved searches", lambda: None, "bookmark-simple")
        self._menu = QMenu(self.saved, toolTipsVisible=True)
        self._menu.aboutToShow.connect(self._list_saved)
        self.saved.setMenu(self._menu)
        helper = icon_button("question", "How to write a search", self.show_syntax)
        top = row(self.box, self._go, self.stop, self.saved, helper, grow=self.box)
        self.setLayout(column(top, self.reading, self.error, spacing=6))

    @property
    def text(self) -> str:
        return self.box.text()

    def ask(self, query: str | None = None) -> None:
        if query is not None:
            self.box.setText(query)
        self._read_back()
        self.asked.emit(self.text if self.text.strip() else "")

    def set_busy(self, busy: bool) -> None:
        self._go.setVisible(not busy)
        self.stop.setVisible(busy)

    def show_fault(self, error: QueryError) -> None:
        piece = error.query[error.start : error.end].strip()[:40]
        self.error.say(f"At character {error.start + 1}{f', “{piece}”' * bool(piece)}: {error.reason}")
        self.reading.hide()
        if error.query == self.text:
            start, end = (qt_offset(error.query, at) for at in (error.start, error.end))
            self.box.setFocus(Qt.FocusReason.OtherFocusReason)
            self.box.setSelection(start, end - start)

    def show_syntax(self) -> None:
        table = Table("Examples of searches", ["Type this", "To find"], EXAMPLES)
        note = label("Case, accents and punctuation are ignored. Every word is indexed.", "secondary")
        dialog = Dialog(self, "How to write a search", note, table)
        dialog.resize(760, 610)
        dialog.open()

    def ask_to_save(self) -> None:
        query = self.text.strip()

        def save(name: str) -> None:
            if not (name := " ".join(name.split())):
                raise TarappError("Give the search a name.")
            parse(query)
            work = partial(save_search, self._matter, name, query)
            write = partial(self._session.tasks.write, work, lambda _: self._session.say(f"Saved “{name}”."))
            if (earlier := saved_searches(self._matter).get(name, query)) != query:
                confirm(self, f"Replace “{name}”?", f"It now searches for: {earlier[:300]}", "Replace", write)
            else:
                write()

        ask_text(self, "Save this search", "Name", save, query[:60])

    def _read_back(self) -> None:
        """A search that is half typed is no fault yet."""
        self._pause.stop()
        try:
            said = read_back(parse(self.text))
        except QueryError:
            said = ""
        self.error.hide()
        self.reading.setText(f"{said[:_LONGEST_READING]}…" if len(said) > _LONGEST_READING else said)
        self.reading.setToolTip(tooltip(said) if len(said) > _LONGEST_READING else "")
        self.reading.show()

    def _list_saved(self) -> None:
        self._menu.clear()
        saved = saved_searches(self._matter)
        for name, query in saved.items():
            self._menu.addAction(caption(name[:80]), partial(self.ask, query)).setToolTip(tooltip(query))
        self._menu.addSeparator()
        self._menu.addAction("Save this search…", self.ask_to_save).setEnabled(bool(self.text.strip()))
        if saved:
            deleting = self._menu.addMenu("Delete")
            for name in saved:
                deleting.addAction(caption(name[:80]), partial(self._delete, name))

    def _delete(self, name: str) -> None:
        work = partial(self._session.tasks.write, partial(delete_search, self._matter, name))
        confirm(self, f"Delete the saved search “{name}”?", "No document or call is changed.", "Delete", work)
