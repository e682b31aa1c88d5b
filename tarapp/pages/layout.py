"""Lays out email and plain text as pages."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex
from PIL import Image
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QTextLayout, QTextOption

from tarapp.domain.pages import Box, PageText, Word
from tarapp.domain.redactions import Places
from tarapp.pages.base import POINTS_PER_INCH, UNSPACED, Pages
from tarapp.pages.fonts import MONO, SANS, font

DPI = 300  # every length here is in dots
WIDTH, HEIGHT = 2550, 3180  # the margin for the stamp makes it Letter
SIZE = WIDTH * POINTS_PER_INCH / DPI, HEIGHT * POINTS_PER_INCH / DPI  # in points
_MARGIN, _TOP, _LINE, _LABEL = 210, 190, 52, 300
_LINES = (HEIGHT - _TOP - 70) // _LINE
_PIECE = 2000  # characters laid out at once: Qt slows down on a longer paragraph
_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffc]")
_BLANK_LINES = re.compile(r"\n(?:[ \xa0]*\n){3,}")


class Row(NamedTuple):
    """A line of the header, such as the subject."""

    label: str
    text: str
    field: str = ""


class _Line(NamedTuple):
    text: str
    label: str = ""
    field: str = ""
    indent: int = 0
    rule: bool = False


class TextPages(Pages):
    """A notice, if there is one, heads every page."""

    def __init__(self, rows: Sequence[Row], text: str, notice: str = "", fixed_pitch: bool = False):
        self._notice, self._fixed_pitch = notice, fixed_pitch
        lines, face = [], self._font()
        for row in rows:
            wrapped = wrap(" ".join(_UNPRINTABLE.sub(" ", row.text).split()), face, WIDTH - 2 * _MARGIN - _LABEL)
            lines += [_Line(line, "" if at else row.label, row.field, _LABEL) for at, line in enumerate(wrapped)]
        if rows:
            lines.append(_Line("", rule=True))
        text = _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
        text = _BLANK_LINES.sub("\n\n\n", text.expandtabs(8)).strip("\n").rstrip()
        lines += map(_Line, wrap(text, face, WIDTH - 2 * _MARGIN))
        self._pages = [lines[at : at + _LINES] for at in range(0, len(lines) or 1, _LINES)]

    def _font(self) -> QFont:
        """Made afresh, because a font belongs to the thread that first draws with it."""
        return font(38, MONO) if self._fixed_pitch else font(42, SANS)

    def __len__(self) -> int:
        return len(self._pages)

    def size(self, index: int) -> tuple[float, float]:
        return SIZE

    def paint(self, painter: QPainter, index: int) -> None:
        """Draw a page, in dots."""
        face, bold = self._font(), font(42, bold=True)
        if self._notice:
            painter.setFont(font(34, bold=True))
            painter.drawText(QPointF(_MARGIN, _TOP - _LINE), self._notice)
        painter.setFont(face)
        for at, line in enumerate(self._pages[index]):
            base = _TOP + at * _LINE + 40
            if line.rule:
                painter.fillRect(QRectF(_MARGIN, base - 16, WIDTH - 2 * _MARGIN, 3), Qt.GlobalColor.black)
            if line.label:
                painter.setFont(bold)
                painter.drawText(QPointF(_MARGIN, base), line.label)
                painter.setFont(face)
            if line.text.isascii():
                painter.drawText(QPointF(_MARGIN + line.indent, base), line.text)
            else:
                layout = _shaped(line, face)
                layout.draw(painter, QPointF(_MARGIN + line.indent, base - layout.lineAt(0).ascent()))

    def _draw(self, index: int, width: int, height: int) -> Image.Image:
        image = QImage(width, height, QImage.Format.Format_Grayscale8)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            painter.scale(width / WIDTH, height / HEIGHT)
            self.paint(painter, index)
        return Image.frombytes("L", (width, height), bytes(image.constBits()), "raw", "L", image.bytesPerLine())

    def text(self, index: int) -> PageText:
        face, words = self._font(), []
        for at, (line, start) in enumerate(self._offsets(index)):
            top, bottom = (_TOP + at * _LINE) / HEIGHT, (_TOP + (at + 1) * _LINE) / HEIGHT
            bottom += 0 if line.text.isascii() else 6 / HEIGHT  # Arabic reaches below the line
            if line.label:
                box = Box(_MARGIN / WIDTH, top, (_MARGIN + _LABEL - 20) / WIDTH, bottom)
                words.append(Word(start - len(line.label) - 1, start - 1, box))
            for (first, last), left, right in _extents(line, face):
                origin = _MARGIN + line.indent
                box = Box((origin + left) / WIDTH, top, (origin + right) / WIDTH, bottom)
                words.append(Word(start + first, start + last, box))
        text = "\n".join(f"{line.label} {line.text}" if line.label else line.text for line in self._pages[index])
        return PageText(text, tuple(words))

    def places(self, index: int) -> Places:
        found: dict[str, tuple[int, int]] = {}
        for line, start in self._offsets(index):
            if line.field:
                found[line.field] = found.get(line.field, (start,))[0], start + len(line.text)
        return found

    def _offsets(self, index: int) -> Iterator[tuple[_Line, int]]:
        start = 0
        for line in self._pages[index]:
            start += len(line.label) + bool(line.label)
            yield line, start
            start += len(line.text) + 1

    def close(self) -> None:
        pass


def wrap(text: str, face: QFont, width: float) -> Iterator[str]:
    metrics, option = QFontMetricsF(face), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    for paragraph in map(str.rstrip, text.split("\n")):
        if len(paragraph) < 300 and metrics.horizontalAdvance(paragraph) <= width:
            yield paragraph
            continue
        start = 0
        while start < len(paragraph):
            piece = paragraph[start : start + _PIECE]
            layout, units, lines = QTextLayout(piece, face), piece.encode("utf-16-le"), []
            layout.setTextOption(option)
            layout.beginLayout()
            while (line := layout.createLine()).isValid():
                line.setLineWidth(width)
                lines.append(
                    units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())].decode("utf-16-le")
                )
            layout.endLayout()
            if start + _PIECE < len(paragraph) and len(lines) > 1:
                lines.pop()  # it may have been cut short
            start += sum(map(len, lines))
            yield from map(str.rstrip, lines)


def _shaped(line: _Line, face: QFont) -> QTextLayout:
    layout, option = QTextLayout(line.text, face), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    if line.text.isascii():
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)
    layout.beginLayout()
    layout.createLine().setLineWidth(WIDTH - 2 * _MARGIN - line.indent)
    layout.endLayout()
    return layout


def _extents(line: _Line, face: QFont) -> Iterator[tuple[tuple[int, int], float, float]]:
    """Each word's span in the line, with its left and right edge."""
    layout = _shaped(line, face)
    shaped = layout.lineAt(0)
    units = [0, *accumulate(1 + (ord(character) > 0xFFFF) for character in line.text)]  # Qt counts in UTF-16
    for word in _WORD.finditer(line.text):
        first, last = units[word.start()], units[word.end()]
        if line.text.isascii():
            edges = [shaped.cursorToX(first)[0], shaped.cursorToX(last)[0]]  # type: ignore[index]
        else:  # a cursor has two places where the direction of writing changes, so ask the glyphs
            edges = []
            for run in shaped.glyphRuns(first, last - first):
                advances = run.rawFont().advancesForGlyphIndexes(run.glyphIndexes())
                for place, advance in zip(run.positions(), advances, strict=True):
                    edges += place.x(), place.x() + advance.x()
        if edges:
            yield word.span(), min(edges), max(edges)
