"""Pages in one long scroll. Only those on screen are drawn, and never on the window's thread."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from tarapp.domain.errors import explain
from tarapp.domain.pages import Box, PageText
from tarapp.gui.tasks import Tasks
from tarapp.gui.theme import theme
from tarapp.gui.viewer.drawn_page import DrawnPage, draw_page
from tarapp.gui.viewer.finding import Place, Units
from tarapp.gui.viewer.marks import FOUND, LOWERING, Marks, on_paper
from tarapp.pages.base import Pages
from tarapp.text.highlights import Highlighter, Span

_GAP = 10
_LARGEST_FIT = 2  # pixels to a point, so that a small picture is not blown up to fill the pane


class PageView(QAbstractScrollArea):
    """Boxes and positions are those of the page as `Pages.render` gives it, however it is turned on screen."""

    moved = Signal()
    opened = Signal()
    failed = Signal(str)

    def __init__(self, tasks: Tasks, marks: Marks | None = None):
        super().__init__()
        self._tasks, self._marks = tasks, marks or Marks(self)
        self.pages: Pages | None = None
        self.found: Place | None = None
        self.zoom, self.rotation = 1.0, 0
        self.texts: Sequence[str] = ()  # one for each page, if known; they make finding quick
        self._sizes: list[tuple[float, float]] = []
        self._tops = [0]
        self._drawn: dict[int, DrawnPage] = {}
        self._drawing = False
        self._to_reveal: Place | None = None  # once its page is drawn
        self._revealed: Place | None = None  # what `_chosen` scrolled to, if not the top of its page
        self._marks_version = 0
        self._chosen: tuple[int, int] | None = None  # the page last turned to, and where that scrolled
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Pages")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(40)
        self._marks.changed.connect(self._mark_again)

    def open(self, opener: Callable[[], Pages | None] | None) -> None:
        """`opener` runs off the window's thread."""
        old, self.pages = self.pages, None
        self.texts, self._sizes, self._drawn, self._drawing = (), [], {}, False
        self.found, self.rotation, self._chosen, self._to_reveal = None, 0, None, None
        self._lay_out()
        if old:
            self._tasks.fetch((self, "close"), old.close, None)

        def load() -> tuple[Pages | None, list[tuple[float, float]]]:
            pages = opener() if opener else None
            # Each page is taken to be like the first until it is drawn, so that a long file opens at once.
            return pages, [pages.size(0)] * len(pages) if pages else []

        def loaded(result: tuple[Pages | None, list[tuple[float, float]]]) -> None:
            self.pages, self._sizes = result
            self._lay_out()
            if self.pages:
                self.opened.emit()
                self._draw_next()
            elif opener:
                self.failed.emit("It has no pages.")

        if opener or self._tasks.pending:
            self._tasks.fetch(self, load, loaded, lambda error: self.failed.emit(_reason(error)))

    @property
    def current(self) -> int:
        bar = self.verticalScrollBar()
        if self._chosen and self._chosen[1] == bar.value():
            return self._chosen[0]
        return self._page_at(bar.value() + (min(self.viewport().height() // 3, 150) if bar.value() else 0))

    @property
    def is_drawn(self) -> bool:
        return bool(self._sizes) and self.current in self._drawn

    def go_to(self, page: int) -> None:
        if self._sizes:
            page = min(max(page, 0), len(self._sizes) - 1)
            self.verticalScrollBar().setValue(self._tops[page])
            self._chosen, self._revealed = (page, self.verticalScrollBar().value()), None
            self.moved.emit()

    def turn(self, units: int) -> None:
        self.go_to(self.current + units)

    def zoom_by(self, factor: float | None) -> None:
        """None fits the page to the pane's width."""
        self.zoom = min(6, max(0.25, self.zoom * factor)) if factor else 1
        self._lay_out()

    def rotate(self) -> None:
        self.rotation = (self.rotation + 90) % 360
        self._sizes, self._drawn = [(height, width) for width, height in self._sizes], {}
        self._lay_out()

    def units(self) -> Units:
        pages, texts = self.pages, self.texts

        def spans(page: int, find: Highlighter) -> list[Span]:
            if pages is None or (page < len(texts) and not any(find(texts[page]))):
                return []
            return list(find(pages.text(page).text))

        return Units(len(self._sizes), spans)

    def point_at(self, place: Place | None) -> None:
        self.found = place
        self.scroll_to(place)

    def scroll_to(self, place: Place | None) -> None:
        self._to_reveal = place
        if place and place.unit not in self._visible():
            self.go_to(place.unit)
        self._reveal()
        self.viewport().update()

    def page_text(self, page: int) -> PageText:
        """Empty until the page has been drawn."""
        return self._drawn[page].text if page in self._drawn else PageText()

    def locate(self, point: QPointF, page: int | None = None) -> tuple[int, float, float] | None:
        """The page under a point of the viewport, and where on it. Given a page, the nearest point of that one."""
        at = self._page_at(self.verticalScrollBar().value() + int(point.y())) if page is None else page
        if at not in self._drawn or (page is None and not self._frame(at).contains(point)):
            return None
        frame = self._frame(at)
        x = min(1, max(0, (point.x() - frame.left()) / frame.width()))
        y = min(1, max(0, (point.y() - frame.top()) / frame.height()))
        spot = Box(x, y, x, y).turned(-self._drawn[at].turn)
        return at, spot.left, spot.top

    def rectangle(self, page: int, box: Box) -> QRectF:
        frame, box = self._frame(page), box.turned(self._drawn[page].turn if page in self._drawn else self.rotation)
        return QRectF(
            frame.left() + box.left * frame.width(),
            frame.top() + box.top * frame.height(),
            (box.right - box.left) * frame.width(),
            (box.bottom - box.top) * frame.height(),
        )

    def paint_over(self, painter: QPainter, page: int) -> None:
        """For subclasses: called for each drawn page on screen."""

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), theme().colour("raised"))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for page in self._visible():
                frame, drawn = self._frame(page), self._drawn.get(page)
                painter.fillRect(frame.adjusted(-1, -1, 1, 1), theme().colour("border"))
                painter.fillRect(frame, Qt.GlobalColor.white)
                if drawn and drawn.image:
                    painter.drawImage(frame, drawn.image)
                    self._paint_marks(painter, page, drawn)
                    self.paint_over(painter, page)
                elif drawn:
                    painter.setPen(Qt.GlobalColor.black)
                    painter.drawText(frame.adjusted(20, 20, -20, 0), Qt.TextFlag.TextWordWrap, drawn.error)
        self._draw_next()

    def _paint_marks(self, painter: QPainter, page: int, drawn: DrawnPage) -> None:
        found = [(FOUND, self.found.span)] if self.found and self.found.unit == page else []
        colours = {box: colour for colour, span in (*drawn.marked, *found) for box in drawn.text.boxes(*span)}
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        for box, colour in colours.items():
            area = self.rectangle(page, box).adjusted(-1.5, -1.5, 1.5, 1.5)
            painter.fillRect(area, on_paper(colour))
            if colour == LOWERING:  # not by colour alone
                painter.fillRect(area.adjusted(0, area.height() - 1, 0, 0), QColor("black"))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._lay_out()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1.0015 ** event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.go_to(0 if event.key() == Qt.Key.Key_Home else len(self._sizes))
        elif event.key() == Qt.Key.Key_Space:
            self.verticalScrollBar().triggerAction(self.verticalScrollBar().SliderAction.SliderPageStepAdd)
        else:
            super().keyPressEvent(event)

    def _room(self) -> int:
        return max(self.viewport().width() - 2 * _GAP, 50)

    def _shown_size(self, size: tuple[float, float]) -> tuple[int, int]:
        scale = min(self._room() / size[0], _LARGEST_FIT) * self.zoom
        return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))

    def _frame(self, page: int) -> QRectF:
        width, height = self._shown_size(self._sizes[page])
        across = self.horizontalScrollBar()
        left = (self.viewport().width() + across.maximum() - width) // 2 - across.value()
        return QRectF(left, self._tops[page] + _GAP - self.verticalScrollBar().value(), width, height)

    def _page_at(self, y: int) -> int:
        return max(0, min(bisect_right(self._tops, y), len(self._tops) - 1) - 1)

    def _visible(self) -> range:
        top = self.verticalScrollBar().value()
        return range(self._page_at(top), min(self._page_at(top + self.viewport().height()) + 1, len(self._sizes)))

    def _lay_out(self) -> None:
        """Keeps the same spot of the same page at the top."""
        down, across, view = self.verticalScrollBar(), self.horizontalScrollBar(), self.viewport().size()
        page = self._page_at(down.value())
        anchored = len(self._tops) > 1 and bool(self._sizes)
        share = (down.value() - self._tops[page]) / (self._tops[page + 1] - self._tops[page]) if anchored else 0
        sideways = across.value() / across.maximum() if across.maximum() else 0.5
        chosen = self._chosen[0] if self._chosen and self._chosen[1] == down.value() else None
        shown = {size: self._shown_size(size) for size in set(self._sizes)}
        self._tops = [0, *accumulate(shown[size][1] + _GAP for size in self._sizes)]
        down.setRange(0, max(0, self._tops[-1] + _GAP - view.height()))
        down.setPageStep(max(view.height() - 30, 30))
        down.setValue(round(self._tops[page] + share * (self._tops[page + 1] - self._tops[page])) if anchored else 0)
        across.setRange(0, max([0, *(width + 2 * _GAP - view.width() for width, _ in shown.values())]))
        across.setPageStep(view.width())
        across.setValue(round(sideways * across.maximum()))
        if chosen is not None:
            self._to_reveal = self._to_reveal or self._revealed
            self.go_to(chosen)
            self._reveal()
        self.viewport().update()
        self.moved.emit()

    def _reveal(self) -> None:
        if (place := self._to_reveal) and place.unit in self._drawn:
            self._to_reveal = None
            for box in self.page_text(place.unit).boxes(*place.span)[:1]:
                area, view = self.rectangle(place.unit, box), QRectF(self.viewport().rect())
                if not view.contains(area):
                    away = area.center() - view.center()
                    for bar, by in (self.horizontalScrollBar(), away.x()), (self.verticalScrollBar(), away.y()):
                        bar.setValue(bar.value() + round(by))
                self._chosen, self._revealed = (place.unit, self.verticalScrollBar().value()), place
                self.moved.emit()

    def _mark_again(self) -> None:
        self._marks_version += 1
        self.viewport().update()

    def _draw_next(self) -> None:
        """One page at a time, so that scrolling past a thousand leaves no backlog."""
        if self._drawing or self.pages is None:
            return
        visible = self._visible()
        wanted = [*visible, *(page for page in (visible.stop, visible.start - 1) if 0 <= page < len(self._sizes))]
        self._drawn = {page: drawn for page, drawn in self._drawn.items() if page in wanted}
        for page in wanted:
            width = round(self._shown_size(self._sizes[page])[0] * self.devicePixelRatioF())
            asked, before = (width, self.rotation, self._marks_version), self._drawn.get(page)
            if before is None or before.asked != asked:
                self._drawing = True
                work = partial(draw_page, self.pages, page, asked, before, self._marks.marker())
                self._tasks.fetch(self, work, partial(self._take, page), partial(self._take_error, page, asked))
                return

    def _take_error(self, page: int, asked: tuple[int, int, int], error: Exception) -> None:
        self._take(page, DrawnPage(asked, self._sizes[page], error=_reason(error)))

    def _take(self, page: int, drawn: DrawnPage) -> None:
        self._drawing = False
        if drawn.asked[1] == self.rotation:
            self._drawn[page] = drawn
            if drawn.size != self._sizes[page]:
                self._sizes[page] = drawn.size
                self._lay_out()
            self._reveal()
        self.viewport().update()


def _reason(error: Exception) -> str:
    return explain(error) or "It cannot be drawn."
