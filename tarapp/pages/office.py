"""Converts Office files to PDF with LibreOffice, where it is installed."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from tarapp.pages.base import UnreadablePages

SECONDS = 180
_USUAL_PLACES = (
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
_SCRIPTING = "/org.openoffice.Office.Common/Security/Scripting"
_PROVIDERS = "/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData"
_NETWORK_PROVIDERS = ("3", "4", "4a", "6", "12", "12a", "12b", "43", "999")  # HTTP, WebDAV, FTP, CMIS and GIO
_SETTINGS = (
    (_SCRIPTING, "DisableMacrosExecution", "true"),
    (_SCRIPTING, "MacroSecurityLevel", "3"),
    (_SCRIPTING, "DisableActiveContent", "true"),
    (_SCRIPTING, "BlockUntrustedRefererLinks", "true"),
    ("/org.openoffice.Office.Writer/Content/Update", "Link", "2"),  # never
    ("/org.openoffice.Office.Calc/Content/Update", "Link", "1"),  # never
    ("/org.openoffice.Office.Common/Filter/PDF/Export", "ExportFormFields", "false"),
)


def find_office() -> str | None:
    return next(filter(None, map(shutil.which, ("soffice", "libreoffice", *_USUAL_PLACES))), None)


def profile_settings() -> str:
    """Macros and links are off."""
    items = [
        f'<item oor:path="{path}"><prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    ]
    # A linked style sheet is fetched whatever those settings say, so the means of fetching are taken away too.
    items += [
        f'<item oor:path="{_PROVIDERS}"><node oor:name="Provider{name}" oor:op="remove"/></item>'
        for name in _NETWORK_PROVIDERS
    ]
    return (
        f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{"".join(items)}</oor:items>'
    )


def to_pdf(data: bytes, file_name: str, scratch: Path) -> bytes:
    [converted] = to_pdfs([(data, file_name)], scratch)
    if converted is None:
        raise UnreadablePages(f"LibreOffice could not convert the file, or not within {SECONDS} seconds.")
    return converted


def to_pdfs(files: Sequence[tuple[bytes, str]], scratch: Path) -> list[bytes | None]:
    """Starting LibreOffice takes many times as long as converting a letter, so give it many at once.

    The profile and every temporary file are made in `scratch`, and thrown away.
    """
    office = find_office()
    if office is None:
        raise UnreadablePages("LibreOffice is not installed.")
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        (folder / "profile" / "user").mkdir(parents=True)
        (folder / "profile" / "user" / "registrymodifications.xcu").write_text(profile_settings(), "utf-8")
        # Headers and footers can print the file's name, which may be a secret.
        sources = [folder / f"document{at or ''}{suffix_of(file_name)}" for at, (_, file_name) in enumerate(files)]
        for source, (data, _) in zip(sources, files, strict=True):
            source.write_bytes(data)
        command = [office, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--norestore"]
        command += ["--convert-to", "pdf", "--outdir", str(folder / "out"), *map(str, sources)]
        _run(command, dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder)))
        return [_if_whole(folder / "out" / f"{source.stem}.pdf") for source in sources]


def _if_whole(path: Path) -> bytes | None:
    data = path.read_bytes() if path.is_file() else b""
    return data if b"%%EOF" in data[-16:] else None


def suffix_of(file_name: str) -> str:
    """The extension, if it is safe to use in a path."""
    found = re.search(r"\.[A-Za-z0-9]{1,5}\Z", file_name)
    return found[0].lower() if found else ""


def _run(command: list[str], environment: dict[str, str]) -> None:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=os.environ | environment) as process:
        try:
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS)
        finally:
            if process.poll() is None:  # the program that was started is only a launcher
                with suppress(psutil.Error):
                    for child in psutil.Process(process.pid).children(recursive=True):
                        child.kill()
                process.kill()
