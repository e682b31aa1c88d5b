"""A document's text, plain or formatted, a part at a time: Qt is slow to lay out more."""

import re
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QTextDocument
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from tarapp.gui.tasks import Tasks
from tarapp.gui.theme import theme
from tarapp.gui.viewer.finding import Place, Units
from tarapp.gui.viewer.marks import FOUND, LOWERING, Marked, Marks, marking
from tarapp.gui.widgets import column, qt_offset
from tarapp.text.highlights import Highlighter, Span

_INK = re.compile(r'(?<=<font color=")#\w{6}')
_PART = 20_000  # characters
_OVERLAP = 300  # so that a phrase is found across two parts


class _Parts(QWidget):
    moved = Signal()

    def __init__(self, tasks: Tasks, marks: Marks, page: QPlainTextEdit | QTextEdit, name: str):
        super().__init__()
        self._tasks, self._marks, self.page = tasks, marks, page
        self.current = 0
        self.found: Place | None = None
        self._shown = ""
        self._marked: Marked = []
        self._zoom = 1.0
        page.setReadOnly(True)
        page.setProperty("role", "page")
        page.setAccessibleName(name)
        page.setUndoRedoEnabled(False)
        self.setLayout(column(page))
        self.setFocusProxy(page)
        marks.changed.connect(self._mark)
        theme().changed.connect(self._paint)

    def units(self) -> Units:
        raise NotImplementedError

    def _fill(self, part: int) -> str:
        """Put a part on the page, and give its text."""
        raise NotImplementedError

    def turn(self, units: int) -> None:
        if 0 <= self.current + units < self.units().total:
            self._show(self.current + units)

    def zoom_by(self, factor: float | None) -> None:
        self._zoom = min(3, max(0.7, self._zoom * factor)) if factor else 1
        self.page.setStyleSheet(f"font-size: {round(theme().size('reading') * self._zoom)}px" if factor else "")

    def point_at(self, place: Place | None) -> None:
        self.found = place
        self.scroll_to(place)
        self._paint()

    def scroll_to(self, place: Place | None) -> None:
        if place:
            if place.unit != self.current:
                self._show(place.unit)
            cursor = self.page.textCursor()
            cursor.setPosition(min(qt_offset(self._shown, place.span[0]), self.page.document().characterCount() - 1))
            self.page.setTextCursor(cursor)
            self.page.ensureCursorVisible()

    def _show(self, part: int) -> None:
        self.page.setExtraSelections([])
        self.current, self._marked, self._shown = part, [], self._fill(part)
        self._mark()
        self.moved.emit()

    def _mark(self) -> None:
        shown, marker = self._shown, self._marks.marker()

        def take(marked: Marked) -> None:
            if shown is self._shown and marked != self._marked:
                self._marked = marked
                self._paint()

        if shown and (self._marks.layers or self._marked):
            self._tasks.fetch(self, lambda: marker(shown), take)

    def _paint(self) -> None:
        found = [(FOUND, self.found.span)] if self.found and self.found.unit == self.current else []
        self.page.setExtraSelections(
            [  # what lowered the score is underlined, so as not to differ by colour alone
                marking(self.page.document(), self._shown, span, colour, colour == LOWERING)
                for colour, span in (*self._marked, *found)
            ]
        )


def _start(text: str, part: int) -> int:
    """A part begins on a new line, or failing that with a new word, so that it is found without reading the rest."""
    at = part * _PART
    if not 0 < at < len(text):
        return min(at, len(text))
    return text.rfind("\n", at - 500, at) + 1 or text.rfind(" ", at - 500, at) + 1 or at


class TextPane(_Parts):
    def __init__(self, tasks: Tasks, marks: Marks):
        super().__init__(tasks, marks, QPlainTextEdit(), "Document text")
        self._text = ""

    def show_text(self, text: str, placeholder: str = "") -> None:
        self._text, self.found = text, None
        self.page.setPlaceholderText(placeholder)
        self._show(0)

    def continue_with(self, whole: str) -> None:
        """The rest of a long text has arrived."""
        self._text = whole
        self.moved.emit()

    def units(self) -> Units:
        text = self._text

        def spans(part: int, find: Highlighter) -> list[Span]:
            start, end = _start(text, part), _start(text, part + 1)
            return [span for span in find(text[start : end + _OVERLAP]) if span[0] < end - start]

        return Units(-(-len(text) // _PART), spans)

    def _fill(self, part: int) -> str:
        text = self._text[_start(self._text, part) : _start(self._text, part + 1)]
        text = "" if text.isspace() else text.replace("\r\n", " \n").replace("\f", "\n")  # each keeps its length
        self.page.setPlainText(text)
        return text


class FormattedPane(_Parts):
    """Shows only what `text.safe_html` has passed."""

    def __init__(self, tasks: Tasks, marks: Marks):
        page = QTextEdit()
        super().__init__(tasks, marks, page, "Formatted document")
        page.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        page.document().setIndentWidth(24)
        page.document().setDefaultStyleSheet(
            "p { margin: 4px 0 } blockquote { margin: 4px 0 4px 16px } pre { white-space: pre-wrap }"
            "h1 { font-size: x-large } h2 { font-size: large } h3, h4 { font-size: medium }"
            "table { border-collapse: collapse; margin: 6px 0 } td, th { border: 1px solid #98a2b0; padding: 1px 6px }"
        )
        self._editor = page
        self._parts: Sequence[str] = ()
        theme().changed.connect(self._recolour)

    def _recolour(self) -> None:
        if self._parts and _INK.search(self._parts[self.current]):
            self._show(self.current)

    def show_parts(self, parts: Sequence[str]) -> None:
        self._parts, self.found = parts, None
        self._show(0)

    def units(self) -> Units:
        parts = self._parts
        return Units(len(parts), lambda part, find: find(_text_of(parts[part])))

    def _fill(self, part: int) -> str:
        markup = self._parts[part] if self._parts else ""
        self._editor.setHtml(_INK.sub(_lightened, markup) if theme().name == "dark" else markup)
        return self._editor.toPlainText()


def _lightened(ink: re.Match[str]) -> str:
    """An author's colours were chosen for white paper."""
    return QColor.fromHslF(QColor(ink[0]).hslHueF(), 0.8, 0.75).name()


def _text_of(html: str) -> str:
    document = QTextDocument()
    document.setHtml(html)
    return document.toPlainText()
