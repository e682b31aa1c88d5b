"""What is found in a source, before it becomes a document of the matter."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class Disposition(StrEnum):
    DOCUMENT = "document"
    DUPLICATE = "duplicate"
    CONTAINER = "container"
    EXCLUDED = "excluded"


class Problem(StrEnum):
    ENCRYPTED = "encrypted"
    CORRUPT = "corrupt"
    UNSUPPORTED = "unsupported"
    NO_TEXT = "no-text"
    INCOMPLETE = "incomplete"
    TOO_LARGE = "too-large"
    MISSING = "missing"
    AWAITING_OCR = "awaiting-ocr"
    POOR_OCR = "poor-ocr"


class Kind(StrEnum):
    EMAIL = "email"
    CALENDAR = "calendar"
    CONTACT = "contact"
    TEXT = "text"
    WEB_PAGE = "web page"
    PDF = "pdf"
    WORD = "word processing"
    SPREADSHEET = "spreadsheet"
    PRESENTATION = "presentation"
    IMAGE = "image"
    MEDIA = "audio or video"
    ARCHIVE = "archive"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Header:
    """What stands above a document's text. Address lists are separated by semicolons."""

    subject: str = ""
    sender: str = ""
    to: str = ""
    cc: str = ""
    bcc: str = ""
    date: datetime | None = None  # with its original offset
    message_id: str = ""
    references: str = ""  # the Message-IDs that it answers, oldest first, separated by spaces


@dataclass(frozen=True, slots=True)
class Part:
    """A file inside another, not yet opened."""

    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Extraction:
    """What one file holds."""

    kind: Kind
    text: str = ""
    header: Header = Header()
    parts: tuple[Part, ...] = ()
    problem: Problem | None = None
    detail: str = ""  # the problem's cause, in words
    hidden: tuple[str, ...] = ()  # content that a print would not show, such as "comments"
    scanned_pages: tuple[int, ...] = ()  # pages that need OCR, counted from 0
    fields: Mapping[str, str] = field(default_factory=dict)  # further metadata, shown but not learnt from
