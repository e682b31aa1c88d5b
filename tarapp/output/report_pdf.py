"""Lays a report out on letter pages and paints them. Lengths are in 96ths of an inch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPageLayout, QPageSize, QPainter, QPdfWriter, QTransform
from PySide6.QtSvg import QSvgRenderer

from tarapp.domain.charts import Chart
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.output import chart_svg
from tarapp.output.chart_svg import COLOURS
from tarapp.output.report import Block, Bullets, Facts, Heading, Paragraph, Report, Signature, Table, shown
from tarapp.pages.fonts import SANS, font
from tarapp.pages.layout import wrap

_MARGIN, _PADDING = 72, 6
_FINE = 10  # dots to a unit of length: Chrome cannot search text that Qt has set in only a few dots
_DOTS = QTransform.fromScale(_FINE, _FINE)
_MEASURED_ROWS = 400  # about how many of a long table decide its columns' widths
_MANY_COLUMNS = 8  # from here on, a heading wraps rather than widen its column
_ROW, _KEPT_WHOLE = 25, 8  # a table of few rows is not split
_LONGEST_UNBROKEN = 130  # a longer word may be split to make a table fit


class _Type:
    def __init__(self, pixels: int, bold: bool = False, colour: str = "text"):
        self.font, self.colour, self.leading = font(pixels, bold=bold), QColor(COLOURS[colour]), round(pixels * 1.4)
        self.metrics, self._large = QFontMetricsF(self.font), font(pixels * _FINE, bold=bold)

    def width(self, text: str) -> float:
        return self.metrics.horizontalAdvance(text)

    def wrap(self, text: str, width: float) -> list[str]:
        return list(wrap("\n".join(shown(text).expandtabs(4).splitlines()), self.font, width))

    def draw(self, x: float, top: float, text: str, painter: QPainter) -> None:
        painter.setFont(self._large)
        painter.setPen(self.colour)
        painter.drawText(QPointF(x, top + self.leading * 0.74) * _FINE, text)


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    type: _Type
    width: float
    flush_right: bool = False


def _fill(area: QRectF, colour: str, painter: QPainter) -> None:
    painter.fillRect(_DOTS.mapRect(area), QColor(COLOURS[colour]))


def _draw_chart(area: QRectF, chart: Chart, painter: QPainter) -> None:
    drawn = chart_svg.drawing(chart, SANS)  # Qt takes a list of fonts as one unknown name
    QSvgRenderer(drawn.encode()).render(painter, _DOTS.mapRect(area))


def _shares(least: Sequence[float], most: Sequence[float], room: float) -> list[float]:
    """Column widths: narrow ones get all that they want, and the wide ones share what is left."""
    if sum(most) <= room:
        return [width * room / sum(most) for width in most]
    cap, least = room, least if sum(least) < room else [0] * len(least)
    while sum(widths := [max(low, min(high, cap)) for low, high in zip(least, most, strict=True)]) > room:
        cap -= 2
    return widths


def _first_piece(block: Block | None) -> float:
    """How much of a block must stand on one page."""
    if isinstance(block, Table | Facts):
        return _ROW * (len(block.rows) + 1 if len(block.rows) <= _KEPT_WHOLE else 4)
    return chart_svg.HEIGHT + 56 if isinstance(block, Chart) else 50


class _Pages:
    """All is laid out before any is painted, because each footer gives the number of pages."""

    def __init__(self, width: float, height: float):
        self.pages: list[list[Callable[[QPainter], None]]] = [[]]
        self.room, self.foot, self.y = width - 2 * _MARGIN, height - _MARGIN, float(_MARGIN) - 8
        self.body, self.strong, self.small = _Type(13), _Type(13, True), _Type(11, colour="secondary")
        self.cell, self.strong_cell, self.name = _Type(12), _Type(12, True), _Type(12, colour="secondary")
        self._on_new_page: Callable[[], object] = lambda: None

    def need(self, height: float) -> None:
        """Start a new page unless this much is left."""
        if self.y + height > self.foot and self.y > _MARGIN:
            self.pages.append([])
            self.y = _MARGIN - 8
            again, self._on_new_page = self._on_new_page, lambda: None
            again()
            self._on_new_page = again

    def band(self, height: float, colour: str) -> None:
        self.pages[-1].append(partial(_fill, QRectF(_MARGIN, self.y, self.room, height), colour))

    def row(self, cells: Sequence[_Cell], padding: float = 0, shade: str = "") -> None:
        """A short row stays whole; a long one runs over pages."""
        wrapped = [cell.type.wrap(cell.text, cell.width - 2 * padding) for cell in cells]
        leading, count, edge = cells[0].type.leading, max(map(len, wrapped)), padding * 0.6
        self.need((count if count <= 8 else 3) * leading + 2 * edge)
        for at in range(count):
            above, below = edge * (at == 0), edge * (at == count - 1)
            self.need(leading)
            if shade:
                self.band(above + leading + below + 0.5, shade)
            x = float(_MARGIN)
            for cell, lines in zip(cells, wrapped, strict=True):
                if at < len(lines) and lines[at]:
                    inset = cell.width - padding - cell.type.width(lines[at]) if cell.flush_right else padding
                    self.pages[-1].append(partial(cell.type.draw, x + inset, self.y + above, lines[at]))
                x += cell.width
            self.y += above + leading + below

    def text(self, text: str, type: _Type, after: float = 0) -> None:
        if text:
            self.row([_Cell(text, type, self.room)])
        self.y += after

    def add(self, block: Block, following: Block | None) -> Job[None]:
        self.need(_first_piece(block))
        match block:
            case Heading(text, level, new_page):
                self.y += 12 if level == 1 else 5
                self.need(self.foot if new_page else 40 + _first_piece(following))
                self.text(text, _Type(16, True) if level == 1 else self.strong, 4)
            case Paragraph(text, "callout"):
                self.row([_Cell(text, self.body, self.room)], 14, "selection")
                self.y += 10
            case Paragraph(text, style):
                self.text(text, self.small if style == "small" else self.body, 8)
            case Bullets(items):
                for item in items:
                    self.row([_Cell("•", self.body, 14), _Cell(item, self.body, self.room - 14)])
                    self.y += 3
                self.y += 5
            case Facts(rows):
                left = min(self.room * 0.42, max((self.name.width(name) for name, _ in rows), default=0) + 30)
                for name, value in rows:
                    self._ruled([_Cell(name, self.name, left), _Cell(shown(value), self.cell, self.room - left)])
                self.y += 10
            case Table():
                yield from self._table(block)
            case Chart():
                self.text(block.title, self.strong)
                self.text(block.reading, self.small, 2)
                area = QRectF(_MARGIN, self.y, chart_svg.WIDTH, chart_svg.HEIGHT)
                self.pages[-1].append(partial(_draw_chart, area, block))
                self.y += chart_svg.HEIGHT + 12
            case Signature():
                self._signature(block)

    def _ruled(self, cells: Sequence[_Cell]) -> None:
        self.row(cells, _PADDING)
        self.band(0.6, "border")

    def _table(self, table: Table) -> Job[None]:
        least, most, numeric = [], [], table.numeric
        measured = [*table.rows[:: len(table.rows) // _MEASURED_ROWS + 1], *table.rows[-1:]]
        for at, name in enumerate(table.columns):
            texts = {"0", *(line for row in measured for line in shown(row[at])[:200].splitlines())}
            word = max(map(self.strong_cell.width, {word for text in (name, *texts) for word in text.split()}))
            texts |= {name} if len(table.columns) < _MANY_COLUMNS else set()
            least.append(min(word, _LONGEST_UNBROKEN) + 2 * _PADDING + 1)
            most.append(max(least[-1], max(map(self.strong_cell.width, texts)) + 2 * _PADDING + 1))
        widths = _shares(least, most, self.room)

        def cells(values: Sequence[object], type: _Type) -> list[_Cell]:
            return [_Cell(shown(value), type, widths[at], numeric[at]) for at, value in enumerate(values)]

        self._on_new_page = partial(self.row, cells(table.columns, self.strong_cell), _PADDING, "raised")
        self._on_new_page()
        for done, values in enumerate(table.rows, 1):
            self._ruled(cells(values, self.strong_cell if table.total and done == len(table.rows) else self.cell))
            if not done % 100:
                yield Progress("Laying out rows", done, len(table.rows))
        self._on_new_page = lambda: None
        self.y += 12

    def _signature(self, block: Signature) -> None:
        self.need(len(self.body.wrap(block.statement, self.room)) * self.body.leading + 56)
        self.text(block.statement, self.body, 36)
        width = self.room / max(1, len(block.lines))
        for at in range(len(block.lines)):
            self.pages[-1].append(partial(_fill, QRectF(_MARGIN + at * width, self.y, width - 20, 0.7), "text"))
        self.y += 2
        self.row([_Cell(line, self.small, width) for line in block.lines or [""]])


def paint(report: Report, path: Path) -> Job[None]:
    width, height = (1056, 816) if report.landscape else (816, 1056)
    laid = _Pages(width, height)
    laid.text(report.title, _Type(22, True))
    laid.text(report.subtitle, laid.name, 6)
    laid.band(1.5, "accent")
    laid.y += 14
    for block, following in zip(report.blocks, [*report.blocks[1:], None], strict=False):
        yield from laid.add(block, following)
    writer, turn = QPdfWriter(str(path)), QPageLayout.Orientation(int(report.landscape))
    writer.setPageLayout(QPageLayout(QPageSize(QPageSize.PageSizeId.Letter), turn, QMarginsF()))
    writer.setResolution(96 * _FINE)
    writer.setTitle(report.title)
    writer.setCreator("tarapp")
    footer = laid.small.metrics.elidedText(report.footer or report.title, Qt.TextElideMode.ElideRight, laid.room - 100)
    with QPainter(writer) as painter:
        for number, marks in enumerate(laid.pages, 1):
            if number > 1:
                writer.newPage()
            for mark in marks:
                mark(painter)
            place = f"Page {number:,} of {len(laid.pages):,}"
            laid.small.draw(_MARGIN, laid.foot + 18, footer, painter)
            laid.small.draw(width - _MARGIN - laid.small.width(place), laid.foot + 18, place, painter)
            yield Progress("Writing pages", number, len(laid.pages))
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 16))
        if b"%%EOF" not in file.read():  # Qt reports no failure to write
            raise TarappError("The PDF could not be written in full. The disk may be full.")
