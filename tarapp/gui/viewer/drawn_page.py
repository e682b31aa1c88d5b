"""A page as it is drawn for the screen, off the window's thread."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from PySide6.QtGui import QImage

from tarapp.domain.pages import PageText
from tarapp.gui.viewer.marks import Marked
from tarapp.pages.base import POINTS_PER_INCH, Pages

_MOST_PIXELS = 24_000_000


@dataclass(frozen=True)
class DrawnPage:
    asked: tuple[int, int, int]  # the width, rotation and highlights that it was drawn for
    size: tuple[float, float]  # in points, once turned
    turn: int = 0
    image: QImage | None = None
    text: PageText = field(default_factory=PageText)
    marked: Marked = field(default_factory=list)
    error: str = ""


def draw_page(
    pages: Pages, page: int, asked: tuple[int, int, int], before: DrawnPage | None, marker: Callable[[str], Marked]
) -> DrawnPage:
    text = before.text if before else pages.text(page)
    if before and before.asked[:2] == asked[:2]:
        return replace(before, asked=asked, marked=marker(text.text))
    turn = (asked[1] + text.turn) % 360
    width, height = pages.size(page)[:: -1 if turn % 180 else 1]
    scale = min(asked[0] / width, (_MOST_PIXELS / (width * height)) ** 0.5)
    picture = pages.render(page, scale * POINTS_PER_INCH).rotate(-turn, expand=True).convert("RGB")
    pixels = picture.tobytes()
    image = QImage(pixels, *picture.size, picture.width * 3, QImage.Format.Format_RGB888)
    return DrawnPage(
        asked, (width, height), turn, image.convertToFormat(QImage.Format.Format_RGB32), text, marker(text.text)
    )
