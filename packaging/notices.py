"""Gathers the licence of everything in the self-contained folder."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

HERE = Path(__file__).parent
_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_PREFACE = """tarapp is under the MIT licence. This folder also holds the works below, each under its own licence.

Qt, PySide6 and some other libraries are used under the GNU LGPL. They are unmodified, and their shared libraries in
_internal may be replaced. tarapp's source and build recipe let you rebuild the folder with other versions of any part.
The source of Qt and PySide6 is at https://download.qt.io, that of each Python package at https://pypi.org, and that
of each Debian package at https://snapshot.debian.org, under the versions named here.
Tesseract is a separate program, under the Apache licence 2.0: https://github.com/tesseract-ocr/tesseract
"""


def write_notices(path: Path, bundled: Iterable[Path]) -> None:
    python = (Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    sections = [(f"Python {sys.version.split()[0]}", _read(python)), *_python_packages(), *_debian_packages(bundled)]
    texts = (*sorted(HERE.glob("licences/*.txt")), *sorted(HERE.parent.glob("resources/fonts/*.txt")))
    sections += [(f"{text.parent.name}/{text.name}", _read([text])) for text in texts]
    path.write_text(_PREFACE + "".join(f"\n{'=' * 100}\n{name}\n\n{text}\n" for name, text in sections), "utf-8")


def _read(paths: Iterable[Path]) -> str:
    return "\n\n".join(path.read_text("utf-8", errors="replace") for path in paths if path.is_file())


def _needed(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    package = distribution(name)
    if found.setdefault(package.name.lower(), package) is package:
        for need in map(Requirement, package.requires or ()):
            if not need.marker or need.marker.evaluate({"extra": ""}):
                _needed(need.name, found)
    return found


def _python_packages() -> Iterator[tuple[str, str]]:
    packages = _needed("tarapp", {"pyinstaller": distribution("pyinstaller")})  # for its bootloader
    for _, package in sorted(packages.items()):
        about = package.metadata
        classed = "; ".join(line for line in about.get_all("Classifier", []) if line.startswith("License"))
        files = (file for file in package.files or () if _LICENCE.search(str(file)) and ".py" not in file.suffix)
        licence = about.get("License-Expression") or about.get("License") or classed
        yield f"{package.name} {package.version}", f"{licence}\n\n{_read(Path(str(file.locate())) for file in files)}"


def _debian_packages(bundled: Iterable[Path]) -> Iterator[tuple[str, str]]:
    if not shutil.which("dpkg-query"):
        return
    # A package may list a file under /lib or under /usr/lib.
    system = {str(path.resolve()).removeprefix("/usr") for path in bundled if path.resolve().is_relative_to("/usr")}
    asked = [prefix + path for path in system for prefix in ("", "/usr")]
    owners = subprocess.run(["dpkg-query", "--search", *asked], capture_output=True, text=True).stdout
    for name in sorted({line.partition(":")[0] for line in owners.splitlines() if " " not in line.partition(":")[0]}):
        version = subprocess.check_output(["dpkg-query", "--show", "--showformat=${Version}", name], text=True)
        yield f"{name} {version} (Debian)", _read([Path("/usr/share/doc", name, "copyright")])
    for path in sorted(Path("/usr/share/common-licenses").glob("*-[0-9]*")):  # the copyright files point to these
        yield str(path), _read([path])
