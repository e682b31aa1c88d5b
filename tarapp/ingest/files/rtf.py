"""RTF.

striprtf silently drops comments, footnotes, headers, text boxes and embedded files, and runs tracked deletions into the
body. They share the body's fonts and code pages, so they cannot be picked out without reading the whole file.
"""

import re
import struct
from copy import copy
from dataclasses import dataclass, field

from tarapp.domain.items import Extraction, Kind, Part, Problem
from tarapp.ingest.files.findings import CUT_SHORT, Aside, Findings
from tarapp.ingest.files.prose import Prose
from tarapp.loadfile.encoding import code_page

_TOKEN = re.compile(rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}]+)", re.DOTALL)
_CHARACTERS = {"line": "\n", "tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’"}
_CHARACTERS |= {"ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " ", "qmspace": " ", "nestcell": "\t"}
_CHARACTERS |= {"nestrow": "\n", "~": "\xa0", "_": "-", "\\": "\\", "{": "{", "}": "}"}
_ASIDES = {"annotation": Aside.COMMENTS, "footnote": Aside.FOOTNOTES, "shptxt": Aside.OTHER, "dptxbxtext": Aside.OTHER}
_ASIDES |= {part + pages: Aside.HEADERS for part in ("header", "footer") for pages in ("", "l", "r", "f")}
_PROPERTIES = {"title": "Title", "subject": "Subject", "author": "Author", "keywords": "Keywords"}
_PROPERTIES |= {"doccomm": "Description", "operator": "Last saved by"}
_DATES = {"creatim": "Created", "revtim": "Modified"}
_SKIPPED = {"fonttbl", "colortbl", "stylesheet", "info", "fldinst", "nonshppict", "shprslt", "sp", "pntxta", "pntxtb"}
_SKIPPED |= {"nonesttables", "xe", "tc"}
_ENTERED = {"shpinst", "shppict", "shpgrp", "do", "ud", "moMath", "nesttableprops"}  # marked optional, but hold text
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_DEEPEST = 2000


@dataclass
class _Group:
    prose: Prose | None  # where its text goes
    purpose: str = ""
    binary: bytearray | None = None
    looks: frozenset[str] = frozenset()
    font: int | None = None
    substitutes: int = 1  # characters that follow each \u, for readers without Unicode
    in_cell: bool = False
    numbers: dict[str, int] = field(default_factory=dict)


def read_rtf(data: bytes) -> Extraction:
    found = Findings()
    read_into(found, data)
    return found.extraction()


def read_into(found: Findings, data: bytes) -> None:
    found.kind = Kind.WORD
    reader = _Reader(found)
    if not reader.read(data):
        found.fail(Problem.INCOMPLETE, CUT_SHORT)
    found.body, found.layout = reader.body.text(), reader.body.html
    for aside, prose, author in reader.asides:
        found.add(aside, prose.text(), author)
    if reader.pictures:
        from tarapp.ingest.files.pictures import add_pictures

        add_pictures(found, reader.pictures)


class _Reader:
    def __init__(self, found: Findings) -> None:
        self._found = found
        self.body = Prose()
        self.asides: list[tuple[Aside, Prose, str]] = []
        self.pictures: list[Part] = []
        self._group = _Group(self.body)
        self._outer: list[_Group] = []
        self._fonts: dict[int | None, str] = {}
        self._default_font: int | None = None
        self._encoding = "cp1252"
        self._bytes = bytearray()  # a character may take several
        self._units = bytearray()  # and so may one written as \u
        self._to_skip = 0
        self._optional = False
        self._author = ""
        self._marked: tuple[Aside, Prose] | None = None  # the deletion or hidden passage being read

    def read(self, data: bytes) -> bool:
        """False if it ends before its last group does."""
        at = data.index(b"{")
        while token := _TOKEN.search(data, at):
            at = token.end()
            word, number, byte, symbol, brace, text = token.groups()
            if byte or text:
                self._on_text(bytes.fromhex(byte.decode()) if byte else text.translate(None, b"\r\n\0"))
            elif word == b"bin":
                size = max(0, int(number or 0))
                self._on_text(data[at : at + size].hex().encode() if self._group.binary is not None else b"")
                at += size
            elif word == b"u" and number:
                self._flush_bytes()
                self._units += struct.pack("<H", int(number) & 0xFFFF)
                self._to_skip = self._group.substitutes
            else:
                self._flush()
                if brace == b"{":
                    if len(self._outer) > _DEEPEST:
                        return False
                    self._outer.append(self._group)
                    self._group = copy(self._group)
                    self._group.purpose = ""
                elif brace:
                    self._close(self._group)
                    self._group = self._outer.pop()
                    if not self._outer:
                        # A stray brace must not hide the rest of the file.
                        if not re.match(rb"[\s\0]*[{\\]", data[at : at + 64]):
                            return True
                        self._outer.append(self._group)
                else:
                    self._on_word((word or symbol).decode("latin-1"), None if number is None else int(number))
        self._flush()
        return data.rstrip(b"\0\r\n \x1a").endswith(b"}") and len(self._outer) <= 1

    def _on_text(self, text: bytes) -> None:
        skipped = min(self._to_skip, len(text))
        self._to_skip -= skipped
        if self._group.binary is not None:
            self._group.binary += text
        elif text[skipped:]:
            self._flush_units()
            self._bytes += text[skipped:]

    def _flush_bytes(self) -> None:
        if self._bytes:
            font = self._default_font if self._group.font is None else self._group.font
            self._write(self._bytes.decode(self._fonts.get(font, self._encoding), "replace"))
            self._bytes.clear()

    def _flush_units(self) -> None:
        if self._units:
            self._write(self._units.decode("utf-16-le", "replace"))
            self._units.clear()

    def _flush(self) -> None:
        self._flush_bytes()
        self._flush_units()
        self._to_skip = 0

    def _write(self, text: str) -> None:
        prose, looks = self._group.prose, self._group.looks
        if prose is None:
            return
        aside = Aside.DELETIONS if "deleted" in looks else Aside.HIDDEN_TEXT if "v" in looks else None
        if aside is None:
            self._marked = None
            prose.write(text.replace("\uf0b7", "•"), sorted(looks))
            return
        if self._marked is None or self._marked[0] is not aside:
            self._marked = aside, Prose()
            self.asides.append((*self._marked, ""))
        self._marked[1].write(text)

    def _on_word(self, word: str, number: int | None) -> None:
        group = self._group
        optional, self._optional = self._optional, word == "*"
        if word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word in ("par", "sect", "page", "\n", "\r", "cell", "row"):
            self._on_break(word)
        elif word in ("b", "i", "ul", "v", "deleted", "ulnone"):
            off = number == 0 or word == "ulnone"
            look = "u" if word.startswith("ul") else word
            group.looks = group.looks - {look} if off else group.looks | {look}
        elif word == "plain":
            group.looks, group.font = frozenset(), None
        elif word in ("pard", "intbl"):
            group.in_cell = word == "intbl"
        elif word == "f":
            group.font = number
        elif word == "deff":
            self._default_font = number
        elif word == "fcharset" and number in _CODE_PAGES:
            self._fonts[group.font] = code_page(_CODE_PAGES[number]) or "cp1252"
        elif word in ("ansicpg", "mac", "pc", "pca"):
            self._encoding = code_page({"mac": 10000, "pc": 437, "pca": 850}.get(word, number or 1252)) or "cp1252"
        elif word == "uc":
            group.substitutes = max(0, number or 0)
        elif group.purpose in _DATES:
            group.numbers[word] = number or 0
        else:
            self._on_destination(word, optional)

    def _on_break(self, word: str) -> None:
        prose = self._group.prose
        if prose is None:
            return
        self._marked = None
        if word == "cell":
            prose.end_cell()
        elif word == "row":
            prose.end_row()
        else:
            prose.end_paragraph(in_cell=self._group.in_cell)

    def _on_destination(self, word: str, optional: bool) -> None:
        group = self._group
        if word in _ASIDES and group.prose is not None:
            group.prose, group.looks, group.in_cell = Prose(), frozenset(), False
            self.asides.append((_ASIDES[word], group.prose, self._author if word == "annotation" else ""))
        elif word in _PROPERTIES or word in _DATES or word == "atnauthor":
            group.prose, group.purpose, group.numbers, group.looks = Prose(), word, {}, frozenset()
        elif word in ("pict", "objdata"):
            group.prose, group.purpose, group.binary = None, word, bytearray()
        elif word == "upr":  # holds its text twice: the copy in \ud is the one with Unicode
            group.prose, group.purpose = None, word
        elif word == "ud" and self._outer[-1].purpose == "upr":
            group.prose = self._outer[-2].prose
        elif word in _SKIPPED or (optional and word not in _ENTERED):
            group.prose = group.binary = None

    def _close(self, group: _Group) -> None:
        if group.purpose in _DATES and group.numbers.get("yr"):
            numbers = (group.numbers.get(unit, 0) for unit in ("yr", "mo", "dy", "hr", "min"))
            self._found.describe([(_DATES[group.purpose], "{:04}-{:02}-{:02} {:02}:{:02}".format(*numbers))])
        elif group.purpose in _PROPERTIES and group.prose:
            self._found.describe([(_PROPERTIES[group.purpose], group.prose.text())])
        elif group.purpose == "atnauthor" and group.prose:
            self._author = group.prose.text()
        elif group.purpose in ("pict", "objdata") and group.binary:
            digits = re.sub(rb"[^0-9a-fA-F]", b"", group.binary)
            data = bytes.fromhex(digits[: len(digits) // 2 * 2].decode())
            if group.purpose == "pict":
                self.pictures.append(Part(f"Picture {len(self.pictures) + 1}", data))
            else:
                from tarapp.ingest.files.embedded import from_ole1

                self._found.parts += from_ole1(f"Embedded object {len(self._found.parts) + 1}", data)
