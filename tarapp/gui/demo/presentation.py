"""Presentation mode: the whole screen, and type large enough for a projector."""

from PySide6.QtWidgets import QWidget

from tarapp.gui.theme import theme

_BEFORE = "state before presenting"
_LINES = 620  # the height, in ordinary pixels, that every step can be laid out in


def toggle_presentation(window: QWidget) -> None:
    if window.property(_BEFORE) is None:
        window.setProperty(_BEFORE, window.windowState())
        theme().apply(scale=min(2.5, max(1.2, window.screen().size().height() / _LINES)))
        window.showFullScreen()
    else:
        end_presentation(window)


def end_presentation(window: QWidget) -> None:
    if (before := window.property(_BEFORE)) is not None:
        window.setProperty(_BEFORE, None)
        theme().apply(scale=1)
        window.setWindowState(before)
