"""Redacting a document. The original is never touched: boxes lie on page images that are kept for the purpose."""

import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import filterfalse
from pathlib import Path

from PIL.Image import Image

from tarapp.domain.calls import How
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event, Payload
from tarapp.domain.items import Kind
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.pages import Box, PageText
from tarapp.domain.redactions import FIELD_LABELS, KeptPage, Redaction, Redactions
from tarapp.matter.families import attachment_field
from tarapp.matter.matter import Matter
from tarapp.matter.produce.pooling import every_core, pooled
from tarapp.matter.produce.printing import fields_of, picture_source, text_source
from tarapp.matter.produce.protection import AT_ODDS, REDACTION, as_value, redactions_of
from tarapp.matter.review.page_reading import reader_if_any
from tarapp.matter.review.pages import pages_of
from tarapp.output.burning import with_fields_boxed, without_fields
from tarapp.output.patterns import squeezed
from tarapp.pages.apart import PagesApart
from tarapp.pages.base import Pages, UnreadablePages
from tarapp.pages.kept import KeptPages, keep
from tarapp.pages.layout import TextPages
from tarapp.pages.sources import FileSource, OfficeSource
from tarapp.store.kept_pages import kept_digests, kept_sizes, load_kept_pages, save_kept_page

_LONGEST_REASON = 60
_BETWEEN_CELLS = re.compile("[\t,;]")
_NUMBER = re.compile(r"-?\d*\.?\d*|\d{4}-\d\d-\d\d[ \d:]*")  # or a date: printed in its own format, or else as ###


class Canvas(Pages):
    """The pages of one document, to draw on. Making it may take seconds, as an Office file is converted."""

    def __init__(self, matter: Matter, number: int, converted: Path | None = None):
        """`converted` is a folder in which `converting` has been at work."""
        self.matter, self.number, self.document = matter, number, matter.document(number)
        if not matter.coding.visible[number]:
            raise TarappError(f"{self.document.id} has been sequestered or purged.")
        wanted, held = redactions_of(matter.coding, number).pages, kept_digests(matter.store, number)
        self.digest = wanted if wanted in held else "" if wanted or not held else held[0]
        self._scans: Pages | None = None
        self.pages = self._kept() if self.digest else self._fresh(converted)

    def _kept(self) -> Pages:
        """They may name an attachment that has since been sequestered."""
        place, coding = (self.matter.store, self.number, self.digest), self.matter.coding
        family = coding.catalogue.family(self.number)
        hidden = set(map(attachment_field, coding.catalogue.keys_of(family[~coding.visible[family]])))
        return KeptPages(kept_sizes(*place), lambda at: without_fields(load_kept_pages(*place, index=at)[0], hidden))

    def _fresh(self, converted: Path | None) -> Pages:
        matter, document = self.matter, self.document
        with suppress(UnreadablePages), tempfile.TemporaryDirectory(dir=matter.scratch) as scratch:
            source = picture_source(matter, document, converted or Path(scratch))
            if isinstance(source, FileSource):
                self._scans = pages_of(matter, document)
                return PagesApart(source.open_flat)
            if isinstance(source, OfficeSource):
                printed = PagesApart(FileSource(source.pdf()).open_flat)
                if document.kind is not Kind.SPREADSHEET or _shows_whole_cells(printed, matter.text(self.number)):
                    return printed
                printed.close()
        family = matter.documents(matter.catalogue.family(self.number))
        children = [member for member in family if member.parent == document.number]
        names = [(child.key, child.file_name if matter.coding.visible[child.number] else "") for child in children]
        fields = fields_of(document, matter.time_zone)
        return text_source(matter, document, matter.text(self.number), names, fields).open()

    def __len__(self) -> int:
        return len(self.pages)

    def size(self, index: int) -> tuple[float, float]:
        return self.pages.size(index)

    def _draw(self, index: int, width: int, height: int) -> Image:
        return self.pages._draw(index, width, height)

    def text(self, index: int) -> PageText:
        """With the words that OCR found on a scan."""
        if self._scans and (read := self._scans.text(index)).confidence is not None:
            return read
        return self.pages.text(index)

    def keeping(self) -> Job[str]:
        """Store the page images, unless that was done before, and give their digest."""
        if not self.digest:
            kept, digest = [], sha256(self.document.key.encode())
            for index in range(len(self.pages)):
                yield Progress("Keeping the page images", index, len(self.pages))
                kept.append(self._keep(index))
                digest.update(kept[-1].image)
            yield from self._reading(kept)
            for index, page in enumerate(kept):
                save_kept_page(self.matter.store, self.number, digest.hexdigest()[:32], index, len(kept), page)
            self.digest = digest.hexdigest()[:32]
        return self.digest

    def _reading(self, kept: list[KeptPage]) -> Job[None]:
        """Pictures that have no words yet get them by OCR, since a redacted document's text comes from its pages."""
        wordless = [(index, page, True) for index, page in enumerate(kept) if page.pictured and not page.text.words]
        if wordless and (reader := reader_if_any(self.matter)):
            with every_core() as workers:
                done = 0
                for result in pooled(workers, reader.kept, wordless):
                    if result and isinstance(result[1], PageText):
                        kept[result[0]] = replace(kept[result[0]], text=result[1], aligned=True)
                    done += bool(result)
                    yield Progress("Reading the pages", done, len(wordless))

    def _keep(self, index: int) -> KeptPage:
        pages, text = self.pages, self.text(index)
        if not (found := pages.survey(index)):
            return keep(pages, index, text, pictured=not isinstance(pages, TextPages))
        _, pictured, drawn = found
        return keep(pages, index, text, drawn or pictured > 0, aligned=text.confidence is not None or pictured < 0.5)

    def close(self) -> None:
        self.pages.close()
        if self._scans:
            self._scans.close()


def _shows_whole_cells(pages: Pages, text: str) -> bool:
    """A narrow column prints only the start of a cell: no hit would be found there, yet most of it would go out."""
    printed = "".join(pages.text(index).text for index in range(len(pages)))
    letters, at = squeezed(printed), 0
    cells = (cell for row in text.splitlines() if _BETWEEN_CELLS.search(row) for cell in _BETWEEN_CELLS.split(row))
    for cell in map(squeezed, filterfalse(_NUMBER.fullmatch, dict.fromkeys(cells))):
        # Cells are mostly printed in order, so looking onwards first keeps a long sheet quick.
        if (found := letters.find(cell, at)) < 0 and (found := letters.rfind(cell, 0, at + len(cell))) < 0:
            return False
        at = found
    return "###" not in printed or "###" in text


def field_boxes(matter: Matter, number: int, redactions: Redactions) -> Sequence[Redaction]:
    """The boxes that a volume adds, over the header lines of redacted fields."""
    pages = load_kept_pages(matter.store, number, redactions.pages, images=False) if redactions.fields else ()
    return with_fields_boxed(replace(redactions, boxes=()), pages).boxes


def checked_reason(reason: str) -> str:
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= _LONGEST_REASON:
        raise TarappError(f"A redaction needs a reason of 1 to {_LONGEST_REASON} characters. It is printed on the box.")
    return reason


def _checked(redaction: Redaction, pages: int) -> Redaction:
    if not 0 <= redaction.page < pages:
        raise TarappError(f"There is no page {redaction.page + 1}: the document has {pages:,}.")
    box = Box(*(round(min(max(edge, 0.0), 1.0), 5) for edge in redaction.box))
    if not (box.left < box.right and box.top < box.bottom):
        raise TarappError("The box covers nothing. Give its left, top, right and bottom as fractions of the page.")
    return Redaction(redaction.page, box, checked_reason(redaction.reason))


def entry_adding(matter: Matter, number: int, more: Redactions, **details: object) -> tuple[str, Payload, list[Event]]:
    now = redactions_of(matter.coding, number)
    if now and now.pages != more.pages:
        raise TarappError(
            "The earlier redactions were drawn on page images that this copy does not hold. Remove them, then redact."
        )
    boxes = tuple(dict.fromkeys([*now.boxes, *more.boxes]))
    joined = Redactions(more.pages, boxes, {**now.fields, **more.fields}, now.unplaced or more.unplaced)
    return matter.coding.entry(REDACTION, [number], as_value(joined), **details)


def redact(canvas: Canvas, boxes: Iterable[Redaction] = (), fields: Mapping[str, str] = {}) -> Job[Redactions]:
    """Add boxes, and fields with their reasons. One undo takes them back."""
    matter = canvas.matter
    checked = tuple(_checked(box, len(canvas.pages)) for box in boxes)
    if unknown := fields.keys() - FIELD_LABELS.keys():
        raise TarappError(f"There is no field {min(unknown)!r}. The fields are {', '.join(FIELD_LABELS)}.")
    reasons = {name: checked_reason(reason) for name, reason in fields.items()}
    more = Redactions((yield from canvas.keeping()), checked, reasons)
    with matter.ledger.lock:
        matter.ledger.append(*entry_adding(matter, canvas.number, more, how=How.READ))
    return redactions_of(matter.coding, canvas.number)


def unredact(matter: Matter, number: int, boxes: Iterable[Redaction] | None = None, fields: Iterable[str] = ()) -> None:
    """Take away some redactions or, with no `boxes`, all."""
    with matter.ledger.lock:
        now, left = redactions_of(matter.coding, number), Redactions()
        if boxes is not None and now.pages != AT_ODDS:
            gone, cleared = set(boxes), set(fields)
            reasons = {name: reason for name, reason in now.fields.items() if name not in cleared}
            left = replace(now, boxes=tuple(box for box in now.boxes if box not in gone), fields=reasons)
        if left != now:
            matter.mark(REDACTION, [number], as_value(left), how=How.READ)


def recovering(matter: Matter, number: int, redactions: Redactions) -> Job[bool]:
    """Whether this copy holds the images that a colleague drew on, or can make the very same ones."""
    if redactions.pages in kept_digests(matter.store, number):
        return True
    if matter.store.read_only:
        return False
    canvas = Canvas(matter, number)
    try:
        return (yield from canvas.keeping()) == redactions.pages
    finally:
        canvas.close()
