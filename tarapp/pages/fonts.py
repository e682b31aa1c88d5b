"""The shipped fonts, so that pages look the same on every computer."""

import os
import sys
import threading
from functools import cache

from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication

from tarapp.domain.resources import RESOURCES

SANS, MONO = "Liberation Sans", "Liberation Mono"
_SCRIPTS = ("Arabic", "Thai", "Devanagari", "Bengali", "Tamil", "Armenian", "Georgian")
FALLBACKS = (
    SANS,
    *(f"Noto Sans {script}" for script in _SCRIPTS),
    "WenQuanYi Micro Hei",
    "Noto Sans Symbols",
    "Noto Sans Symbols2",
)
_starting = threading.Lock()


def load_fonts() -> None:
    """Call before any drawing. Where there is no window, it starts Qt without a screen."""
    with _starting:
        _load()


@cache
def _load() -> object:
    application = QGuiApplication.instance()
    if application is None:
        if sys.platform == "win32":  # its offscreen platform cannot shape text, and the real one needs no screen
            application = QGuiApplication(["tarapp"])
        else:
            os.environ.pop("QT_QPA_PLATFORMTHEME", None)
            application = QGuiApplication(["tarapp", "-platform", "offscreen"])
    QLoggingCategory.setFilterRules("qt.text.font.db=false")  # it warns of each fallback that lacks a script
    for path in sorted((RESOURCES / "fonts").glob("*.[ot]t[fc]")):
        QFontDatabase.addApplicationFont(str(path))
    return application  # the cache keeps it alive


def font(pixels: int, family: str = SANS, bold: bool = False) -> QFont:
    """Unhinted, so that text takes the same room at every resolution."""
    load_fonts()
    made = QFont()
    made.setFamilies([family, *FALLBACKS])
    made.setPixelSize(pixels)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made
