"""Presentation mode: the whole screen, and type large enough for a projector."""

from PySide6.QtWidgets import QWidget

from tarapp.gui.theme import theme

_LINES = 620  # the height, in ordinary pixels, that every step can be laid out in


def toggle_presentation(window: QWidget) -> None:
    if theme().scale > 1:
        end_presentation(window)
        return
    window.setProperty("state_before_presenting", window.windowState())
    theme().apply(scale=min(2.5, max(1.2, window.screen().size().height() / _LINES)))
    window.showFullScreen()


def end_presentation(window: QWidget) -> None:
    if theme().scale > 1:
        theme().apply(scale=1)
        window.setWindowState(window.property("state_before_presenting"))
