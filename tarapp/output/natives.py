"""The words inside a native that its extracted text may lack: properties, formulas, links, caches and comments."""

import html
import io
import re
import zlib
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

from tarapp.domain.signatures import COMPOUND

_MOST = 50_000_000  # bytes that are read of one file or part
_BETWEEN_TAGS = re.compile(r"(?:(?<!<v)>|<!--)([^<>]+)")  # <v> holds a cell's number, or its place in a list
_ATTRIBUTES = re.compile(r'\s(?:name|title|descr|prompt|error|tooltip|display|alt|href|content|v|Target)="([^"]+)"')
_PRINTABLE = re.compile(rb"[ -~]{8,}")


def buried_text(native: bytes) -> str:
    if native.startswith(b"PK"):
        parts = []
        # It goes out as it is even if it is locked or damaged, so read what can be read.
        with suppress(BadZipFile, RuntimeError, EOFError, ValueError, zlib.error), ZipFile(io.BytesIO(native)) as file:
            for name in file.namelist():
                if name.endswith((".xml", ".rels", ".vml")):
                    with file.open(name) as part:
                        parts.append(_in_markup(part.read(_MOST)))
        return "\n".join(parts)
    data = native[:_MOST]
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return _in_markup(data)
    if data.startswith(COMPOUND) or b"\0" not in data[:1000]:  # without its zeros, UTF-16 reads as ASCII
        return b"\n".join(_PRINTABLE.findall(data.replace(b"\0", b""))).decode()
    return ""


def _in_markup(data: bytes) -> str:
    markup = data.decode(errors="replace")
    return html.unescape("\n".join([*_BETWEEN_TAGS.findall(markup), *_ATTRIBUTES.findall(markup)]))
