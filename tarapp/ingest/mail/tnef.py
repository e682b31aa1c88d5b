"""winmail.dat, after [MS-OXTNEF].

tnefparse is not used: it strips the zero bytes that end a binary property, which damages embedded files, and it
drops every property after one that it cannot decode, without raising.
"""

import struct
from contextlib import suppress
from datetime import UTC, datetime

from tarapp.domain.signatures import TNEF
from tarapp.ingest import limits
from tarapp.ingest.mail import mapi
from tarapp.ingest.mail.composing import as_mail
from tarapp.ingest.mail.mapi import Attachment, Item, Properties

_STRINGS = {0x8004: mapi.SUBJECT, 0x8008: mapi.CLASS, 0x800C: mapi.BODY, 0x8010: mapi.ATTACH_NAME}
_SENT, _DATA, _NEXT_ATTACHMENT, _RECIPIENTS, _CODE_PAGE = 0x8005, 0x800F, 0x9002, 0x9004, 0x9007
_PROPERTIES = (0x9003, 0x9005)
_SIZES = {0x01: 4, 0x02: 4, 0x03: 4, 0x04: 4, 0x0A: 4, 0x0B: 4, 0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: 16}
_MULTIPLE = 0x1000


def tnef_as_mail(data: bytes) -> bytes:
    return as_mail(_item(data, 0))


class _Reader:
    def __init__(self, data: bytes):
        self._data, self._at = data, 0

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def take(self, size: int, padded: bool = False) -> bytes:
        if size > self.left:
            raise EOFError
        start, self._at = self._at, self._at + size + (-size % 4 if padded else 0)
        return self._data[start : start + size]

    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little")

    def properties(self, found: Properties) -> Properties:
        for _ in range(self.number()):
            kind, tag = self.number(2), self.number(2)
            if tag >= 0x8000:
                self.take(16)
                by_name, number = self.number(), self.number()
                tag = mapi.NAMED + (0 if by_name else number)
                self.take(number if by_name else 0, padded=True)
            size = _SIZES.get(kind & ~_MULTIPLE)
            count = self.number() if kind & _MULTIPLE or size is None else 1
            found[tag] = kind, b"".join(self.take(size or self.number(), padded=True) for _ in range(count))
        return found


def _item(data: bytes, depth: int) -> Item:
    item, reader, broken = Item(), _Reader(data[6:]), False
    attached: list[Properties] = []
    try:
        while reader.left > 8:  # mail programs leave a line end after the last attribute
            level, attribute, _ = reader.number(1), reader.number(2), reader.number(2)
            value = reader.take(reader.number())
            reader.take(min(2, reader.left))
            if level == 2 and (attribute == _NEXT_ATTACHMENT or not attached):
                attached.append(Properties())
            _read_attribute(item, attached[-1] if level == 2 else item.properties, attribute, value)
    except EOFError:
        broken = True
    item.attachments = [_attachment(properties, depth) for properties in attached]
    if broken and all(content is not None for _, content in item.attachments):
        item.attachments.append(Attachment(Properties(), None))
    return item


def _read_attribute(item: Item, own: Properties, attribute: int, value: bytes) -> None:
    reader = _Reader(value)
    if attribute in _STRINGS:
        own[_STRINGS[attribute]] = mapi.STRING, value
    elif attribute == _DATA:
        own[mapi.ATTACHED_DATA] = mapi.BINARY, value
    elif attribute == _CODE_PAGE:
        own[mapi.CODE_PAGE] = mapi.INTEGER, value
    elif attribute == _SENT:
        with suppress(ValueError, struct.error):
            since = datetime(*struct.unpack_from("<6H", value), tzinfo=UTC) - datetime(1601, 1, 1, tzinfo=UTC)  # type: ignore[misc]
            own.setdefault(mapi.SENT, (mapi.TIME, struct.pack("<Q", int(since.total_seconds()) * 10**7)))
    elif attribute in _PROPERTIES:
        reader.properties(own)
    elif attribute == _RECIPIENTS:
        item.recipients += [reader.properties(Properties()) for _ in range(reader.number())]


def _attachment(properties: Properties, depth: int) -> Attachment:
    kind, data = properties.get(mapi.ATTACHED_DATA, (0, None))
    if kind != mapi.OBJECT or data is None:
        return Attachment(properties, data)
    inner = data[16:]  # after the id of its interface
    return Attachment(properties, _item(inner, depth + 1) if inner.startswith(TNEF) and depth < limits.DEPTH else inner)
