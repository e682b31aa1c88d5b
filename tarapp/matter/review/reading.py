"""What the viewer needs of a document at once, fetched off the window's thread."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from tarapp.domain.documents import Document
from tarapp.domain.items import Kind
from tarapp.matter.matter import Matter
from tarapp.matter.produce.bates import bates_of
from tarapp.matter.review.pages import page_file_hash
from tarapp.store.contents import load_opening
from tarapp.store.ocr import confidence_of

_FAMILY_SHOWN = 12
_OPENING = 200_000  # bytes
QUICK_MAIL = 300_000  # bytes; a larger message is formatted after its text is on screen


@dataclass(frozen=True)
class Reading:
    document: Document
    text: str  # only the beginning, unless `whole`
    family: list[int]  # every member, this one too
    nearby: list[Document]  # the members that the family strip has room for
    whole: bool = True
    paged: bool = False
    formatted: Sequence[str] = ()  # a message's safe HTML, in parts
    bates: Sequence[str] = ()
    ocr_confidence: float | None = None


def read(matter: Matter, number: int) -> Reading:
    coding = matter.coding
    members = coding.catalogue.family(number)
    family = members[coding.visible[members] | (members == number)].tolist()
    start = family.index(number) // _FAMILY_SHOWN * _FAMILY_SHOWN
    shown = family[:1] * (start > 0) + family[start : start + _FAMILY_SHOWN]  # the parent is always within reach
    nearby = list(matter.documents(shown))
    document = nearby[shown.index(number)]
    text, whole = load_opening(matter.store, number, _OPENING)
    paged = page_file_hash(matter, document) is not None
    confidence = confidence_of(matter.store, number) if paged else None
    formatted, bates = _message(matter, document), bates_of(matter, number)
    return Reading(document, text, family, nearby, whole, paged, formatted, bates, confidence)


def _message(matter: Matter, document: Document) -> Sequence[str]:
    if document.kind is Kind.EMAIL and document.original and not document.problem and document.size <= QUICK_MAIL:
        from tarapp.ingest.formatting import mail_parts

        with suppress(Exception):  # its text can be read, whatever is wrong with its formatting
            return mail_parts(matter.original(document))
    return ()
