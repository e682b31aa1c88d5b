"""What is blacked out of a document, and the page images that it is drawn on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from tarapp.domain.pages import Box, PageText

PERSONAL = "Personal information"
REASONS = ("Attorney-client", "Work product", PERSONAL, "Confidential", "Not responsive")
REDACTED = "[Redacted]"
# What can be redacted although no page shows it. HIDDEN stands for comments, tracked changes and the like.
HIDDEN = "hidden"
FIELD_LABELS = {
    "subject": "Subject or title",
    "file_name": "File name",
    "sender": "From or author",
    "to": "To",
    "cc": "CC",
    "bcc": "BCC",
    "date": "Date",
    HIDDEN: "Content that no page shows",
}

Places: TypeAlias = Mapping[str, tuple[int, int]]  # where a page's text shows each field


class Redaction(NamedTuple):
    page: int
    box: Box
    reason: str


@dataclass(frozen=True)
class Redactions:
    """All that is redacted in one document."""

    pages: str = ""  # the digest of the page images that the boxes were drawn on
    boxes: tuple[Redaction, ...] = ()
    fields: Mapping[str, str] = field(default_factory=dict)  # the reason for each
    unplaced: bool = False  # a term is in the text, yet was not found on the pages, which may show it cut or split

    def __bool__(self) -> bool:
        return bool(self.boxes or self.fields)

    def on(self, page: int) -> list[Redaction]:
        return [redaction for redaction in self.boxes if redaction.page == page]

    @property
    def reasons(self) -> list[str]:
        return sorted({*(redaction.reason for redaction in self.boxes), *self.fields.values()})


@dataclass(frozen=True)
class KeptPage:
    """A page as it was when its document was first redacted."""

    image: bytes
    width: float  # in points
    height: float
    text: PageText
    places: Places = field(default_factory=dict)
    pictured: bool = False  # it may show words that `text` lacks
    aligned: bool = True  # False for a scan that came with its own text, which may lie anywhere on the page
