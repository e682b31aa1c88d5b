"""Takes embedded files out of their OLE wrappers."""

import io
import re
import struct
from collections.abc import Sequence
from typing import Any

import olefile

from tarapp.domain.items import Part
from tarapp.ingest.files.compound import Storage, write_compound

_ENDINGS = {"worddocument": ".doc", "workbook": ".xls", "book": ".xls", "powerpoint document": ".ppt"}
_ENDINGS |= {"__properties_version1.0": ".msg"}
_MARKS = {
    b"word/document.xml": ".docx",
    b"ppt/presentation.xml": ".pptx",
    b"xl/workbook.xml": ".xlsx",
    b"%PDF-": ".pdf",
}
_CONTROLS = {"\x03ocxname", "\x03ocxdata", "equation native", "contents"}  # tick boxes and formulas are not files
_MACROS = {"vba", "project", "projectwm"}


def storage_of(file: Any, path: Sequence[str] = ()) -> Storage:
    root: dict[str, Any] = {}
    for stream in file.listdir():
        if stream[: len(path)] == list(path):
            storage = root
            for name in stream[len(path) : -1]:
                storage = storage.setdefault(name, {})
            storage[stream[-1]] = file.openstream(stream).read()
    return root


def unwrap(name: str, data: bytes) -> list[Part]:
    if not data.startswith(olefile.MAGIC):
        return [Part(name, data)]
    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            return from_storage(name.rpartition(".")[0] or name, storage_of(file), data)
    except (OSError, ValueError, struct.error):
        return [Part(name, data)]  # it will be listed with its own problem


def from_storage(name: str, storage: Storage, whole: bytes = b"") -> list[Part]:
    streams = {key.lower(): content for key, content in storage.items() if isinstance(content, bytes)}
    if native := streams.get("\x01ole10native"):
        return [from_packager(name, native[4:])]
    for key in ("package", "package_stream", "embeddedodf", "contents"):
        content = streams.get(key, b"")
        if content.startswith((b"PK", b"%PDF")) or (content and key == "package"):
            return [Part(name + next((ending for mark, ending in _MARKS.items() if mark in content), ""), content)]
    content_names = {key.lower() for key in storage if key[:1] >= " "} - _MACROS
    ending = next((ending for key, ending in _ENDINGS.items() if key in streams), "")
    if not ending and (not content_names or (_CONTROLS & streams.keys() and len(streams.get("contents", b"")) < 4096)):
        return []
    return [Part(name + ending, whole or write_compound(storage))]


def from_packager(name: str, data: bytes) -> Part:
    """Windows' Packager keeps a label and two paths before the file. Other programs keep only their own data."""
    heading = re.match(rb"\x02\x00([^\0]*)\0([^\0]*)\0..\x03\x00....[^\0]*\0(....)", data, re.DOTALL)
    if heading is None:
        return Part(name, data)
    label = (heading[2] or heading[1]).decode("cp1252", "replace")
    size = int.from_bytes(heading[3], "little")
    return Part(re.split(r"[\\/]", label)[-1] or name, data[heading.end() : heading.end() + size])


def from_ole1(name: str, data: bytes) -> list[Part]:
    """[MS-OLEDS] 2.2.5, as RTF holds it: a version, a format, then a class, a topic, an item and the object."""
    if data[4:8] != b"\2\0\0\0":  # a link to a file elsewhere
        return []
    at, pieces = 8, []
    for _ in range(4):
        size = int.from_bytes(data[at : at + 4], "little")
        pieces.append(data[at + 4 : at + 4 + size])
        at += 4 + size
    packaged = pieces[0].lower().startswith(b"package") and not pieces[3].startswith(olefile.MAGIC)
    return [from_packager(name, pieces[3])] if packaged else unwrap(name, pieces[3])
