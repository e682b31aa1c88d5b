"""The text and attachments of internet messages: EML, the files of a maildir, the messages of an MBOX, and MHTML."""

import io
import mimetypes
import re
from dataclasses import dataclass, field, replace
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from email.utils import collapse_rfc2231_value
from typing import Any

from tarapp.domain.items import Extraction, Kind, Part, Problem
from tarapp.domain.signatures import TNEF
from tarapp.ingest import limits
from tarapp.ingest.mail.headers import header_of, in_charset, readable
from tarapp.ingest.mail.parsing import breaks_off, parse, plain_mail
from tarapp.ingest.web import read_html
from tarapp.loadfile.encoding import decode
from tarapp.text.words import words

KINDS = {"urn:content-classes:appointment": Kind.CALENDAR, "urn:content-classes:person": Kind.CONTACT}
MISSING = "X-Content-Missing"  # on a part that an Outlook store names but does not hold
_SHOWN = ("reply-to", "sender", "importance", "sensitivity", "x-gmail-labels")
_SIGNATURES = ("pkcs7-signature", "pgp-signature", "pgp-encrypted")
_BODIES = ("text/plain", "text/html", "text/enriched", "text/rfc822-headers")
_LOGO = "A logo or an icon in the body."
_BREAKS_OFF = "The message breaks off before its end."
_TYPES = mimetypes.MimeTypes()  # Python's own table, which is the same on every computer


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


def _read(data: bytes) -> tuple[dict[str, str], Content]:
    if plain := plain_mail(data):
        return plain[0], Content([plain[1]])
    message, content = parse(data), Content()
    values = message.values_by_name()
    _gather(message, values, content, 0)
    if not message.is_multipart() and breaks_off(message, data):
        content.problem, content.detail = Problem.INCOMPLETE, _BREAKS_OFF
    return values, content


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
        inner = parse(signed)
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
