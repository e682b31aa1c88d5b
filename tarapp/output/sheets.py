"""Draws stamped pages into PDF, TIFF and JPEG files."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPageSize, QPainter, QPdfWriter

from tarapp.domain.errors import TarappError
from tarapp.domain.pages import PageText
from tarapp.domain.redactions import Redaction
from tarapp.pages.fonts import font
from tarapp.pages.kept import as_file, blank
from tarapp.pages.layout import DPI, HEIGHT, WIDTH

_BLACK, _WHITE = Qt.GlobalColor.black, Qt.GlobalColor.white
_EDGE, _STAMP = 100, 120  # dots
_DATES = re.compile(rb"/(?:Creation|Mod)Date ?\([^)]*\)")
_NO_METADATA = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/></x:xmpmeta>'


@dataclass(frozen=True)
class Sheet:
    """A page before it is stamped, in dots: drawn by `paint`, or a picture with its words."""

    width: int
    height: int
    paint: Callable[[QPainter], None] | None = None
    picture: Image.Image | None = None  # in mode 1, L or RGB, with any redactions already burnt in
    text: PageText = field(default_factory=PageText)
    boxes: Sequence[Redaction] = ()  # whose reasons are to be printed

    @property
    def in_colour(self) -> bool:
        return self.picture is not None and self.picture.mode != "1"


def slip_sheet(message: str) -> Sheet:
    def paint(painter: QPainter) -> None:
        painter.setFont(font(72, bold=True))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(QRectF(300, 0, WIDTH - 600, HEIGHT), flags, message)

    return Sheet(WIDTH, HEIGHT, paint)


def paint_reason(painter: QPainter, box: QRectF, reason: str, turn: int = 0, largest: int = 38) -> None:
    """White on the box, as large as fits. A box too small for the words gets their initials."""
    turn = turn or 90 * (box.height() > 2 * box.width())
    long, short = (box.height(), box.width()) if turn % 180 else (box.width(), box.height())
    initials = "".join(word[0] for word in reason.replace("-", " ").split()).upper()
    for label in (reason, initials):
        wide = QFontMetricsF(font(100, bold=True)).horizontalAdvance(label) / 100
        size = min(largest, short * 0.7, long * 0.9 / max(wide, 0.1))
        if size >= min(largest, short * 0.7) * 0.5:
            break
    painter.save()
    painter.translate(box.center())
    painter.rotate(-turn)
    painter.setPen(_WHITE)
    painter.setFont(font(max(1, int(size)), bold=True))
    painter.drawText(QRectF(-long / 2, -short / 2, long, short), Qt.AlignmentFlag.AlignCenter, label)
    painter.restore()


class _Stamped:
    """A sheet with a margin added below it, so that the stamp covers nothing."""

    def __init__(self, sheet: Sheet, bates: str, legend: str):
        self.sheet, self._bates, self._legend = sheet, bates, legend
        self.width = sheet.width if sheet.width >= 2000 else WIDTH
        self._font = font(40, bold=True)
        metrics = QFontMetricsF(self._font)
        self._left = self.width - _EDGE - metrics.horizontalAdvance(bates)
        self._room = QRectF(_EDGE, sheet.height + 16, self._left - 2 * _EDGE, 10_000)
        self._flags = Qt.TextFlag.TextWordWrap
        tall = metrics.boundingRect(self._room, self._flags, legend).height() if legend else 0
        self.height = sheet.height + max(_STAMP, int(tall) + 70)
        self._base = self._room.top() + metrics.ascent()

    def paint(self, painter: QPainter) -> None:
        """Everything but the picture."""
        sheet = self.sheet
        painter.setPen(_BLACK)
        if sheet.paint:
            sheet.paint(painter)
        for redaction in sheet.boxes:
            left, top, right, bottom = redaction.box
            corners = (
                QPointF(left * sheet.width, top * sheet.height),
                QPointF(right * sheet.width, bottom * sheet.height),
            )
            paint_reason(painter, QRectF(*corners), redaction.reason, sheet.text.turn)
        painter.setFont(self._font)
        painter.drawText(self._room, self._flags, self._legend)
        painter.drawText(QPointF(self._left, self._base), self._bates)


def _qt_image(picture: Image.Image) -> QImage:
    if picture.mode == "1":
        data = picture.tobytes("raw", "1;I")
        image = QImage(data, *picture.size, (picture.width + 7) // 8, QImage.Format.Format_Mono).copy()
        image.setColorTable([0xFFFFFFFF, 0xFF000000])
        return image
    data = picture.convert("RGB").tobytes("raw", "BGRX")
    return QImage(data, *picture.size, QImage.Format.Format_RGB32).copy()


def write_image(sheet: Sheet, bates: str, legend: str, stem: Path) -> Path:
    """Group 4 TIFF, or JPEG for a page in colour."""
    stamped = _Stamped(sheet, bates, legend)
    width = stamped.width + -stamped.width % 8  # Qt copies any other width bit by bit, at three times the cost
    if sheet.picture:
        canvas = Image.new(sheet.picture.mode, (width, stamped.height), "white")
        canvas.paste(sheet.picture)
        image = _qt_image(canvas)
    else:
        image = blank(width, stamped.height)
    with QPainter(image) as painter:
        stamped.paint(painter)
    path = stem.with_name(stem.name + (".jpg" if sheet.in_colour else ".tif"))
    path.write_bytes(as_file(image))  # Qt would not report a full disk
    return path


def write_pdf(sheets: Iterable[tuple[Sheet, str]], legend: str, path: Path) -> None:
    """A new file that holds only what is drawn here: no object of an original is ever copied into it."""
    font(1)  # Qt must be running before a writer is made
    file = QBuffer()  # Qt would not name a full disk
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, painter = QPdfWriter(file), QPainter()
    writer.setDocumentXmpMetadata(_NO_METADATA)
    writer.setResolution(DPI)
    writer.setCreator("tarapp")
    try:
        for sheet, bates in sheets:
            stamped = _Stamped(sheet, bates, legend)
            size = QSizeF(stamped.width / DPI, stamped.height / DPI)
            writer.setPageSize(QPageSize(size, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
            writer.setPageMargins(QMarginsF())
            if not (writer.newPage() if painter.isActive() else painter.begin(writer)):
                raise TarappError(f"{path.name} could not be written.")
            if picture := sheet.picture:
                _paint_words(painter, sheet)
                if sheet.in_colour:  # 200 dpi reads as well, at less than half the size
                    picture = picture.resize((picture.width * 2 // 3 or 1, picture.height * 2 // 3 or 1))
                painter.setPen(_BLACK)
                image = _qt_image(picture)
                if not sheet.in_colour:  # Qt keeps one bit for each dot only if black comes first
                    image.invertPixels()
                    image.setColorTable([0xFF000000, 0xFFFFFFFF])
                painter.drawImage(QRectF(0, 0, sheet.width, sheet.height), image)
            stamped.paint(painter)
    finally:
        if painter.isActive():
            painter.end()
        file.close()
    written = bytes(file.data().data())
    # A recipient's program would take the day of production for the document's date.
    path.write_bytes(_DATES.sub(lambda date: b" " * len(date[0]), written[:1024]) + written[1024:])


def _paint_words(painter: QPainter, sheet: Sheet) -> None:
    """In white beneath the picture, each stretched over its place, so that the page can be searched."""
    face, text = font(100), sheet.text
    face.setKerning(False)
    advance = QFontMetricsF(face).horizontalAdvance
    boxes = [
        QRectF(left * sheet.width, top * sheet.height, (right - left) * sheet.width, (bottom - top) * sheet.height)
        for _, _, (left, top, right, bottom) in text.words
    ]
    turn = text.turn or _direction(boxes)
    painter.setPen(_WHITE)
    painter.setFont(face)
    for word, box in zip(text.words, boxes, strict=True):
        spelled = text.text[word.start : word.end]
        long, short = (box.height(), box.width()) if turn % 180 else (box.width(), box.height())
        if (wide := advance(spelled)) and long > 0 and short > 0:
            painter.translate(box.center())
            painter.rotate(-turn)
            painter.scale(long / wide, short / 115)
            painter.drawText(QPointF(-wide / 2, 35), spelled + " " * text.text[word.end : word.end + 1].isspace())
            painter.resetTransform()


def _direction(boxes: Sequence[QRectF]) -> int:
    """The turn that would set these words upright, from the way in which most follow one another."""
    steps = (after.center() - before.center() for before, after in pairwise(boxes))
    turns = Counter(0 if abs(step.x()) >= abs(step.y()) else 270 if step.y() > 0 else 90 for step in steps)
    tall = sum(box.height() for box in boxes) > sum(box.width() for box in boxes)
    return turns.most_common(1)[0][0] if turns and tall else 0
