#!/usr/bin/env python3
"""Installs whatever tarapp needs on this computer, saying so first, and then runs it.

    python3 packaging/start.py              open the window
    python3 packaging/start.py demo         open the demo, or run any other tarapp command
    python3 packaging/start.py test [...]   run the tests
    python3 packaging/start.py check        run ruff, mypy and import-linter
    python3 packaging/start.py freeze       build the self-contained folder, dist/tarapp

It runs before anything is installed, so it uses the standard library alone, from Python 3.9 on.
"""

from __future__ import annotations

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
INSTALLER = ROOT / "build" / "uv"
UV = "uv==0.14.0"
WINDOWS = sys.platform == "win32"

# Each Debian package, and the library, program or file that shows that it is there.
QT = {
    "libegl1": "libEGL.so.1",
    "libgl1": "libGL.so.1",
    "libdbus-1-3": "libdbus-1.so.3",
    "libfontconfig1": "libfontconfig.so.1",
    "libglib2.0-0": "libgthread-2.0.so.0",
    "libwayland-cursor0": "libwayland-cursor.so.0",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-sync1": "libxcb-sync.so.1",
    "libxcb-xfixes0": "libxcb-xfixes.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
}
FOR_TASK = {
    "test": {
        "qpdf": "qpdf",
        "strace": "strace",
        "poppler-utils": "pdftotext",
        "libtiff-tools": "tiffinfo",
        "libreoffice-writer": "lowriter",
        "libreoffice-calc": "localc",
        "libreoffice-impress": "loimpress",
    },
    "freeze": {"binutils": "objdump"},
}
GROUPS = {"test": "dev", "check": "dev", "freeze": "freeze"}
CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
# A new installation is on no PATH yet.
TESSERACT_FOLDERS = (r"C:\Program Files\Tesseract-OCR", "/opt/homebrew/bin", "/usr/local/bin")
TESSERACT_INSTALLERS = {
    "win32": ["winget", "install", "--exact", "--id", "UB-Mannheim.TesseractOCR"],
    "darwin": ["brew", "install", "tesseract"],
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def program(name: str, environment: Path = ENVIRONMENT) -> str:
    return str(environment / ("Scripts" if WINDOWS else "bin") / (f"{name}.exe" if WINDOWS else name))


def present(sign: str) -> bool:
    if sign.startswith("/"):
        return any(Path("/").glob(sign[1:]))
    if ".so." not in sign:
        return bool(shutil.which(sign))
    try:
        ctypes.CDLL(sign)
    except OSError:
        return False
    return True


def missing_packages(task: str) -> list[str]:
    if sys.platform != "linux":
        return [] if shutil.which("tesseract") else ["Tesseract"]
    signs = {**QT, "tesseract-ocr": "tesseract", **FOR_TASK.get(task, {})}
    if task == "freeze":  # Debian ships the library that PyInstaller embeds apart from the interpreter
        signs["libpython3-dev"] = "/usr/lib/*/libpython3*.so.*" if sys.base_prefix == "/usr" else sys.executable
    missing = [package for package, sign in signs.items() if not present(sign)]
    return missing if find_spec("ensurepip") else [*missing, "python3-venv"]


def system_command(packages: list[str]) -> list[str] | None:
    """What installs these here, or None if this computer offers no way."""
    if sys.platform != "linux":
        command = TESSERACT_INSTALLERS.get(sys.platform)
        return command if command and shutil.which(command[0]) else None
    if not shutil.which("apt-get"):
        return None
    # One unreachable third-party source fails the update, though the packages may be had from the others.
    script = "apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "
    script += " ".join(packages)
    if os.geteuid() == 0:
        return ["sh", "-c", script]
    return ["sudo", "sh", "-c", script] if shutil.which("sudo") else ["su", "--login", "-c", script]


def step_by_hand(packages: list[str]) -> str:
    if WINDOWS:
        return "To read scans, install Tesseract from https://github.com/UB-Mannheim/tesseract/wiki and start again."
    if sys.platform == "darwin":
        return "To read scans, install Homebrew from https://brew.sh and start again: it is used to install Tesseract."
    if shutil.which("apt-get"):
        return f"Ask an administrator to run this, then start again:\n  apt-get install {' '.join(packages)}"
    return f"Install what Debian calls {', '.join(packages)} with this system's package manager, then start again."


def stamp(group: str) -> tuple[Path, str]:
    """Where a finished installation is noted, and what the note says if it is up to date."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("uv.lock", "pyproject.toml"))
    return ENVIRONMENT / f"installed-{group or 'app'}", sha256(wanted + bytes(ROOT)).hexdigest()


def installed(group: str) -> bool:
    note, wanted = stamp(group)
    return note.exists() and note.read_text() == wanted and Path(program("python")).exists()


def install_environment(group: str) -> None:
    steps = []
    if not Path(program("uv", INSTALLER)).exists():
        steps.append([sys.executable, "-m", "venv", "--clear", str(INSTALLER)])
        steps.append([program("python", INSTALLER), "-m", "pip", "install", "-q", "--disable-pip-version-check", UV])
    sync = [program("uv", INSTALLER), "sync", "--frozen", "--inexact", "--no-default-groups", "--system-certs"]
    sync += ["--compile-bytecode"]  # or the first start compiles every library, and the window stalls meanwhile
    sync += ["--group", group] if group else []
    # With a Python that the lock file does not cover, uv finds or fetches one that it does.
    sync += ["--python", sys.executable] if (3, 11) <= sys.version_info[:2] <= (3, 13) else []
    variables = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(ENVIRONMENT), "VIRTUAL_ENV": str(ENVIRONMENT)}
    for step in [*steps, sync, [program("python"), "-m", "compileall", "-q", "tarapp"]]:
        if subprocess.call(step, cwd=ROOT, env=variables, stdout=sys.stderr):
            sys.exit(f"This step failed: {shlex.join(step)}\nIt needs the internet and 2 GB of disk. Then start again.")
    note, wanted = stamp(group)
    note.write_text(wanted)


def prepare(task: str) -> None:
    group, packages = GROUPS.get(task, ""), missing_packages(task)
    command = system_command(packages) if packages else None
    if command or not installed(group):
        say("tarapp will now install, once:")
    if command:
        say(f"  - on this computer, which may ask for an administrator's password: {', '.join(packages)}")
    if not installed(group):
        say(f"  - in {ENVIRONMENT}: the Python packages listed in uv.lock, by way of {UV}")
    if command:
        subprocess.call(command, stdout=sys.stderr)
        packages = missing_packages(task)
    if packages:
        say(step_by_hand(packages))
        if any(package in QT or package == "python3-venv" for package in packages):
            sys.exit(1)
    if not installed(group):
        install_environment(group)


def run(arguments: list[str]) -> int:
    task, rest = arguments[0] if arguments else "", arguments[1:]
    prepare(task)
    python = program("python")
    if task == "check":
        return max([subprocess.call([program(name), *options], cwd=ROOT) for name, *options in CHECKS])
    if task == "test":
        return subprocess.call([python, "-m", "pytest", "-n", "logical", "--maxprocesses", "4", *rest], cwd=ROOT)
    if task == "freeze":
        return subprocess.call([python, "-m", "PyInstaller", "--noconfirm", *rest, "packaging/tarapp.spec"], cwd=ROOT)
    command = [program("tarapp"), *arguments]
    return subprocess.call(command) if WINDOWS else os.execv(command[0], command)


if __name__ == "__main__":
    os.environ["PATH"] = os.pathsep.join([os.environ["PATH"], *filter(os.path.isdir, TESSERACT_FOLDERS)])
    sys.exit(run(sys.argv[1:]))
