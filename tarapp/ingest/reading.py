"""Tells what a file is by its content, and reads it."""

import re

from tarapp.domain.items import Extraction, Kind, Problem
from tarapp.domain.signatures import COMPOUND, OUTLOOK_STORE, TNEF
from tarapp.ingest.mail.mime import mail_html, read_mail
from tarapp.ingest.mail.parsing import is_mail
from tarapp.ingest.web import is_html, nests_too_deep, read_html
from tarapp.loadfile.encoding import decode, encoding_of
from tarapp.loadfile.records import QUOTE, SEPARATOR

_MEDIA = re.compile(
    rb"ID3[\2\3\4]|OggS\0|fLaC\0|RIFF....(WAVE|AVI )|\0...ftyp|\x1aE\xdf\xa3|0&\xb2u|#!AMR\n|\xff[\xfb\xf3]", re.S
)
_UNREAD = {
    b"Rar!\x1a\x07": (Kind.ARCHIVE, "RAR archives are not read. Unpack it, and add the folder."),
    b"\xffWPC": (Kind.WORD, "WordPerfect files are not read. Save it as PDF or Word, and add that."),
    b"\x1a\0\0\x04\0\0": (Kind.OTHER, "Lotus Notes stores are not read. Export its mail as EML, and add that."),
    OUTLOOK_STORE: (Kind.ARCHIVE, "An Outlook store is read only on its own. Save it, and add it as a source."),
}
_READ = re.compile(r"(?i)\.(pdf|(doc|xls|ppt)[xm]?|xlsb|od[tsp]|zip|7z|msg|[po]st|eml)$")


def extract(name: str, data: bytes, passwords: tuple[str, ...] = ()) -> Extraction:
    if not data:
        return Extraction(Kind.OTHER, problem=Problem.NO_TEXT, detail="The file is empty.")
    if (mail := _as_mail(name, data)) is not None:
        return read_mail(mail)
    for start, (kind, detail) in _UNREAD.items():
        if data.startswith(start):
            return Extraction(kind, problem=Problem.UNSUPPORTED, detail=detail)
    from tarapp.ingest.files import examine

    if found := examine(data, passwords):
        return found.extraction()
    if _MEDIA.match(data):
        return Extraction(Kind.MEDIA, problem=Problem.NO_TEXT, detail="Audio and video are not transcribed.")
    if encoding := encoding_of(data):
        return _read_text(name, decode(data, encoding))
    if _READ.search(name):
        return Extraction(Kind.OTHER, problem=Problem.CORRUPT, detail="It is cut short, or is not what its name says.")
    return Extraction(Kind.OTHER, problem=Problem.UNSUPPORTED, detail="This type of file is not read.")


def html_body(data: bytes) -> str | None:
    """The markup of an email or a web page, as it came. It is not safe to show until it has been cleaned."""
    if (mail := _as_mail("", data)) is not None:
        return mail_html(mail)
    if nests_too_deep(text := decode(data)):
        return None
    return text if is_html("", text) or re.search(r"</(p|div|td|b|a|body)>", text[:100_000], re.I) else None


def _as_mail(name: str, data: bytes) -> bytes | None:
    if data.startswith(COMPOUND):
        from tarapp.ingest.mail.msg import msg_as_mail

        return msg_as_mail(data)
    if data.startswith(TNEF):
        from tarapp.ingest.mail.tnef import tnef_as_mail

        return tnef_as_mail(data)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved by Notepad or PowerShell
        data = decode(data).encode()
    if b"\n" not in data[:2000] and b"\r" in data[:2000]:
        data = data.replace(b"\r", b"\n")
    return data if is_mail(name, data) else None


def _is_load_file(name: str, text: str) -> bool:
    first = text[:1_000_000].partition("\n")[0]
    if name.lower().endswith((".jsonl", ".ndjson")):
        return '"id"' in first and '"text"' in first
    return first.startswith(QUOTE) and SEPARATOR in first


def _read_text(name: str, text: str) -> Extraction:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if _is_load_file(name, text):
        detail = (
            "It is a load file, but its rows were not read where it lies. Unpack it if need be, and add it by itself."
        )
        return Extraction(Kind.TEXT, text, problem=Problem.UNSUPPORTED, detail=detail)
    if is_html(name, text):
        return read_html(text)
    if text.startswith(("BEGIN:VCALENDAR", "BEGIN:VCARD")):
        return Extraction(Kind.CONTACT if text.startswith("BEGIN:VCARD") else Kind.CALENDAR, text.replace("\n ", ""))
    return Extraction(Kind.SPREADSHEET if name.lower().endswith((".csv", ".tsv")) else Kind.TEXT, text)
