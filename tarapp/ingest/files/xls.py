"""What office-oxide leaves out of Excel's binary files, [MS-XLS] and [MS-XLSB]."""

import struct
from collections.abc import Iterator
from itertools import islice

from tarapp.ingest.files.findings import Aside, Findings
from tarapp.ingest.files.sheets import header_text

_HEADER, _FOOTER, _NOTE, _PASSWORD, _CONTINUE, _COLUMNS = 0x14, 0x15, 0x1C, 0x2F, 0x3C, 0x7D
_SHEET, _PICTURES, _TEXT_BOX, _ROW, _CHART_TEXT = 0x85, 0xEB, 0x1B6, 0x208, 0x100D
_BRT_ROW, _BRT_COLUMNS, _BRT_SHEET, _BRT_HEADERS, _BRT_COMMENT = 0, 60, 156, 479, 637


def _records(stream: bytes) -> Iterator[tuple[int, list[bytes]]]:
    """Each record's kind, with its content and that of the records that continue it."""
    at, current, pieces = 0, 0, [b""]
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        if kind != _CONTINUE:
            yield current, pieces
            current, pieces = kind, []
        pieces.append(stream[at + 4 : at + 4 + size])
        at += 4 + size
    yield current, pieces


def _string(data: bytes) -> str:
    return data[1:].decode("utf-16-le" if data[:1] == b"\1" else "latin-1", "replace")


def is_encrypted(stream: bytes) -> bool:
    return any(kind == _PASSWORD for kind, _ in islice(_records(stream), 8))


def read_asides(found: Findings, stream: bytes) -> bytes:
    """Returns the workbook's picture records."""
    unicode = stream[4:6] == b"\x00\x06"  # Excel 97 and later
    pictures: list[bytes] = []
    for kind, (data, *more) in _records(stream):
        if (kind == _ROW and data[12] & 0x20) or (kind == _COLUMNS and data[8] & 1):
            found.flag(Aside.HIDDEN_CELLS)
        elif kind == _SHEET and data[4] & 3:
            found.flag(Aside.HIDDEN_SHEETS)
        elif kind in (_HEADER, _FOOTER):
            found.add(Aside.HEADERS, header_text(_string(data[2:]) if unicode else data[1:].decode("latin-1")))
        elif kind == _NOTE:
            found.flag(Aside.COMMENTS)
            found.add(Aside.COMMENTS, "" if unicode else data[6:].decode("latin-1"))
        elif kind == _TEXT_BOX:
            (length,) = struct.unpack_from("<H", data, 10)
            found.add(Aside.OTHER, "".join(map(_string, more))[:length])
        elif kind == _CHART_TEXT and unicode:
            found.add(Aside.OTHER, _string(data[3:]))
        elif kind == _PICTURES:
            pictures += data, *more
    return b"".join(pictures)


def _varying(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80 or shift == 28:
            return value, at


def _wide_strings(data: bytes, at: int, count: int) -> Iterator[str]:
    for _ in range(count):
        length = 2 * max(0, struct.unpack_from("<i", data, at)[0])
        yield data[at + 4 : at + 4 + length].decode("utf-16-le", "replace")
        at += 4 + length


def read_binary_part(found: Findings, data: bytes) -> None:
    at = 0
    while at < len(data):
        kind, at = _varying(data, at)
        size, at = _varying(data, at)
        if (kind == _BRT_ROW and data[at + 11] & 0x10) or (kind == _BRT_COLUMNS and data[at + 16] & 1):
            found.flag(Aside.HIDDEN_CELLS)
        elif kind == _BRT_SHEET and data[at]:
            found.flag(Aside.HIDDEN_SHEETS)
        elif kind == _BRT_HEADERS:
            for text in _wide_strings(data, at + 2, 6):
                found.add(Aside.HEADERS, header_text(text))
        elif kind == _BRT_COMMENT:
            found.add(Aside.COMMENTS, next(_wide_strings(data, at + 1, 1)))
        at += size
