"""Reads a message's headers as people would see them."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parsedate_to_datetime

from tarapp.domain.items import Header
from tarapp.loadfile.encoding import decode

_ADDRESS = re.compile(r'(?:"(?:[^"\\]|\\.){0,300}"|<[^<>]{0,500}>|\([^()]{0,300}\)|[^,;])+')
_ENCODED = re.compile(r"(?:=\?[^?\s]+\?[bBqQ]\?[^?]*\?=\s*?)+(?<!\s)")
_MESSAGE_ID = re.compile(r"<[^<>\s]+>")
_WIDER = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "iso-8859-1": "cp1252",
}


def in_charset(data: bytes, charset: str | None) -> str:
    """Text in the charset that its sender declared. Senders are sometimes wrong."""
    try:
        return data.decode(_WIDER.get(charset or "", charset or "no charset")).removeprefix("\ufeff")
    except (LookupError, ValueError):
        return decode(data)


def readable(value: str) -> str:
    """A header's value on one line, with its encoded words decoded."""
    value = " ".join(value.split())
    return " ".join(_ENCODED.sub(_decoded, value.replace("?= =?", "?==?")).split()) if "=?" in value else value


def _decoded(match: re.Match[str]) -> str:
    try:
        pieces = decode_header(match[0].replace("?==?", "?= =?"))
    except HeaderParseError:
        return match[0]
    return "".join(piece if isinstance(piece, str) else in_charset(piece, charset) for piece, charset in pieces)


def addresses(value: str) -> str:
    if not ('"' in value or "<" in value or "(" in value or "=?" in value or ";" in value):
        return "; ".join(filter(None, map(str.strip, " ".join(value.split()).split(","))))
    found: list[str] = []
    surname = False
    for match in _ADDRESS.finditer(value):
        if person := readable(match[0]).replace('\\"', "'").replace('"', "").replace(";", ",").strip():
            if surname and "<" in person[1:]:  # Lay, Kenneth <klay@example.com>, without its quotes
                person = f"{found.pop()}, {person}"
            found.append(person[1:-1] if person[0] == "<" and person[-1] == ">" else person)
            surname = not {"@", "<", '"'} & set(match[0]) and value[match.end() : match.end() + 1] == ","
    return "; ".join(found)


def sent_date(value: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        try:
            date = parsedate_to_datetime(value)
        except ValueError:
            date = datetime.fromisoformat(value.strip())
        return (date if date.tzinfo else date.replace(tzinfo=UTC)) if 1 < date.year < 9999 else None
    return None


def header_of(values: dict[str, str]) -> Header:
    """`values` are by lower-case name."""
    answered = _MESSAGE_ID.findall(f"{values.get('references', '')} {values.get('in-reply-to', '')}")
    return Header(
        readable(values.get("subject", "")),
        addresses(values.get("from") or values.get("sender") or values.get("x-from", "")),
        addresses(values.get("to") or values.get("x-to", "")),
        addresses(values.get("cc", "")),
        addresses(values.get("bcc", "")),
        sent_date(values.get("date", "")) or sent_date(values.get("received", "").rpartition(";")[2]),
        "".join(values.get("message-id", "").split()),
        " ".join(dict.fromkeys(answered)),
    )
