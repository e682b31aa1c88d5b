"""Finds where something held back could go out, and no comparison of words would tell."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from tarapp.domain.items import Kind, Problem
from tarapp.domain.productions import Treatment
from tarapp.domain.redactions import HIDDEN
from tarapp.ingest.files.findings import Aside
from tarapp.matter.matter import Matter
from tarapp.matter.produce.findings import Concern, Finding, cause_of
from tarapp.matter.produce.outgoing import Outgoing
from tarapp.matter.produce.printing import OFFICE
from tarapp.matter.produce.protection import Protection
from tarapp.matter.review.pages import page_file_hash
from tarapp.pages.layout import SIZE
from tarapp.store.kept_pages import load_kept_pages

_WHOLE = (Treatment.PAGES, Treatment.NATIVE)
_ENCODED = re.compile(r"\n(?:[> ]*(?:[A-Za-z0-9+/]{72,76}|M[!-`][ -`]{59})\r?\n){2}")  # base64, or uuencode


def unseen(matter: Matter, protection: Protection, family: Sequence[Outgoing], compared: bool) -> Iterator[Finding]:
    """`compared` says whether anything in the matter is held back."""
    held = [item.document.number for item in family if item.treatment not in _WHOLE]
    for item in family:
        document, number = item.document, item.document.number
        if _ENCODED.search(item.text):
            yield Finding(
                Concern.UNSEEN, number, "Its text holds an encoded file, which nobody can read.", cause="code"
            )
        if compared and document.problem is Problem.AWAITING_OCR and item.treatment in _WHOLE:
            detail = "It is a scan that OCR has not read, so it cannot be checked."
            yield Finding(Concern.UNSEEN, number, detail, cause="ocr")
        if compared and document.kind is Kind.ARCHIVE and item.treatment is Treatment.NATIVE:
            detail = "It is an archive that could not be opened, so its files would go out unchecked."
            yield Finding(Concern.UNSEEN, number, detail, cause="archive")
        pictured = item.embeds and document.kind in OFFICE and item.treatment is not Treatment.WITHHELD
        if pictured and (item.redactions or page_file_hash(matter, document)):
            detail = "It embeds a withheld or redacted file, which its pages may picture."
            yield Finding(Concern.UNSEEN, number, detail, cause=cause_of(protection, *held))
        if item.redactions:
            for doubtful, detail in _despite_redactions(matter, item, family):
                yield Finding(Concern.UNSEEN, doubtful, detail, cause=cause_of(protection, number))


def unread_secrets(protection: Protection) -> Iterator[Finding]:
    scans = protection.coding.catalogue.with_problem(Problem.AWAITING_OCR)
    detail = "It is withheld, but OCR has not read it, so its words cannot be looked for."
    for number in np.flatnonzero(scans & protection.withheld & ~protection.sequestered).tolist():
        yield Finding(Concern.UNSEEN, number, detail, cause="withheld scan")


def _despite_redactions(matter: Matter, item: Outgoing, family: Sequence[Outgoing]) -> Iterator[tuple[int, str]]:
    document, redactions = item.document, item.redactions
    if redactions.unplaced:
        yield document.number, "A redacted term is in its text, but was not found on its pages."
    if document.kind not in OFFICE:
        return
    pages = load_kept_pages(matter.store, document.number, redactions.pages, images=False)
    # Pages of text print all that the file hides. LibreOffice prints only its deletions.
    as_text = all((page.width, page.height) == SIZE for page in pages)
    printed = [
        it for it in document.hidden if it not in (Aside.HEADERS, Aside.FORM) and (as_text or it == Aside.DELETIONS)
    ]
    if printed and HIDDEN in redactions.fields:
        yield document.number, f"Its hidden content is redacted, but its pages print its {' and '.join(printed)}."
    if redactions.boxes:
        for child in family:
            if child.document.parent == document.number and child.treatment in _WHOLE:
                yield child.document.number, f"It is embedded in {document.id}, where a box may cover its picture."
