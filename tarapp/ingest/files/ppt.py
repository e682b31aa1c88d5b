"""What office-oxide leaves out of a PowerPoint 97 file ([MS-PPT]): comments, notes, headers and embedded files."""

import struct
import zlib
from collections.abc import Iterator

from tarapp.domain.items import Problem
from tarapp.ingest.files.embedded import unwrap
from tarapp.ingest.files.findings import Aside, Findings, Unreadable

_NOTES, _MASTER, _SHOW, _WIDE_TEXT, _TEXT, _STRING, _HEADERS = 0x3F0, 0x3F8, 0x3F9, 0xFA0, 0xFA8, 0xFBA, 0xFD9
_HANDOUT, _OBJECT, _TAG_DATA, _COMMENT = 0xFC9, 0x1011, 0x138B, 0x2EE0
_LARGEST_OBJECT = 1 << 30


def _atoms(stream: bytes) -> Iterator[tuple[list[int], int, int, bytes]]:
    """Each innermost record's containers, kind, instance and content."""
    at = 0
    kinds: list[int] = []
    ends: list[int] = []
    while at + 8 <= len(stream):
        while ends and at >= ends[-1]:
            del ends[-1], kinds[-1]
        version, kind, size = struct.unpack_from("<HHI", stream, at)
        at += 8
        if (version & 0xF == 0xF or kind == _TAG_DATA) and len(kinds) < 64:
            # A page of notes that belongs to no slide is the master for the others.
            kinds.append(_MASTER if kind == _NOTES and struct.unpack_from("<i", stream, at + 8)[0] <= 0 else kind)
            ends.append(at + size)
        else:
            yield kinds, kind, version >> 4, stream[at : at + size]
            at += size


def read_asides(found: Findings, stream: bytes) -> None:
    author = ""
    for within, kind, instance, data in _atoms(stream):
        if kind in (_TEXT, _WIDE_TEXT, _STRING):
            text = data.decode("latin-1" if kind == _TEXT else "utf-16-le", "replace")
            text = text.replace("\r", "\n").replace("\v", "\n")
            if _COMMENT in within and instance == 0:
                author = text
            elif _COMMENT in within and instance == 1:
                found.add(Aside.COMMENTS, text, author)
            elif _HEADERS in within:
                found.add(Aside.HEADERS, text)
            elif kind != _STRING and text.strip() != "*" and not _is_prompt(within, text):
                for line in text.splitlines():
                    found.add(Aside.NOTES if _NOTES in within else Aside.OTHER, line)
        elif kind == _SHOW and data[10] & 4:
            found.flag(Aside.HIDDEN_SLIDES)
        elif kind == _OBJECT:
            found.parts += [
                part
                for part in unwrap(f"Embedded object {len(found.parts) + 1}", _inflated(data) if instance else data)
                if all(part.data != other.data for other in found.parts)
            ]


def _is_prompt(within: list[int], text: str) -> bool:
    return (_MASTER in within or _HANDOUT in within) and text.startswith("Click to ")


def _inflated(data: bytes) -> bytes:
    inflater = zlib.decompressobj()
    whole = inflater.decompress(data[4:], _LARGEST_OBJECT)
    if inflater.unconsumed_tail:
        raise Unreadable(Problem.TOO_LARGE, "An embedded file is larger than 1 GB, which is the limit.")
    return whole
