"""The layers of highlights that every pane of the viewer paints."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextEdit

from tarapp.gui.theme import theme
from tarapp.gui.widgets import qt_offset
from tarapp.text.highlights import Highlighter, Span

HIT, FOUND, QUOTED, LOWERING = "hit", "found", "muted", "lowering"
_PALE = {HIT, FOUND, LOWERING, "raising"}  # the theme's colours that are made to stand behind text
_MOST = 1000  # of a layer, on one page


class Layer(NamedTuple):
    colour: str
    find: Highlighter


Marked: TypeAlias = list[tuple[str, Span]]  # each colour and span, those on top last


class Marks(QObject):
    changed = Signal()

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self.layers: dict[str, Layer] = {}

    def set(self, name: str, layer: Layer | None) -> None:
        if layer != self.layers.get(name):
            self.layers.pop(name, None)
            self.layers |= {name: layer} if layer else {}
            self.changed.emit()

    def marker(self) -> Callable[[str], Marked]:
        """The layers as they now are, for use off the window's thread."""
        layers = sorted(self.layers.values(), key=lambda layer: layer.colour == HIT)
        return lambda text: [(colour, span) for colour, find in layers for span in islice(find(text), _MOST)]


def behind_text(name: str) -> QColor:
    colour = theme().colour(name)
    colour.setAlpha(255 if name in _PALE else 90)
    return colour


def marking(page: QTextDocument, text: str, span: Span, colour: str, underlined: bool) -> QTextEdit.ExtraSelection:
    """A highlight of a span of `text`, which is what the page holds."""
    mark, look, cursor = QTextEdit.ExtraSelection(), QTextCharFormat(), QTextCursor(page)
    if colour == QUOTED:
        look.setForeground(theme().colour("secondary"))
    else:
        look.setBackground(behind_text(colour))
        look.setFontUnderline(underlined)
    start, end = (min(qt_offset(text, at), page.characterCount() - 1) for at in span)
    cursor.setPosition(start)
    cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    mark.cursor, mark.format = cursor, look
    return mark


def on_paper(name: str) -> QColor:
    """A page is white in either theme."""
    return QColor.fromHslF(theme().colour(name).hslHueF(), 0.95, 0.62 if name == FOUND else 0.78)
