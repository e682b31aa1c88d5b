"""Recognises an internet message, and parses it into headers and parts."""

import re
from collections.abc import Iterable
from email.errors import InvalidBase64LengthDefect, InvalidBase64PaddingDefect
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from typing import Any

from tarapp.domain.items import Header
from tarapp.ingest.mail.headers import header_of, in_charset
from tarapp.loadfile.encoding import decode

_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,99}(?:>?From [^\n]*\n|\d+ *\n)?")  # of an MBOX, or Apple Mail
_UNFOLDED = re.compile(rb"\n(?![ \t]|[!-9;-~]+:|\Z)")
_FIELD = re.compile(r"\n([!-9;-~]*)(:?)[ \t]*(.*(?:\n[ \t].*)*)")
_PLAIN_TEXT = re.compile(r'text/plain\s*(?:;\s*charset="?([\w-]+)"?)?\s*', re.IGNORECASE)
_BASE64 = re.compile(
    rb"(\nContent-Transfer-Encoding: base64\r?\n(?:[^\r\n]+\r?\n){0,20}\r?\n)([A-Za-z0-9+/\r\n]{4000,})\n"
)
_END_OF_HEAD = re.compile(rb"\n\r*\n")
_FIRST_FIELD = re.compile(rb"[!-9;-~]+[ \t]*:")
_USUAL = re.compile(rb"\n(from|to|cc|subject|date|message-id|received|mime-version|return-path|content-type) ?:")
_TECHNICAL = {b"message-id", b"received", b"mime-version", b"return-path", b"content-type"}


def is_mail(name: str, data: bytes) -> bool:
    start = _start(data)
    if not _FIRST_FIELD.match(data, start):
        return False
    end = _END_OF_HEAD.search(data, start, start + 200_000)
    found = set(_USUAL.findall(b"\n" + data[start : end.start() if end else start + 200_000].lower()))
    if name.lower().endswith((".eml", ".emlx", ".mht", ".mhtml")):
        return bool(found)
    # A memo begins with To and From as well.
    return len(found) > 1 and (not name.lower().endswith(".txt") or bool(found & _TECHNICAL))


def _start(data: bytes) -> int:
    preamble = _PREAMBLE.match(data)
    return preamble.end() if preamble else 0


class _Part(Message):
    def get_content_maintype(self) -> str:
        """The parser would open attached mail, whose own bytes could then not be had back."""
        main = super().get_content_maintype()
        return "application" if main == "message" else main

    def values_by_name(self) -> dict[str, str]:
        return _by_name(self.raw_items())


def _by_name(fields: Iterable[tuple[str, str]]) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in fields:
        if (name := name.lower()) not in values:
            values[name] = value
        elif name in ("to", "cc", "bcc"):
            values[name] += f", {value}"
    return values


class _Policy(Compat32):
    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        """Many programs put raw bytes in headers, in whatever encoding."""
        name, value = super().header_source_parse(sourcelines)
        plain = value.isascii() and "\x1b" not in value
        return name, value if plain else decode(value.encode("ascii", "surrogateescape"))


_PARSER = BytesParser(_Part, policy=_Policy())


def parse(data: bytes) -> Any:
    start = _start(data)
    if end := _END_OF_HEAD.search(data, start):
        # The parser takes a badly folded header for the body's start, which would lose the headers after it.
        head = data[start : end.start() + 1]
        mended = _UNFOLDED.sub(b"\n ", head) if _USUAL.search(head.lower(), _first_stray(head)) else head
        return _PARSER.parsebytes(_unwrapped(mended + data[end.start() + 1 :]))
    return _PARSER.parsebytes(data[start:])


def _unwrapped(data: bytes) -> bytes:
    """The parser's time goes by lines, so a long attachment is made one. Attached mail must keep its bytes."""
    if len(data) < 10_000 or b"message/" in data.lower():
        return data
    return _BASE64.sub(lambda found: found[1] + found[2].translate(None, b"\r\n") + b"\n", data)


def _first_stray(head: bytes) -> int:
    stray = _UNFOLDED.search(head)
    return stray.end() if stray else len(head)


def mail_header(data: bytes) -> Header:
    return header_of(parse(data).values_by_name())


def plain_mail(data: bytes) -> tuple[dict[str, str], str] | None:
    """The headers and text of well-formed mail that is nothing but plain text.

    Through `parse`, an import of such mail takes a tenth more CPU time. fast-mail-parser is quicker still, but refuses
    a whole message for one attachment that is cut short, and takes every raw header for Latin-1.
    """
    start = _start(data)
    end = _END_OF_HEAD.search(data, start)
    head = data[start : end.start()].rstrip(b"\r").replace(b"\r\n", b"\n") if end else b""
    if not end or not head.isascii() or b"\x1b" in head or b"\r" in head:
        return None
    names, colons, written = zip(*_FIELD.findall(f"\n{head.decode()}"), strict=True)
    values = _by_name(zip(names, written, strict=True))
    plain = _PLAIN_TEXT.fullmatch(values.get("content-type", "text/plain"))
    encoded = values.get("content-transfer-encoding", "7bit").lower() not in ("7bit", "8bit")
    if not plain or encoded or "" in colons or values.keys() & {"", "content-disposition", "content-length"}:
        return None
    return values, in_charset(data[end.end() :], plain[1] and plain[1].lower())


def breaks_off(message: Any, data: bytes) -> bool:
    """Only some cuts leave a sign in a message of one part. Plain text may end anywhere."""
    end = _END_OF_HEAD.search(data)
    if not end:
        return not data.endswith(b"\n")
    body, promised = data[end.end() :], message.get("content-length", "").strip()
    if promised.isdecimal() and len(body) + body.count(b"\n") + 4 < int(promised[:12]):  # line ends may have changed
        return True
    if message.get("content-transfer-encoding", "").strip().lower() == "base64":
        return any(isinstance(it, InvalidBase64LengthDefect | InvalidBase64PaddingDefect) for it in message.defects)
    return message.get_content_type() == "text/html" and bool(
        re.search(rb"</?[A-Za-z]+(\s[^<>]*=[^<>]*)?\Z", body[-500:])
    )
