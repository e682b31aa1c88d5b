"""Redacts one document."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QLineEdit, QMenu, QToolButton, QVBoxLayout

from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.pages import Box
from tarapp.domain.redactions import FIELD_LABELS, Redaction, Redactions
from tarapp.gui.dialogs import form, show_error
from tarapp.gui.produce.marking_view import MarkingView
from tarapp.gui.produce.parts import Rows, reasons
from tarapp.gui.session import Session
from tarapp.gui.widgets import OneLine, Slot, button, column, holder, icon_button, label, row
from tarapp.matter import marking
from tarapp.matter.produce.bates import CLAWED_BACK
from tarapp.matter.produce.protection import REDACTION, RELEASE, is_released, redactions_of, release
from tarapp.matter.produce.redaction import Canvas, checked_reason, field_boxes, redact, unredact
from tarapp.matter.produce.redaction_hits import finding_hits, redacting_hits


class RedactionEditor(QDialog):
    """Each change is saved at once. It is kept between documents, so that a late page has somewhere to land."""

    def __init__(self, session: Session):
        super().__init__(session.window)
        self.session, self.matter = session, session.matter
        self.number = 0
        self._now = Redactions()
        self._waiting: deque[Callable[[], Job[object]]] = deque()
        self._unsaved: list[Redaction] = []
        self._saving = self._closing = False
        self.view = MarkingView(session.tasks)
        self.view.marked.connect(self._mark)
        self.view.picked.connect(self._pick)
        self.view.opened.connect(self._show)
        self.view.moved.connect(self._show_place)
        self.view.failed.connect(lambda reason: self.state.setText(reason))
        self.title, self._place = OneLine("", "heading"), label("", "secondary")
        side = holder(self._side())
        side.setFixedWidth(330)
        tools = [
            self._tool("magnifying-glass-minus", "Smaller", "Ctrl+-", partial(self.view.zoom_by, 0.8)),
            self._tool("magnifying-glass-plus", "Larger", "Ctrl+=", partial(self.view.zoom_by, 1.25)),
            self._tool("arrow-clockwise", "Rotate", "Ctrl+R", self.view.rotate),
        ]
        pages = column(row(self.title, self._place, *tools, grow=self.title), self.view, grow=self.view)
        self.setLayout(row(pages, side, margin=16, spacing=16, grow=pages))
        self.setWindowTitle("Redact")
        self.resize(1200, 700)
        for keys, slot in (("Ctrl+Z", self.undo), ("Delete", self.remove), ("Backspace", self.remove)):
            QShortcut(keys, self, slot)
        session.changed.connect(lambda _: self._show() if self.isVisible() else None)
        session.closing.connect(self.hide)
        session.destroyed.connect(self.deleteLater)

    def _tool(self, icon: str, name: str, keys: str, slot: Slot) -> QToolButton:
        QShortcut(keys, self, slot)
        return icon_button(icon, f"{name} ({keys})", slot)

    def _side(self) -> QVBoxLayout:
        self.tool, self.reason, self.term = (
            QComboBox(),
            reasons(),
            QLineEdit(placeholderText="A word or phrase, then Enter"),
        )
        self.tool.addItems(["Draw a box", "Select text"])
        self.tool.setToolTip("Ctrl+T changes the tool")
        QShortcut("Ctrl+T", self, lambda: self.tool.setCurrentIndex(1 - self.tool.currentIndex()))
        self.tool.currentIndexChanged.connect(lambda at: self.view.use(bool(at)))
        self.term.returnPressed.connect(self._redact_term)
        self.list = Rows("Redactions", ("Where", "Reason"), (14, 0))
        self.list.selectionModel().selectionChanged.connect(self._choose)
        self.list.activated.connect(lambda index: self._reveal(index.row()))
        more, menu = button("Also redact", lambda: None), QMenu(self)
        menu.addAction("This whole page", lambda: self._mark(self.view.current, [Box(0, 0, 1, 1)]))
        for name, text in FIELD_LABELS.items():
            menu.addAction(text, partial(self.redact_field, name))
        more.setMenu(menu)
        see = QCheckBox("Show what is under the boxes")
        see.toggled.connect(self._see_through)
        self.released = QCheckBox("Produce with redactions")
        self.released.clicked.connect(lambda on: self._change(partial(release, self.matter, self.number, on)))
        self.state = label("", "notice", wrap=True)
        self.state.setMargin(8)
        return column(
            *(form(("Tool", self.tool), ("Reason", self.reason), ("Every hit", self.term)), self.list),
            row(more, button("Remove", self.remove), button("Undo", self.undo)),
            *(see, self.state, self.released, row(None, button("Done", self.reject, role="primary"))),
            spacing=10,
            grow=self.list,
        )

    def edit(self, number: int) -> None:
        self.number, self._closing, document = number, False, self.matter.document(number)
        self.title.setText(f"{document.id}  {document.title}")
        self.term.clear()
        self.view.over_fields = ()
        self.view.open(partial(Canvas, self.matter, number))
        self._show()
        self.open()
        self.view.setFocus()

    def reject(self) -> None:
        """It stays until the last box is saved."""
        self._closing = True
        if not self._saving:
            self.view.open(None)
            super().reject()

    def _show(self) -> None:
        coding, number = self.matter.coding, self.number
        now = self._now = redactions_of(coding, number)
        rows = [(f"Page {page + 1}", reason) for page, _, reason in now.boxes]
        self.list.fill([*rows, *((FIELD_LABELS[name], reason) for name, reason in now.fields.items())])
        self.view.redactions = [*now.boxes, *self._unsaved]
        self.view.viewport().update()
        self.session.tasks.fetch(self.list, partial(field_boxes, self.matter, number, now), self._cover_fields)
        held = bool(coding.privileged.value(number) or coding.register(CLAWED_BACK).value(number))
        released = is_released(self.matter, number)
        self.released.setVisible(held)
        self.released.setEnabled(bool(now))
        self.released.setChecked(released)
        if self.view.pages is None or self._saving:
            said = "Saving…" if self._saving else "Preparing the pages…"
        elif held and not released:
            said = "This document is privileged. It is withheld, whatever is redacted, until you tick the box below."
        elif now:
            said = "It goes out as these pages. Its native, and anything that they do not show, stay behind."
        else:
            said = "Drag across what should not go out, or double-click a word. The original is never changed."
        self.state.setText(said)

    def _cover_fields(self, boxes: Sequence[Redaction]) -> None:
        self.view.over_fields = boxes
        self.view.viewport().update()

    def _show_place(self) -> None:
        self._place.setText(f"Page {self.view.current + 1:,} of {len(self.view.pages):,}" if self.view.pages else "")

    def _see_through(self, on: bool) -> None:
        self.view.see_through = on
        self.view.viewport().update()

    def _pick(self, at: int) -> None:
        self.list.clearSelection()
        self.list.selectRow(at)

    def _choose(self) -> None:
        self.view.chosen = self.list.selected()
        self.view.viewport().update()

    def _reveal(self, at: int) -> None:
        if at < len(self._now.boxes):
            self.view.go_to(self._now.boxes[at].page)

    def _reason(self) -> str:
        try:
            return checked_reason(self.reason.currentText())
        except TarappError as error:
            show_error(self, error)
            return ""

    def _mark(self, page: int, boxes: list[Box]) -> None:
        if isinstance(canvas := self.view.pages, Canvas) and (reason := self._reason()):
            drawn = [Redaction(page, Box(*box), reason) for box in boxes]
            self._unsaved += drawn
            self._save(partial(redact, canvas, drawn))

    def redact_field(self, name: str) -> None:
        if isinstance(canvas := self.view.pages, Canvas) and (reason := self._reason()):
            self._save(partial(redact, canvas, (), {name: reason}))

    def _redact_term(self) -> None:
        matter, term, among = self.matter, self.term.text(), self.matter.catalogue.mask([self.number])

        def redacting(canvas: Canvas, reason: str) -> Job[object]:
            if not (hits := (yield from finding_hits(matter, [term], (), among))):
                raise TarappError(
                    f"The text of this document does not have “{term}”. If a picture shows it, draw a box."
                )
            yield from canvas.keeping()
            return (yield from redacting_hits(matter, hits, reason))

        if isinstance(canvas := self.view.pages, Canvas) and term.strip() and (reason := self._reason()):
            self.term.clear()
            self._save(partial(redacting, canvas, reason))

    def remove(self) -> None:
        chosen, now = self.list.selected(), self._now
        boxes = [box for at, box in enumerate(now.boxes) if at in chosen]
        fields = [name for at, name in enumerate(now.fields, len(now.boxes)) if at in chosen]
        self.list.setCurrentIndex(self.list.rootIndex())
        if chosen:
            self._change(partial(unredact, self.matter, self.number, boxes, fields))

    def undo(self) -> None:
        matter, keys = self.matter, self.matter.catalogue.keys_of([self.number])

        def undo_ours() -> None:
            marks = marking.last_action(matter)
            if not marks or any(it.kind not in (REDACTION, RELEASE) or it.payload["documents"] != keys for it in marks):
                raise TarappError("Your last action was not on these pages. Select a redaction and remove it instead.")
            marking.undo(matter)

        self._change(undo_ours)

    def _change(self, work: Callable[[], object]) -> None:
        def job() -> Job[object]:
            yield Progress("Saving")
            return work()

        self._save(job)

    def _save(self, job: Callable[[], Job[object]]) -> None:
        self._waiting.append(job)
        if not self._saving:
            self._next()
        self._show()

    def _next(self) -> None:
        self._saving = bool(self._waiting)
        if self._waiting:
            running = self.session.tasks.run("Saving the redaction", self._waiting.popleft()(), failed=self._failed)
            running.ended.connect(self._next, Qt.ConnectionType.DirectConnection)
            return
        self._unsaved.clear()
        self._show()
        if self._closing:
            self.reject()

    def _failed(self, error: Exception) -> None:
        show_error(self if self.isVisible() else self.session.window, error)
