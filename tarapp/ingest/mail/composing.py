"""Writes an Outlook item as an internet message. The same item always gives the same bytes."""

import re
from base64 import b64encode, encodebytes
from email.utils import format_datetime
from hashlib import sha256
from urllib.parse import quote

from tarapp.domain.signatures import COMPOUND
from tarapp.ingest.mail import mapi
from tarapp.ingest.mail.mapi import NAMED, Attachment, Item, Properties
from tarapp.ingest.mail.mime import MISSING
from tarapp.ingest.mail.parsing import mail_header

_RECEIVED, _CREATED, _START = 0x0E06, 0x3007, NAMED + 0x820D
_MESSAGE_ID, _REFERENCES, _IN_REPLY_TO, _CONTENT_ID, _MIME_TYPE = 0x1035, 0x1039, 0x1042, 0x3712, 0x370E
_SENDERS = ((0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F))  # a name, then addresses: on behalf of, and actual
_RECIPIENT = (mapi.DISPLAY_NAME, 0x39FE, 0x3003)
_ATTACHMENT_NAMES = (0x3707, mapi.ATTACH_NAME, mapi.DISPLAY_NAME)
_TIMES = {"Start": (_START, 0x0060), "End": (NAMED + 0x820E, 0x0061), "Due": (NAMED + 0x8105,)}
_APPOINTMENT = {"Location": (NAMED + 0x8208,), "Repeats": (NAMED + 0x8232,)}
_CONTACT = {
    "Name": (mapi.DISPLAY_NAME,),
    "Title": (0x3A17,),
    "Company": (0x3A16, 0x3A18),
    "Email": (NAMED + 0x8083, NAMED + 0x8093, NAMED + 0x80A3),
    "Telephone": (0x3A08, 0x3A09, 0x3A1A, 0x3A1B, 0x3A1C, 0x3A1F, 0x3A21, 0x3A2F),
    "Fax": (0x3A23, 0x3A24, 0x3A25),
    "Address": (0x3A15, NAMED + 0x801A, NAMED + 0x801B, NAMED + 0x801C),
    "Web": (0x3A50, 0x3A51),
}
_MEMBERS = NAMED + 0x8054


def as_mail(item: Item, charset: str | None = None) -> bytes:
    own = item.properties
    charset = own.charset or charset
    kind = own.text(mapi.CLASS).lower()
    contact = kind.startswith(("ipm.contact", "ipm.distlist"))
    calendar = kind.startswith(("ipm.appointment", "ipm.task"))
    lines = _headers(item, charset, calendar)
    if contact or calendar:
        lines["Content-Class"] = f"urn:content-classes:{'person' if contact else 'appointment'}"
    parts = [_text("plain", card)] if (card := _card(own, charset, contact, calendar or "schedule" in kind)) else []
    parts.append(_body(own, charset))
    parts += [_attached(attachment, charset, "smime" in kind) for attachment in item.attachments]
    head = "".join(f"{name}: {value}\r\n" for name, value in lines.items() if value)
    return f"{head}MIME-Version: 1.0\r\n".encode(errors="replace") + _multipart("mixed", parts)


def _headers(item: Item, charset: str | None, calendar: bool) -> dict[str, str]:
    own = item.properties
    # The headers that it travelled with have internet addresses where Exchange keeps only its own, and the offset.
    travelled = own.text(mapi.TRANSPORT_HEADERS, charset).removeprefix("Microsoft Mail Internet Headers Version 2.0")
    sent = mail_header(travelled.strip().encode(errors="replace"))
    people = {"From": [person for tags in _SENDERS if (person := _person(own, tags, charset))][:1]}
    for name, role, display in (("To", 1, 0x0E04), ("Cc", 2, 0x0E03), ("Bcc", 3, 0x0E02)):
        chosen = [it for it in item.recipients if it.number(mapi.RECIPIENT_TYPE) & 0xF == role]
        people[name] = [_person(it, _RECIPIENT, charset) for it in chosen]
        people[name] = people[name] or [_named(it.strip(), "") for it in own.text(display, charset).split(";")]
    lines = {}
    for (name, listed), written in zip(people.items(), (sent.sender, sent.to, sent.cc, sent.bcc), strict=True):
        others = [_named(*_name_and_address(person)) for person in written.split("; ") if person]
        known = [person for person in listed if person]
        better = len(others) >= len(known) and (not known or not all("@" in person for person in known))
        lines[name] = ",\r\n ".join(others if better else known)
    subject = re.sub(r"^\x01.", "", own.text(mapi.SUBJECT, charset), flags=re.DOTALL) or sent.subject
    times = (own.time(tag) for tag in (*([_START] if calendar else []), mapi.SENT, _RECEIVED, _CREATED))
    date = sent.date or next(filter(None, times), None)
    identifiers = {"Message-ID": _MESSAGE_ID, "References": _REFERENCES, "In-Reply-To": _IN_REPLY_TO}
    lines |= {"Subject": _encoded(subject), "Date": format_datetime(date) if date else ""}
    lines |= {name: " ".join(own.text(tag, charset).split()) for name, tag in identifiers.items()}
    return lines | {
        "Message-ID": lines["Message-ID"] or sent.message_id,
        "References": lines["References"] or sent.references,
    }


def _name_and_address(person: str) -> tuple[str, str]:
    name, _, address = person.rpartition("<")
    return (name.strip(), address.rstrip(">")) if "@" in address else (name.strip() or address, "")


def _person(properties: Properties, tags: tuple[int, ...], charset: str | None) -> str:
    name, *addresses = (properties.text(tag, charset) for tag in tags)
    return _named(name.strip("'") or addresses[-1], next((address for address in addresses if "@" in address), ""))


def _named(name: str, address: str) -> str:
    name, address = " ".join(name.replace('"', "'").replace("\\", "/").split()), "".join(address.split())
    if not name or name == address:
        return address
    return (f'"{name}"' if name.isascii() else _encoded(name)) + (f" <{address}>" if address else "")


def _encoded(text: str) -> str:
    text = " ".join(text.split())
    if text.isascii() and text.isprintable() and "=?" not in text:
        return text
    pieces = (b64encode(text[at : at + 15].encode(errors="replace")).decode() for at in range(0, len(text), 15))
    return "\r\n ".join(f"=?utf-8?b?{piece}?=" for piece in pieces)


def _card(own: Properties, charset: str | None, contact: bool, dated: bool) -> str:
    """What Outlook shows of an appointment or a contact beside its notes."""
    lines = []
    for label, tags in _TIMES.items() if dated else ():
        lines += [f"{label}: {time:%Y-%m-%d %H:%M} UTC" for tag in tags if (time := own.time(tag))][:1]
    for label, tags in (_CONTACT if contact else _APPOINTMENT if dated else {}).items():
        lines += dict.fromkeys(f"{label}: {value}" for tag in tags if (value := own.text(tag, charset)))
    members = re.findall(rb"(?:[ -\xff]\0){5,}", own.binary(_MEMBERS)) if contact else []
    return "\r\n".join([*lines, *dict.fromkeys(f"Member: {member.decode('utf-16-le')}" for member in members)])


def _body(own: Properties, charset: str | None) -> bytes:
    plain, html = own.text(mapi.BODY, charset), own.html
    if not plain.strip() and not html and own.binary(mapi.RTF):
        from compressed_rtf import decompress

        from tarapp.ingest.files.rtf import read_rtf

        try:
            plain = read_rtf(decompress(own.binary(mapi.RTF))).text
        except Exception:  # the library raises nothing narrower
            return _missing("Message body", "The message's formatted body is damaged.")
    return _multipart("alternative", [_text("plain", plain), _text("html", html)]) if html else _text("plain", plain)


def _attached(attachment: Attachment, charset: str | None, smime: bool) -> bytes:
    own, content = attachment
    name = next(filter(None, (own.text(tag, charset) for tag in _ATTACHMENT_NAMES)), "")
    kind = "".join(own.text(_MIME_TYPE).split()).lower()
    if content is None:
        return _missing(name, "The message names this attachment, but it is damaged or only a link.")
    if isinstance(content, Item):
        name = (name or content.properties.text(mapi.SUBJECT, charset).lstrip("\x01") or "Message").removesuffix(".msg")
        head = f"Content-Type: message/rfc822\r\n{_disposition(name.removesuffix('.eml') + '.eml')}\r\n"
        return head.encode() + as_mail(content, charset)
    if smime and kind == "multipart/signed":  # the whole signed message, with its own headers
        return content
    if content.startswith(COMPOUND) and own.number(mapi.ATTACH_METHOD) == 6:
        from tarapp.ingest.files.embedded import unwrap

        name, content = next(((part.name, part.data) for part in unwrap(name or "Object", content)), (name, content))
    shown = "".join(own.text(_CONTENT_ID).split())
    picture = bool(shown) and content.startswith((b"\x89PNG", b"GIF8", b"\xff\xd8"))
    if not re.fullmatch(r"(image|application)/[\w.+-]+", kind, re.ASCII) or (picture and "image" not in kind):
        kind = "image/unknown" if picture else "application/pkcs7-mime" if smime else "application/octet-stream"
    head = f"Content-Type: {kind}\r\n{_disposition(name, picture)}" + (f"Content-ID: <{shown}>\r\n" if shown else "")
    head += "Content-Transfer-Encoding: base64\r\n\r\n"
    return head.encode(errors="replace") + encodebytes(content).replace(b"\n", b"\r\n")


def _missing(name: str, why: str) -> bytes:
    return f"Content-Type: application/octet-stream\r\n{_disposition(name)}{MISSING}: {why}\r\n\r\n".encode()


def _disposition(name: str, inline: bool = False) -> str:
    named = f"; filename*=utf-8''{quote(name, errors='replace')}" if name else ""
    return f"Content-Disposition: {'inline' if inline else 'attachment'}{named}\r\n"


def _text(subtype: str, text: str) -> bytes:
    head = f"Content-Type: text/{subtype}; charset=utf-8\r\nContent-Transfer-Encoding: 8bit\r\n\r\n"
    return (head + text.replace("\0", "")).encode(errors="replace")


def _multipart(subtype: str, parts: list[bytes]) -> bytes:
    boundary = sha256(b"".join(parts)).hexdigest()[:32].encode()  # no part can hold its own hash
    body = b"".join(b"\r\n--%s\r\n%s" % (boundary, part) for part in parts)
    return b'Content-Type: multipart/%s; boundary="%s"\r\n%s\r\n--%s--\r\n' % (
        subtype.encode(),
        boundary,
        body,
        boundary,
    )
