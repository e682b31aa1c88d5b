"""Internet messages: EML, the files of a maildir, the messages of an MBOX, and MHTML."""

import io
import mimetypes
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from email.errors import CloseBoundaryNotFoundDefect, InvalidBase64LengthDefect, InvalidBase64PaddingDefect
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from email.utils import collapse_rfc2231_value
from typing import Any

from tarapp.domain.items import Extraction, Header, Kind, Part, Problem
from tarapp.domain.signatures import TNEF
from tarapp.ingest import limits
from tarapp.ingest.mail.headers import header_of, in_charset, readable
from tarapp.ingest.web import read_html
from tarapp.loadfile.encoding import decode
from tarapp.text.words import words

KINDS = {"urn:content-classes:appointment": Kind.CALENDAR, "urn:content-classes:person": Kind.CONTACT}
MISSING = "X-Content-Missing"  # on a part that an Outlook store names but does not hold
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
_SHOWN = ("reply-to", "sender", "importance", "sensitivity", "x-gmail-labels")
_SIGNATURES = ("pkcs7-signature", "pgp-signature", "pgp-encrypted")
_BODIES = ("text/plain", "text/html", "text/enriched", "text/rfc822-headers")
_LOGO = "A logo or an icon in the body."
_BREAKS_OFF = "The message breaks off before its end."
_TYPES = mimetypes.MimeTypes()  # Python's own table, which is the same on every computer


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


@dataclass
class Content:
    """What the parts of a message come to."""

    texts: list[str] = field(default_factory=list)
    html: list[str] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    problem: Problem | None = None
    detail: str = ""


def read_mail(data: bytes) -> Extraction:
    values, content = _read(data)
    kind = KINDS.get(values.get("content-class", "").strip(), Kind.EMAIL)
    header = header_of(values)
    if not header.to and values.get("content-type", "").lower().startswith("multipart/related"):
        kind = Kind.WEB_PAGE if "@" not in header.sender else kind
    text = "\n\n".join(filter(None, map(str.strip, content.texts))).replace("\r\n", "\n")
    fields = {name.title(): readable(values[name]) for name in _SHOWN if name in values}
    # Where a picture is all that was sent, it is no logo.
    parts = (replace(part, excluded="") if part.excluded == _LOGO and not text else part for part in content.parts)
    return Extraction(kind, text, header, tuple(parts), content.problem, content.detail, fields=fields)


def mail_html(data: bytes) -> str | None:
    return "<hr>".join(_read(data)[1].html) or None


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


def _parse(data: bytes) -> Any:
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
    return header_of(_parse(data).values_by_name())


def _read(data: bytes) -> tuple[dict[str, str], Content]:
    return _read_plain(data) or _read_parsed(data)


def _read_parsed(data: bytes) -> tuple[dict[str, str], Content]:
    message, content = _parse(data), Content()
    values = message.values_by_name()
    _gather(message, values, content, 0)
    if not message.is_multipart() and _breaks_off(message, data):
        content.problem, content.detail = Problem.INCOMPLETE, _BREAKS_OFF
    return values, content


def _read_plain(data: bytes) -> tuple[dict[str, str], Content] | None:
    """Well-formed mail that is nothing but plain text needs no parser, and is then read three times as fast."""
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
    return values, Content([in_charset(data[end.end() :], plain[1] and plain[1].lower())])


def _breaks_off(message: Any, data: bytes) -> bool:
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


def _gather(part: Any, values: dict[str, str], content: Content, depth: int) -> None:
    if part.get_content_type() == "message/delivery-status" and part.is_multipart():
        content.texts += ["\n".join(map(": ".join, block.raw_items())) for block in part.get_payload()]
        return
    if part.is_multipart():
        _gather_many(part, content, depth)
        return
    kind = part.get_content_type()
    kind = "text/plain" if kind.startswith("multipart/") else kind  # its boundary never comes
    if (encoding := values.get("content-transfer-encoding", "")) != encoding.strip():
        part.replace_header("content-transfer-encoding", encoding.strip())
    body = part.get_payload(decode=True) or b""
    name = (
        _file_name(part) if "name" in f"{values.get('content-type')}{values.get('content-disposition')}".lower() else ""
    )
    attached = part.get_content_disposition() == "attachment"
    if kind in _BODIES and not attached and not (name and depth):
        text = in_charset(body, part.get_content_charset())
        if kind == "text/html":
            page = read_html(text)
            if page.problem:
                content.problem, content.detail = page.problem, page.detail
            else:
                content.html.append(text)
            text = page.text
        content.texts.append(text)
    elif body.startswith(TNEF):
        _gather_tnef(name, body, content, depth)
    elif kind.endswith("pkcs7-mime") and (signed := _signed_content(body)) and depth < limits.DEPTH:
        inner = _parse(signed)
        _gather(inner, inner.values_by_name(), content, depth + 1)
    elif kind.endswith("pkcs7-mime"):
        content.problem, content.detail = Problem.ENCRYPTED, "It is encrypted to its recipient's certificate (S/MIME)."
    else:
        location = readable(values.get("content-location", ""))
        name = name or location.partition("?")[0].rpartition("/")[2][:100]
        name = name or f"Attachment {len(content.parts) + 1}{_TYPES.guess_extension(kind) or ''}"
        inline = bool(location) or not attached or ("content-id" in values and bool(re.match(r"image\d+\.", name)))
        excluded = _decoration(kind, body, bool(location)) if inline or kind.endswith(_SIGNATURES) else ""
        content.parts.append(Part(name, body, excluded, readable(values.get(MISSING.lower(), ""))))


def _gather_many(whole: Any, content: Content, depth: int) -> None:
    if depth >= limits.DEPTH:
        content.problem, content.detail = Problem.TOO_LARGE, f"Its parts nest more than {limits.DEPTH} deep."
        return
    subtype = whole.get_content_subtype()
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in whole.defects):
        content.problem, content.detail = Problem.INCOMPLETE, _BREAKS_OFF
    if subtype == "encrypted":
        content.problem, content.detail = Problem.ENCRYPTED, "It is encrypted to its recipient's key (PGP)."
    versions = []
    for part in whole.get_payload():
        versions.append(Content() if subtype == "alternative" else content)
        _gather(part, part.values_by_name(), versions[-1], depth + 1)
    if subtype == "alternative":
        content.texts += _fullest(["\n\n".join(version.texts) for version in versions])
        for version in versions:
            content.html += version.html
            content.parts += version.parts
            if version.problem:
                content.problem, content.detail = version.problem, version.detail
    if whole.epilogue and whole.epilogue.strip():  # gateways put their notices after the last part
        content.texts.append(decode(whole.epilogue.encode("ascii", "surrogateescape")))


def _fullest(versions: list[str]) -> list[str]:
    """One version of a body if it holds the words of the others, and otherwise all of them."""
    vocabularies = [set(words(version)) for version in versions]
    everything: set[str] = set().union(*vocabularies)
    return next(([text] for text, own in zip(versions, vocabularies, strict=True) if own == everything), versions)


def _gather_tnef(name: str, body: bytes, content: Content, depth: int) -> None:
    from tarapp.ingest.mail.tnef import tnef_as_mail

    try:
        inner = _read(tnef_as_mail(body))[1]
    except Exception:  # it is opened again as an attachment, which is then the one that has the problem
        content.parts.append(Part(name or "winmail.dat", body))
        return
    content.texts[:] = _fullest(["\n\n".join(content.texts), "\n\n".join(inner.texts)])
    content.html += [] if content.html else inner.html
    content.parts += [Part(name or "winmail.dat", body, "Outlook's wrapper. What it holds was read."), *inner.parts]


def _signed_content(data: bytes) -> bytes | None:
    """The message inside an S/MIME signature, or None if it is encrypted."""
    from asn1crypto.cms import ContentInfo

    try:
        envelope = ContentInfo.load(data)
        signed = envelope["content_type"].native == "signed_data"
        return envelope["content"]["encap_content_info"]["content"].native if signed else None
    except ValueError:
        return None


def _file_name(part: Message) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name") or ""
    return readable(collapse_rfc2231_value(name))


def _decoration(kind: str, data: bytes, in_page: bool) -> str:
    if kind.endswith(_SIGNATURES):
        return "A digital signature."
    if in_page and kind.endswith(("/css", "javascript", "woff", "woff2")):
        return "Part of a web page's design."
    if kind.startswith("image/") and len(data) < 100_000:
        from PIL import Image

        try:
            width, height = Image.open(io.BytesIO(data), formats=["PNG", "GIF", "JPEG", "BMP"]).size
        except (OSError, ValueError, Image.DecompressionBombError):
            return ""
        if width * height <= 50_000 and width <= 500:  # a pasted screenshot or table is larger, and is evidence
            return _LOGO
    return ""
