"""Pages on which boxes are drawn and text is selected."""

from collections.abc import Sequence
from math import hypot

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from tarapp.domain.pages import Box
from tarapp.domain.redactions import Redaction
from tarapp.gui.tasks import Tasks
from tarapp.gui.theme import theme
from tarapp.gui.viewer.page_view import PageView
from tarapp.output.burning import by_line
from tarapp.output.sheets import paint_reason

_CLICK = 4  # pixels that the pointer may slip without making a drag


class MarkingView(PageView):
    marked = Signal(int, list)  # a page, and boxes on it
    picked = Signal(int)  # into `redactions`

    def __init__(self, tasks: Tasks):
        super().__init__(tasks)
        self.redactions: Sequence[Redaction] = ()
        self.over_fields: Sequence[Redaction] = ()  # shown, but removed only with their field
        self.chosen: Sequence[int] = ()
        self.selects_text = self.see_through = False
        self._start: tuple[QPointF, int, float, float] | None = None
        self._draft: list[Box] = []
        self.use(selects_text=False)

    def use(self, selects_text: bool) -> None:
        self.selects_text = selects_text
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor if selects_text else Qt.CursorShape.CrossCursor)

    def paint_over(self, painter: QPainter, page: int) -> None:
        painter.save()
        outline = QPen(theme().colour("accent"), 2)
        for at, (on, box, reason) in enumerate([*self.redactions, *self.over_fields]):
            if on == page:
                area = self.rectangle(page, box)
                painter.fillRect(area, QColor(0, 0, 0, 70 if self.see_through else 255))
                if not self.see_through:
                    paint_reason(painter, area, reason, largest=14)
                if at in self.chosen and at < len(self.redactions):
                    painter.setPen(outline)
                    painter.drawRect(area.adjusted(-2, -2, 2, 2))
        if self._start and self._start[1] == page:
            painter.setPen(outline)
            painter.setBrush(QColor(0, 0, 0, 60))
            for box in self._draft:
                painter.drawRect(self.rectangle(page, box))
        painter.restore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.locate(event.position()) if event.button() is Qt.MouseButton.LeftButton else None
        self._start, self._draft = (event.position(), *place) if place else None, []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._start or (not self._draft and (event.position() - self._start[0]).manhattanLength() < _CLICK):
            return
        _, page, x, y = self._start
        if place := self.locate(event.position(), page):
            _, to_x, to_y = place
            drawn = Box(min(x, to_x), min(y, to_y), max(x, to_x), max(y, to_y))
            self._draft = self._words(page, (x, y), (to_x, to_y)) if self.selects_text else [drawn]
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        start, boxes, self._start = self._start, self._draft, None
        if start and (boxes := [box for box in boxes if box.left < box.right and box.top < box.bottom]):
            self.marked.emit(start[1], boxes)
        elif start:
            _, page, x, y = start
            under = (
                at for at, it in enumerate(self.redactions) if it.page == page and it.box.overlaps(Box(x, y, x, y))
            )
            self.picked.emit(max(under, default=-1))
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if place := self.locate(event.position()):
            page, x, y = place
            if under := [word.box for word in self.page_text(page).words if word.box.overlaps(Box(x, y, x, y))]:
                self.marked.emit(page, under[:1])

    def _words(self, page: int, *ends: tuple[float, float]) -> list[Box]:
        boxes = [word.box for word in self.page_text(page).words]
        if not boxes:
            return []
        first, last = sorted(min(range(len(boxes)), key=lambda at: _distance(boxes[at], *end)) for end in ends)
        return by_line(boxes[first : last + 1])


def _distance(box: Box, x: float, y: float) -> float:
    """Past the end of a line, that line's last word is nearer than a word above or below."""
    return hypot(max(box.left - x, 0, x - box.right), 30 * max(box.top - y, 0, y - box.bottom))
