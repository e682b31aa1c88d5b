"""The small parts of the tour's pages."""

from math import ceil, sqrt

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QSizePolicy, QWidget

from tarapp.gui.theme import theme
from tarapp.gui.widgets import OneLine, column, label, row
from tarapp.matter.demo.play import Stage
from tarapp.matter.demo.standing import Elusion, Standing


class Page(QWidget):
    name, title, words = "", "", ""
    plays: Stage | None = None  # the stage that the simulated reviewer works through while it is shown
    needs = Stage.REVIEW  # the stage that must have been reached

    def show_standing(self, standing: Standing) -> None:
        """Called while the page is on screen, each time that the play moves."""


class Tile(QFrame):
    """One large figure."""

    def __init__(self, name: str):
        super().__init__()
        self.setProperty("role", "card")
        self.name, self.figure, self.note = OneLine(name, "section"), OneLine("–", "figure"), OneLine("", "small")
        layout = column(self.name, self.figure, self.note, spacing=0)
        layout.setContentsMargins(14, 8, 10, 8)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_figure(self, figure: object, note: str = "") -> None:
        self.figure.setText(f"{figure:,}" if isinstance(figure, int) else str(figure))
        self.note.setText(note)


def evenly(*widgets: QWidget, shares: tuple[int, ...] = ()) -> QHBoxLayout:
    layout = row(*widgets, spacing=10)
    for widget, share in zip(widgets, shares or [1] * len(widgets), strict=True):
        layout.setStretchFactor(widget, share)
    return layout


class Figures(QWidget):
    """A small table in large type. The first row and column are headings, and a cell's second line is a note."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self._cells: dict[tuple[int, int], tuple[QLabel, QLabel]] = {}
        self._grid = QGridLayout(self)
        self._grid.setSpacing(12)
        self._grid.setContentsMargins(0, 0, 0, 0)

    def show_rows(self, rows: list[list[str]]) -> None:
        self.rows = rows
        texts = {(at, place): text for at, line in enumerate(rows) for place, text in enumerate(line)}
        for at, place in sorted(texts.keys() - self._cells.keys()):
            role = "section" if not at else "title" if place else "strong"
            cell = self._cells[at, place] = label("", role), label("", "small")
            cell[0].setContentsMargins(0, 0 if place or not at else 4, 0, 0)
            self._grid.addLayout(column(*cell, None, spacing=0), at, place)
            self._grid.setColumnStretch(place, 1)
        for where, cell in self._cells.items():
            for line, text in zip(cell, texts.get(where, "").partition("\n")[::2], strict=True):
                line.setText(text)
                line.setVisible(bool(text))


class Lines(QWidget):
    """A short list with a mark before each line and a remark after it. It shows as many lines as there is room for."""

    def __init__(self, name: str):
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.lines: list[tuple[str, str, str, str]] = []  # icon, its colour, text, remark

    def show_lines(self, lines: list[tuple[str, str, str, str]]) -> None:
        self.lines = lines
        self.setAccessibleDescription("; ".join(f"{text} {remark}" for *_, text, remark in lines))
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        metrics, side = self.fontMetrics(), theme().size("heading")
        height, middle = round(metrics.height() * 1.7), Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            for at, (icon, colour, text, remark) in enumerate(self.lines[: self.height() // height]):
                top, left = at * height, side + 8
                room = self.width() - left - metrics.horizontalAdvance(remark) - 8
                theme().icon(icon, colour).paint(painter, 0, top + (height - side) // 2, side, side)
                painter.setPen(theme().colour("text"))
                shown = metrics.elidedText(" ".join(text[:300].split()), Qt.TextElideMode.ElideRight, room)
                painter.drawText(left, top, room, height, middle, shown)
                painter.setPen(theme().colour("secondary"))
                painter.drawText(0, top, self.width(), height, middle | Qt.AlignmentFlag.AlignRight, remark)


class Dots(QWidget):
    """A sample, one dot to a document: a ring until it is read, and large if it is responsive."""

    def __init__(self) -> None:
        super().__init__()
        self._sample: Elusion | None = None

    def show_sample(self, sample: Elusion | None) -> None:
        self._sample = sample
        self.setAccessibleName(f"{len(sample.calls)} read, {sample.stratum.hits} responsive" if sample else "No sample")
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        if not (sample := self._sample) or not self.height():
            return
        across = max(1, ceil(sqrt(sample.size * self.width() / self.height())))
        step = min(self.width() / across, self.height() / ceil(sample.size / across), 60)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at in range(sample.size):
                read = at < len(sample.calls)
                hit = read and sample.calls[at]
                colour, radius = theme().colour("responsive" if hit else "muted"), step * (0.46 if hit else 0.24)
                painter.setPen(colour)
                painter.setBrush(colour if read else Qt.BrushStyle.NoBrush)
                centre = QPointF((at % across + 0.5) * step, (at // across + 0.5) * step)
                painter.drawEllipse(centre, radius, radius)
