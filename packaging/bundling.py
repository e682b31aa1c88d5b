"""What goes into the self-contained folder besides Python's modules, and what stays out."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import binary_dependency_analysis, get_imports

Entry = tuple[str, str, str]  # PyInstaller's: the name in the folder, the source, and the kind

_UNUSED_QT = ("Network", "Qml", "Quick", "QuickWidgets", "Sql", "DBus", "Designer", "Help", "Xml", "Concurrent")
UNUSED_MODULES = [
    *(f"PySide6.Qt{part}" for part in _UNUSED_QT),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter", "tkinter", "matplotlib", "pandas", "IPython"),
    *("pytest", "hypothesis", "mypy", "pip", "setuptools"),
    *("readline", "_gdbm", "_dbm"),  # these link to libraries under the GPL
]
_QT_PLUGIN_OR_TRANSLATION = re.compile(r"PySide6/(Qt/)?(plugins|translations)/")
_USED_PLUGIN = re.compile(
    r"/platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\.|/imageformats/(lib)?q(svg|jpeg|tiff|ico)\.|/iconengines/"
    r"|/wayland-(shell-integration/libxdg|decoration-client/)|(compose|ibus)platforminput|qxdgdesktopportal"
)
_ON_DEMAND = re.compile(r"(PySide6/(Qt/lib/)?)?(lib(?!python)[^/]*\.so[.\d]*|Qt6\w*\.dll)")


def without_unused_qt(entries: list[Entry]) -> list[Entry]:
    """Drop the plugins that the app never loads, and then the libraries that only they needed."""
    named = {Path(entry[0]).as_posix(): entry for entry in entries}
    kept = {
        name: entry
        for name, entry in named.items()
        if not _QT_PLUGIN_OR_TRANSLATION.match(name) or _USED_PLUGIN.search(name)
    }
    binaries = {name: source for name, (_, source, kind) in kept.items() if kind in ("BINARY", "EXTENSION")}
    unused = {Path(name).name: source for name, source in binaries.items() if _ON_DEMAND.fullmatch(name)}
    used = [source for name, source in binaries.items() if not _ON_DEMAND.fullmatch(name)]
    while used:
        needs = (Path(needed).name for needed, _ in get_imports(used.pop()))
        used += [unused.pop(name) for name in needs if name in unused]
    kept = {name: entry for name, entry in kept.items() if Path(name).name not in unused}
    return [entry for entry in kept.values() if entry[2] != "SYMLINK" or "PySide6" not in entry[1] or entry[1] in kept]


def tesseract_files(work: Path) -> list[Entry]:
    """This computer's Tesseract, with its libraries and every language that it has."""
    if not (found := shutil.which("tesseract")):
        sys.exit("Tesseract must be installed, so that it can be put in the folder.")
    program = Path(found).resolve()
    listing = subprocess.run([program, "--list-langs"], capture_output=True, text=True, check=True).stdout
    data = Path(listing.split('"')[1])
    entries = [
        (f"tesseract/tessdata/{path.relative_to(data)}", str(path), "DATA")
        for path in data.rglob("*")
        if path.is_file() and path.suffix != ".jar"
    ]
    if sys.platform == "win32":
        programs = (program, *program.parent.glob("*.dll"))
        return entries + [(f"tesseract/{path.name}", str(path), "BINARY") for path in programs]
    if sys.platform == "darwin":  # PyInstaller points it at the libraries that it puts at the top of the folder
        return entries + binary_dependency_analysis([("tesseract/tesseract", str(program), "BINARY")])
    launcher = work / "tesseract"
    launcher.write_text('#!/bin/sh\nLD_LIBRARY_PATH="${0%/*}/lib" exec "${0%/*}/lib/tesseract" "$@"\n')
    launcher.chmod(0o755)
    libraries = binary_dependency_analysis([("tesseract", str(program), "BINARY")])
    entries += [(f"tesseract/lib/{name}", source, kind) for name, source, kind in libraries]
    return [*entries, ("tesseract/tesseract", str(launcher), "DATA")]
