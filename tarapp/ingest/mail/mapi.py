"""Outlook's properties, which MSG, PST and winmail.dat all hold. The numbers are those of [MS-OXPROPS]."""

import re
import struct
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from tarapp.ingest.mail.headers import in_charset
from tarapp.loadfile.encoding import code_page

INTEGER, OBJECT, STRING, UNICODE, TIME, BINARY = 0x03, 0x0D, 0x1E, 0x1F, 0x40, 0x102
CLASS, SUBJECT, SENT, TRANSPORT_HEADERS, RECIPIENT_TYPE = 0x001A, 0x0037, 0x0039, 0x007D, 0x0C15
BODY, RTF, HTML, DISPLAY_NAME, CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3001, 0x3FFD
ATTACHED_DATA, ATTACH_NAME, ATTACH_METHOD = 0x3701, 0x3704, 0x3705
EMBEDDED_MESSAGE = 5
NAMED = 0x10000  # added to a named property's own number, which differs from the one that a file gives it
_LOCALE, _INTERNET_CODE_PAGE = 0x3FF1, 0x3FDE
_LANGUAGES = {
    874: (0x1E,),
    932: (0x11,),
    936: (0x04,),
    949: (0x12,),
    1250: (0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x1C, 0x24),
    1251: (0x02, 0x19, 0x22, 0x23, 0x2F, 0x3F),
    1253: (0x08,),
    1254: (0x1F,),
    1255: (0x0D,),
    1256: (0x01, 0x20, 0x29),
    1257: (0x25, 0x26, 0x27),
    1258: (0x2A,),
}
_TRADITIONAL_CHINESE = (0x0404, 0x0C04, 0x1404)
_HOUSEKEEPING = re.compile(r"IPM\.(Microsoft\.(ScheduleData|SniffData|WunderBar)|Configuration|Rule\.)|IPC\.", re.I)


class Properties(dict[int, tuple[int, bytes]]):
    """Each property's type and bytes."""

    def binary(self, tag: int) -> bytes:
        return self.get(tag, (0, b""))[1]

    def number(self, tag: int) -> int:
        return int.from_bytes(self.binary(tag)[:4], "little")

    def time(self, tag: int) -> datetime | None:
        ticks = int.from_bytes(self.binary(tag)[:8], "little")
        seconds = ticks // 10**7
        # Outlook writes the year 4501 for "none".
        return datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds) if 10**8 < seconds < 9 * 10**10 else None

    def text(self, tag: int, charset: str | None = None) -> str:
        kind, data = self.get(tag, (0, b""))
        if kind == UNICODE:
            return data.decode("utf-16-le", "replace").rstrip("\0")
        return in_charset(data.rstrip(b"\0"), charset) if kind in (STRING, BINARY) else ""

    @property
    def charset(self) -> str | None:
        """Of its 8-bit strings."""
        locale = self.number(_LOCALE)
        by_language = next((page for page, languages in _LANGUAGES.items() if locale & 0x3FF in languages), 1252)
        page = self.number(CODE_PAGE) or (locale and (950 if locale in _TRADITIONAL_CHINESE else by_language))
        return code_page(page)

    @property
    def html(self) -> str:
        binary = self.get(HTML, (0, b""))[0] == BINARY
        return self.text(HTML, code_page(self.number(_INTERNET_CODE_PAGE)) if binary else self.charset)

    def named(self, names: dict[int, int]) -> "Properties":
        return Properties({names.get(tag, tag): value for tag, value in self.items()})


def named_properties(entries: bytes) -> dict[int, int]:
    """For `Properties.named`, from a file's table of names."""
    listed = struct.iter_unpack("<IHH", entries[: len(entries) // 8 * 8])
    return {0x8000 + index: NAMED + number for number, kind, index in listed if not kind & 1}


class Attachment(NamedTuple):
    properties: Properties
    content: "bytes | Item | None"  # None if the file does not hold it


@dataclass
class Item:
    properties: Properties = field(default_factory=Properties)
    recipients: list[Properties] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)

    @property
    def is_housekeeping(self) -> bool:
        kind = self.properties.text(CLASS)
        written = self.attachments or any(self.properties.binary(tag).strip(b"\0") for tag in (BODY, HTML, RTF))
        return not written and _HOUSEKEEPING.match(kind) is not None
