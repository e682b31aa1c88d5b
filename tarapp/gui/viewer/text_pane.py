"""A document's text, a page at a time, with find and highlights."""

import re
from collections.abc import Iterable
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTextEdit, QWidget

from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import column, holder, icon_button, label, row
from tarapp.text.highlights import Highlighter, Span

_PAGE = 20_000  # characters; Qt is slow to lay out more
_MOST_HIGHLIGHTS = 1000
# Qt counts in UTF-16 and takes CR LF as one character. Both would shift the highlights.
_WIDE = re.compile("[\U00010000-\U0010ffff]")


class TextPane(QWidget):
    def __init__(self, session: Session):
        super().__init__()
        self._session = session
        self._text = self._shown = ""
        self._page = 0
        self._found: Span | None = None
        self._highlighters: dict[str, Highlighter] = {}
        self._spans: dict[str, list[Span]] = {}
        self.page = QPlainTextEdit(readOnly=True)
        self.page.setProperty("role", "page")
        self.page.setAccessibleName("Document text")
        self.page.setUndoRedoEnabled(False)
        self.finder = QLineEdit(placeholderText="Find in this document")
        self.finder.setAccessibleName("Find in this document")
        self.finder.textEdited.connect(lambda: self._find(again=False))
        self.finder.returnPressed.connect(self.find_next)
        self._outcome, self._place = label("", "small"), label("", "small")
        following = icon_button("caret-down", "Find next", self.find_next)
        self._find_bar = holder(
            row(self.finder, self._outcome, following, icon_button("x", "Close find", self.close_find))
        )
        self._find_bar.hide()
        earlier = icon_button("caret-left", "Previous part", lambda: self.turn(-1))
        self._pager = holder(
            row(None, earlier, self._place, icon_button("caret-right", "Next part", lambda: self.turn(1)), None)
        )
        self.setLayout(column(self._find_bar, self.page, self._pager, spacing=4))
        theme().changed.connect(self._paint_highlights)

    def show_text(self, text: str, placeholder: str = "") -> None:
        self._text, self._found = text, None
        self._outcome.clear()
        self.page.setPlaceholderText(placeholder)
        self._show_page(0)

    def highlight(self, colour: str, highlighter: Highlighter | None) -> None:
        """Set or remove the highlights of one of the theme's colours. The highlighter runs off the window's thread."""
        if highlighter:
            self._highlighters[colour] = highlighter
        elif not self._highlighters.pop(colour, None):
            return
        self._spans.pop(colour, None)
        self._paint_highlights()
        self._seek_highlights()

    def turn(self, pages: int) -> None:
        if 0 <= (self._page + pages) * _PAGE < len(self._text):
            self._show_page(self._page + pages)

    def open_find(self) -> None:
        self._find_bar.show()
        self.finder.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def close_find(self) -> None:
        self._find_bar.hide()
        self.page.setFocus()

    def find_next(self) -> None:
        self._find(again=True)

    def _find(self, again: bool) -> None:
        pattern = re.compile(r"\s+".join(map(re.escape, self.finder.text().split())), re.IGNORECASE)
        start = self._found[0] + again if self._found else 0
        match = pattern.pattern and (pattern.search(self._text, start) or pattern.search(self._text))
        self._found = match.span() if match else None
        self._outcome.setText("Not found" if pattern.pattern and not match else "")
        if match:
            if match.start() // _PAGE != self._page:
                self._show_page(match.start() // _PAGE)
            cursor = self.page.textCursor()
            cursor.setPosition(self._position(match.start() % _PAGE))
            self.page.setTextCursor(cursor)
            self.page.centerCursor()
        self._paint_highlights()

    def _show_page(self, page: int) -> None:
        self._page, self._shown, self._spans = page, self._text[page * _PAGE : (page + 1) * _PAGE], {}
        self.page.setExtraSelections([])
        self.page.setPlainText(self._shown.replace("\r\n", " \n"))
        self._pager.setVisible(len(self._text) > _PAGE)
        self._place.setText(f"Part {page + 1:,} of {-(-len(self._text) // _PAGE):,}")
        self._seek_highlights()

    def _seek_highlights(self) -> None:
        shown, highlighters = self._shown, dict(self._highlighters)

        def seek() -> dict[str, list[Span]]:
            return {colour: list(islice(find(shown), _MOST_HIGHLIGHTS)) for colour, find in highlighters.items()}

        def found(spans: dict[str, list[Span]]) -> None:
            if shown is self._shown and highlighters == self._highlighters:
                self._spans = spans
                self._paint_highlights()

        if highlighters:
            self._session.tasks.fetch(self, seek, found)

    def _position(self, offset: int) -> int:
        offset = min(offset, len(self._shown))
        return offset if self._shown.isascii() else offset + len(_WIDE.findall(self._shown, 0, offset))

    def _paint_highlights(self) -> None:
        start = self._page * _PAGE
        here = self._found and self._found[0] // _PAGE == self._page
        found = [(self._found[0] - start, self._found[1] - start)] if self._found and here else []
        layers = {**self._spans, "found": found}
        self.page.setExtraSelections([mark for colour, spans in layers.items() for mark in self._marks(colour, spans)])

    def _marks(self, colour: str, spans: Iterable[Span]) -> Iterable[QTextEdit.ExtraSelection]:
        look = QTextCharFormat()
        look.setBackground(theme().colour(colour))
        look.setFontUnderline(colour == "lowering")  # not by colour alone
        for start, end in spans:
            cursor = QTextCursor(self.page.document())
            cursor.setPosition(self._position(start))
            cursor.setPosition(self._position(end), QTextCursor.MoveMode.KeepAnchor)
            mark = QTextEdit.ExtraSelection()
            mark.cursor, mark.format = cursor, look
            yield mark
