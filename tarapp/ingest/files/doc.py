"""What office-oxide leaves out of a Word 97 file: deleted and hidden runs. Section numbers are those of [MS-DOC]."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from tarapp.ingest.files.findings import Aside, Findings

_WORD_97 = 0xC1
_MARKS = {0x0800: Aside.DELETIONS, 0x083C: Aside.HIDDEN_TEXT}  # sprmCFRMarkDel, sprmCFVanish
_OPERAND_SIZES = 1, 1, 2, 4, 2, 2, 0, 3
_FIELD_CODE = re.compile("\x13[^\x13\x14\x15]*")
_CONTROLS = dict.fromkeys(range(32), "") | dict.fromkeys([7, 9], "\t") | dict.fromkeys([11, 12, 13], "\n")


def _readable(text: str) -> str:
    return _FIELD_CODE.sub("", text).translate(_CONTROLS)


def read_asides(found: Findings, file: Any, stream: bytes) -> None:
    if struct.unpack_from("<H", stream, 2)[0] < _WORD_97:
        return
    table = file.openstream("1Table" if stream[11] & 2 else "0Table").read()

    def part(offset: int) -> bytes:
        start, size = struct.unpack_from("<II", stream, offset)
        return bytes(table[start : start + size])

    marked = sorted(_marked_runs(stream, part(0xFA)))
    ends = [end for _, end, _ in marked]
    text = []
    passages: list[tuple[int, int, Aside]] = []
    for position, start, end, width in _pieces(part(0x1A2)):
        piece = stream[start:end]
        text.append(piece if width == 2 else piece.decode("cp1252", "replace").encode("utf-16-le"))
        for at in range(bisect_right(ends, start), len(marked)):
            first, last, aside = marked[at]
            if first >= end:
                break
            span = [position + (offset - start) // width for offset in (max(first, start), min(last, end))]
            if passages and passages[-1][1:] == (span[0], aside):
                span[0] = passages.pop()[0]
            passages.append((span[0], span[1], aside))
    whole = b"".join(text)

    def between(first: int, last: int) -> str:
        return _readable(whole[first * 2 : last * 2].decode("utf-16-le", "replace"))

    for first, last, aside in passages:
        found.add(aside, between(first, last))
    main, footnotes, headers, _, comments = struct.unpack_from("<5I", stream, 0x4C)  # 2.5.4: each story's length
    for line in between(main + footnotes, main + footnotes + headers).splitlines():
        found.add(Aside.HEADERS, line)
    if comments:
        found.flag(Aside.COMMENTS)


def _pieces(clx: bytes) -> Iterator[tuple[int, int, int, int]]:
    """2.9.38: each piece's first character, where its bytes start and end, and the bytes to a character."""
    at = 0
    while clx[at] == 1:
        at += 3 + struct.unpack_from("<H", clx, at + 1)[0]
    count = (struct.unpack_from("<I", clx, at + 1)[0] - 4) // 12
    for index, (first, last) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", clx, at + 5))):
        (place,) = struct.unpack_from("<I", clx, at + 5 + 4 * (count + 1) + 8 * index + 2)
        start, width = ((place & 0x3FFFFFFF) // 2, 1) if place & 0x40000000 else (place, 2)
        yield first, start, start + (last - first) * width, width


def _marked_runs(stream: bytes, index: bytes) -> Iterator[tuple[int, int, Aside]]:
    """2.9.33: pages of character formatting."""
    count = max(0, (len(index) - 4) // 8)
    for number in struct.unpack_from(f"<{count}I", index, len(index) - 4 * count):
        offset = (number & 0x3FFFFF) * 512
        page = stream[offset : offset + 512]
        runs = page[511]
        for run, (start, end) in enumerate(pairwise(struct.unpack_from(f"<{runs + 1}I", page))):
            at = page[4 * (runs + 1) + run] * 2
            if at and (aside := _mark(page[at + 1 : at + 1 + page[at]])):
                yield start, end, aside


def _mark(properties: bytes) -> Aside | None:
    at = 0
    while at + 2 < len(properties):
        (code,) = struct.unpack_from("<H", properties, at)
        if code in _MARKS and properties[at + 2] & 1:
            return _MARKS[code]
        at += 2 + (_OPERAND_SIZES[code >> 13] or 1 + properties[at + 2])
    return None
