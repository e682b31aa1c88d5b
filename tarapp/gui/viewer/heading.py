"""What stands above a document: its header, any problem, and its family."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from tarapp.domain.items import Kind
from tarapp.gui.numbered_rows import CALL_LOOKS
from tarapp.gui.theme import theme
from tarapp.gui.widgets import Note, OneLine, button, clear, column, label, row, scrolling, tooltip
from tarapp.matter.matter import Matter
from tarapp.matter.review.reading import Reading

_FIELDS = ("From", "To", "Cc", "Bcc")


class Heading(QWidget):
    relative_chosen = Signal(int)

    def __init__(self, matter: Matter):
        super().__init__()
        self._matter = matter
        self.title, self._facts = OneLine("", "heading"), OneLine("", "small")
        self._fields = {name: (label(name, "secondary"), OneLine()) for name in _FIELDS}
        grid = QGridLayout()
        grid.setVerticalSpacing(1)
        grid.setHorizontalSpacing(10)
        grid.setColumnStretch(1, 1)
        for at, (name, value) in enumerate(self._fields.values()):
            grid.addWidget(name, at, 0)
            grid.addWidget(value, at, 1)
        self.warning = Note("warning")
        self.warning.setStyleSheet("padding: 3px 8px")
        self._members = row(spacing=4)
        self._family = scrolling(self._members)
        self._family.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._family.setAccessibleName("Family")
        layout = column(self.title, self._facts, grid, self.warning, self._family, spacing=4)
        layout.setContentsMargins(12, 4, 8, 0)
        self.setLayout(layout)

    def show_reading(self, reading: Reading, blind: bool) -> None:
        document, header = reading.document, reading.document.header
        self.title.setText(document.title)
        date = header.date and header.date.astimezone(self._matter.time_zone)
        facts = [
            document.id,
            *(() if blind else reading.bates),
            f"{date:%a} {date.day} {date:%b %Y, %H:%M %Z}" if date else "",
            document.kind.label,
            "; ".join(document.custodians),
            document.source_id,
        ]
        self._facts.setText("  ·  ".join(filter(None, facts)))
        values = header.sender, header.to, header.cc, header.bcc
        for (name, field), value in zip(self._fields.values(), values, strict=True):
            field.setText(value)
            name.setVisible(bool(value))
            field.setVisible(bool(value))
        problem = document.problem and f"{document.problem.label}. {document.detail}"
        hidden = f"Also holds {', '.join(document.hidden)}. See the Text tab." if document.hidden else ""
        self.warning.say("\n".join(filter(None, [problem, hidden])))
        self._show_family(reading, blind)

    def _show_family(self, reading: Reading, blind: bool) -> None:
        clear(self._members)
        self._family.setVisible(len(reading.family) > 1)
        if len(reading.family) == 1:
            return
        place = reading.family.index(reading.document.number) + 1
        self._members.addWidget(label(f"Family: {place} of {len(reading.family):,}", "small"))
        for member in reading.nearby:
            call = None if blind else self._matter.coding.call(member.number)
            name = member.title if len(member.title) <= 24 else f"{member.title[:23]}…"
            chip = button(name, partial(self.relative_chosen.emit, member.number))
            plain = "envelope-simple" if member.kind is Kind.EMAIL else "paperclip", "secondary"
            theme().set_icon(chip, *CALL_LOOKS[call] if call else plain)
            chip.setCheckable(True)
            chip.setChecked(member.number == reading.document.number)
            chip.setToolTip(tooltip(f"{member.title}\n{call.label}" if call else member.title))
            self._members.addWidget(chip)
            if chip.isChecked():  # once it has been laid out
                QTimer.singleShot(0, chip, partial(self._bring_into_view, chip))
        self._members.addStretch()
        self._family.setFixedHeight(chip.sizeHint().height() + 12)

    def _bring_into_view(self, chip: QWidget) -> None:
        if strip := self._family.widget():
            strip.resize(strip.size().expandedTo(self._members.minimumSize()))
            self._members.activate()
            self._family.ensureWidgetVisible(chip, 0, 0)
