"""Finds Tesseract, and the languages that it has."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tarapp.domain.errors import TarappError

_HOW_TO_GET = {
    "win32": "run the installer from github.com/UB-Mannheim/tesseract",
    "darwin": "run “brew install tesseract”",
}
ADVICE = (
    "Scans cannot be read, because Tesseract is not installed. It is free: "
    f"{_HOW_TO_GET.get(sys.platform, 'install your system’s package, as with “sudo apt install tesseract-ocr”')}. "
    "Then choose Read scans, or run “tarapp ocr”. Everything else works without it."
)
# Its installers do not add these to the PATH of a program that is started from the desktop.
_USUAL_PLACES = [
    Path(os.environ.get("PROGRAMFILES", "/"), "Tesseract-OCR"),
    Path(os.environ.get("LOCALAPPDATA", "/"), "Programs", "Tesseract-OCR"),
    *([Path("/opt/homebrew/bin"), Path("/usr/local/bin")] if sys.platform == "darwin" else []),
]


class NoTesseract(TarappError):
    pass


def program() -> str:
    found = shutil.which("tesseract") or shutil.which("tesseract", path=os.pathsep.join(map(str, _USUAL_PLACES)))
    if found is None:
        raise NoTesseract(ADVICE)
    return found


def installed_languages() -> list[str]:
    """Asked afresh each time, so that one installed meanwhile is found. pytesseract would remember its first answer."""
    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    listing = subprocess.run([program(), "--list-langs"], capture_output=True, text=True, creationflags=hidden)
    languages = sorted(set(listing.stdout.splitlines()[1:]) - {"osd", "equ", ""})
    if listing.returncode or not languages:
        raise NoTesseract(
            "Scans cannot be read, because Tesseract does not start or has no language. Install it again."
        )
    return languages
