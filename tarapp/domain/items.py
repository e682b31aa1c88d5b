"""What is found in a source, before it becomes a document of the matter."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any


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

    @property
    def label(self) -> str:
        return {"corrupt": "Damaged", "awaiting-ocr": "Awaiting OCR", "poor-ocr": "Poor OCR"}.get(
            self, self.replace("-", " ").capitalize()
        )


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

    @property
    def label(self) -> str:
        return "PDF" if self is Kind.PDF else self.capitalize()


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
    excluded: str = ""  # why it is no document, as for a signature's logo
    missing: str = ""  # why its content could not be had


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


@dataclass(frozen=True, slots=True)
class Item:
    """One thing that a source held, and what became of it."""

    disposition: Disposition
    document: int | None  # itself, the one that it duplicates, or the one that it came inside
    custodian: str
    source_path: str
    detail: str


@dataclass(frozen=True, slots=True)
class Totals:
    documents: int = 0
    duplicates: int = 0
    containers: int = 0
    excluded: int = 0
    problems: int = 0  # among the documents
    already: int = 0  # met before, and so not counted again
    updated: int = 0  # by an overlay or a password

    @property
    def items(self) -> int:
        return self.documents + self.duplicates + self.containers + self.excluded

    def named(self) -> dict[str, int]:
        names = "items", "documents", "duplicates", "containers", "excluded", "problems"
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    path: str
    custodian: str  # as it was given; empty if custodians came from its folders
    added: datetime
    finished: bool
    layouts: list[dict[str, Any]]
