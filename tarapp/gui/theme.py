"""The one palette, type scale and icon set, in light and dark."""

import json
from functools import cache
from string import Template

import qtawesome
from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from tarapp.domain.resources import RESOURCES
from tarapp.pages.fonts import load_fonts

_COLOURS = json.loads((RESOURCES / "themes/colours.json").read_text("utf-8"))
_SIZES = {"small": 12, "body": 13, "reading": 14, "heading": 15, "title": 20, "figure": 26}
_Role = QPalette.ColorRole
_PALETTE = {
    "window": [_Role.Window],
    "surface": [_Role.Base, _Role.Button, _Role.ToolTipBase],
    "raised": [_Role.AlternateBase],
    "text": [_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText],
    "secondary": [_Role.PlaceholderText],
    "accent": [_Role.Highlight, _Role.Link, _Role.Accent],
    "on_accent": [_Role.HighlightedText],
}


def preferences() -> QSettings:
    """The user's own, for all matters. Nothing from a document goes here."""
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "tarapp", "tarapp")


@cache
def _icon(name: str, colour: str, disabled: str) -> QIcon:
    """Drawn once, since qtawesome's own icons run Python at every paint."""
    drawing, icon = qtawesome.icon(f"ph.{name}", color=colour, color_disabled=disabled), QIcon()
    usual = drawing.pixmap(48, 48)
    icon.addPixmap(usual)
    icon.addPixmap(usual, QIcon.Mode.Selected)
    icon.addPixmap(drawing.pixmap(48, 48, QIcon.Mode.Disabled), QIcon.Mode.Disabled)
    return icon


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name = ""
        self.scale = 1.0
        self._sheet = ""

    def dress(self, widget: QWidget) -> None:
        """Style a top-level piece of the app, and all that is in it, when it is shown and when the theme changes.

        A style sheet for the whole app would restyle every widget each time that it gains a parent, and every hidden
        one when the theme changes. Each of those takes most of a second.
        """
        if widget.styleSheet() != self._sheet:
            for button in widget.findChildren(QAbstractButton):
                if icon := button.property("themed_icon"):
                    button.setIcon(self.icon(*icon))
            widget.setStyleSheet("")  # Qt replaces a sheet far more slowly than it removes one and adds another
            widget.setStyleSheet(self._sheet)

    def colour(self, name: str) -> QColor:
        return QColor(_COLOURS[self.name][name])

    def size(self, name: str) -> int:
        return round(_SIZES[name] * self.scale)

    def font(self, size: str) -> QFont:
        """For what the style sheet does not reach."""
        font = QFont("Inter")
        font.setPixelSize(self.size(size))
        return font

    def digits(self, count: float) -> int:
        """The width of so many digits of body text."""
        return round(count * 0.62 * self.size("body"))

    def icon(self, name: str, colour: str = "secondary") -> QIcon:
        """A Phosphor icon, by its name at phosphoricons.com."""
        return _icon(name, _COLOURS[self.name][colour], _COLOURS[self.name]["muted"])

    def set_icon(self, button: QAbstractButton, name: str, colour: str = "secondary") -> None:
        """An icon that follows the theme."""
        button.setProperty("themed_icon", [name, colour])
        button.setIcon(self.icon(name, colour))

    def apply(self, name: str = "", scale: float | None = None) -> None:
        """Use "light" or "dark", or with no name the one that the user, or else the system, prefers."""
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system = "dark" if app.styleHints().colorScheme() is Qt.ColorScheme.Dark else "light"
        name = name or self.name or str(preferences().value("theme", system))
        if (name, scale or self.scale) == (self.name, self.scale):
            return
        if not self.name:
            load_fonts()
            app.setStyle("Fusion")
            app.setFont(self.font("body"))
        self.name, self.scale = name if name in _COLOURS else system, scale or self.scale
        palette = QPalette(self.colour("surface"), self.colour("window"))
        for colour, roles in _PALETTE.items():
            for role in roles:
                palette.setColor(role, self.colour(colour))
        for role in _PALETTE["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, role, self.colour("muted"))
        app.setPalette(palette)
        sheet = Template((RESOURCES / "themes/style.qss").read_text("utf-8"))
        sizes = {size: f"{self.size(size)}px" for size in _SIZES}
        self._sheet = sheet.substitute(_COLOURS[self.name], **sizes, themes=(RESOURCES / "themes").as_posix())
        self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()
