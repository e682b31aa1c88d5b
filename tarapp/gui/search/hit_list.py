"""A search's hits, each with its snippet. Only the rows in view are fetched, and never on the window's thread."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tarapp.domain.arrays import Numbers
from tarapp.gui.long_table import ROOT, Index
from tarapp.gui.numbered_rows import CALL_LOOKS, NumberedList, NumberedRows
from tarapp.gui.session import Session
from tarapp.gui.theme import theme
from tarapp.gui.widgets import qt_offset
from tarapp.matter.review.cycle import Review
from tarapp.matter.search.results import Hit, hits
from tarapp.search.highlights import Snippet

_PAGE, _KEPT = 12, 600


class _Rows(NumberedRows):
    def __init__(self, hit: Callable[[int], Hit | None]):
        super().__init__()
        self._hit = hit

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole and (hit := self._hit(index.row())):
            return f"{hit.title.text}. {hit.sender.text}. {hit.date}. {hit.snippet.text}"
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "HitList", session: Session):
        super().__init__(view)
        self._view, self._matter = view, session.matter

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, look = option.rect, theme()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, look.colour("selection"))
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, look.colour("raised"))
        if not (hit := self._view.hit(index.row())):
            return
        line, number, coding = round(look.size("body") * 1.35), hit.document.number, self._matter.coding
        left, top, width = area.left() + 10, area.top() + 6, area.width() - 20
        dated = round(look.size("small") * 6.6)
        call = None if self._matter.part(Review).queue.blind else coding.call(number)
        if call:
            look.icon(*CALL_LOOKS[call]).paint(painter, QRect(left, top, 16, line))
        indent = 20 * bool(call)
        facts = [hit.sender.text, hit.document.id, "" if coding.active[number] else "Culled"]
        about = Snippet("  ·  ".join(filter(None, facts)), hit.sender.hits)
        _draw(
            painter, hit.title, QRect(left + indent, top, width - dated - indent - 8, line), "body", "text", bold=True
        )
        _draw(painter, Snippet(hit.date), QRect(left + width - dated, top + 1, dated + 8, line), "small", "secondary")
        _draw(painter, about, QRect(left, top + line, width, line), "small", "secondary")
        _draw(painter, hit.snippet, QRect(left, top + 2 * line, width, 2 * line), "small", "text", lines=2)


def _draw(
    painter: QPainter, text: Snippet, area: QRect, size: str, colour: str, bold: bool = False, lines: int = 1
) -> None:
    font = theme().font(size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    shown = QFontMetrics(font).elidedText(text.text, Qt.TextElideMode.ElideRight, round(area.width() * lines**0.85))
    layout, marked, ranges = QTextLayout(shown, font), QTextCharFormat(), []
    marked.setBackground(theme().colour("hit"))
    for span in text.hits:
        found = QTextLayout.FormatRange()
        start, end = (qt_offset(shown, at) for at in span)
        found.start, found.length, found.format = start, end - start, marked
        ranges.append(found)
    layout.setFormats(ranges)
    layout.beginLayout()
    for at in range(lines):
        if (line := layout.createLine()).isValid():
            line.setLineWidth(area.width() + (lines == 1) * 50)
            line.setPosition(QPointF(0, at * area.height() / lines))
    layout.endLayout()
    painter.setPen(theme().colour(colour))
    layout.draw(painter, area.topLeft())


class HitList(NumberedList):
    pointed = Signal(int)
    opened = Signal(int)

    def __init__(self, session: Session):
        super().__init__("Hits", _Rows(self.hit))
        self._session, self._query = session, ""
        self._known: OrderedDict[int, Hit] = OrderedDict()
        self._fetching: object = None
        self.setItemDelegate(_Painter(self, session))
        self.horizontalHeader().hide()
        self._size_rows()
        theme().changed.connect(self._size_rows)
        self.selectionModel().currentRowChanged.connect(self._point)
        self.activated.connect(lambda index: self.opened.emit(int(self.numbers[index.row()])))

    def show_hits(self, query: str, numbers: Numbers) -> None:
        """The reader keeps their place if the list is the same."""
        same = query == self._query and np.array_equal(numbers, self.numbers)
        self._query, self._fetching = query, None
        self._known.clear()
        if not same:
            self.selectionModel().clear()
            self.show_numbers(numbers)
            self.scrollToTop()
            self.selectRow(0)
        self.viewport().update()

    def hit(self, row: int) -> Hit | None:
        """None until it has been fetched."""
        found = self._known.get(int(self.numbers[row]))
        if not found and not self._fetching:
            ticket = self._fetching = object()
            wanted = hits(self._session.matter, self._query, self.numbers[row // _PAGE * _PAGE :][:_PAGE])
            self._session.tasks.fetch(self, partial(list, wanted), partial(self._arrived, ticket))
        return found

    def _arrived(self, ticket: object, found: list[Hit]) -> None:
        if ticket is self._fetching:
            self._fetching = None
            self._known.update((hit.document.number, hit) for hit in found)
            while len(self._known) > _KEPT:
                self._known.popitem(last=False)
            self.viewport().update()

    def _point(self, index: QModelIndex) -> None:
        if index.isValid():
            self.pointed.emit(int(self.numbers[index.row()]))

    def _size_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(round(theme().size("body") * 1.35) * 4 + 10)
