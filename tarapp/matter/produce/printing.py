"""Chooses what a document's pages are made from."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from math import ceil
from pathlib import Path
from zoneinfo import ZoneInfo

from tarapp.domain.documents import Document
from tarapp.domain.items import Kind, Problem
from tarapp.domain.jobs import Job, Progress
from tarapp.ingest.workers import Workers
from tarapp.matter.families import attachment_field
from tarapp.matter.matter import Matter
from tarapp.matter.produce.pooling import pooled
from tarapp.matter.review.pages import page_files, passwords
from tarapp.pages.layout import Row
from tarapp.pages.office import find_office
from tarapp.pages.sources import FileSource, OfficeSource, Source, TextSource, convert_together

TEXT_ONLY = "TEXT ONLY. These pages give the text of the original file, without its layout or pictures."
MESSAGES = (Kind.EMAIL, Kind.CALENDAR, Kind.CONTACT)
OFFICE = (Kind.WORD, Kind.PRESENTATION, Kind.SPREADSHEET)
_NATIVE = (Kind.SPREADSHEET, Kind.MEDIA, Kind.ARCHIVE, Kind.OTHER)
_UNOPENED = (Problem.ENCRYPTED, Problem.CORRUPT, Problem.UNSUPPORTED, Problem.TOO_LARGE)
_LONGEST_TEXT = 2_000_000  # bytes; a larger text file is data, and prints to many hundreds of pages
_MOST_TOGETHER, _MOST_BYTES = 50, 20_000_000
_LABELS = {"sender": "From:", "date": "Date:", "to": "To:", "cc": "CC:", "bcc": "BCC:", "subject": "Subject:"}


def fields_of(document: Document, zone: ZoneInfo) -> dict[str, str]:
    """What describes a document, by the names that redactions use."""
    header = document.header
    named = {name: getattr(header, name) for name in ("subject", "sender", "to", "cc", "bcc")}
    return named | {"date": _in_zone(header.date, zone), "file_name": document.file_name}


def was_sent(document: Document) -> bool:
    header = document.header
    return bool(header.date and header.sender and (header.to or document.kind is Kind.EMAIL))


def _in_zone(date: datetime | None, zone: ZoneInfo) -> str:
    try:
        return date.astimezone(zone).isoformat() if date else ""
    except OverflowError:  # the first or last day that Python knows, which mail programs write for "none"
        return ""


def text_source(
    matter: Matter, document: Document, text: str, attachments: Sequence[tuple[str, str]], fields: Mapping[str, str]
) -> TextSource:
    """`attachments` gives the key of each, and the name to print."""
    if document.kind not in MESSAGES:
        plain = document.kind is Kind.TEXT
        return TextSource((), text, "" if plain else TEXT_ONLY, fixed_pitch=plain and "   " in text)
    shown = dict(fields)
    if shown["date"]:
        date = datetime.fromisoformat(shown["date"]).astimezone(matter.time_zone)
        shown["date"] = f"{date:%A, %B} {date.day}, {date:%Y %H:%M:%S %Z}"
    rows = [Row(label, shown[name], name) for name, label in _LABELS.items() if shown[name]]
    rows += [
        Row("" if at else "Attachments:", name or "(no name)", attachment_field(key))
        for at, (key, name) in enumerate(attachments)
    ]
    return TextSource(tuple(rows), text)


def goes_natively(document: Document, has_text: bool) -> bool:
    """Whether pages would do it no justice."""
    unopened = document.problem in _UNOPENED and not (has_text and document.kind in MESSAGES)
    return unopened or document.kind in _NATIVE or (document.kind is Kind.TEXT and document.size > _LONGEST_TEXT)


def picture_source(matter: Matter, document: Document, scratch: Path | None) -> Source | None:
    """What shows the document as it looks, if anything can. An Office file is converted in `scratch`."""
    if files := page_files(matter, document):
        return FileSource(files[0], passwords(matter))
    if scratch and document.kind in OFFICE and document.original and find_office():
        return OfficeSource(matter.original(document), document.file_name, scratch / f"{document.key}.pdf")
    return None


def converting(matter: Matter, documents: Sequence[Document], scratch: Path, workers: Workers) -> Job[None]:
    """Convert Office files ahead of their opening, many at a time."""
    together, done = min(_MOST_TOGETHER, ceil(len(documents) / workers.count)), 0

    def batches() -> Iterator[tuple[int, list[OfficeSource], bool]]:
        batch: list[OfficeSource] = []
        for at, document in enumerate(documents, 1):
            if isinstance(source := picture_source(matter, document, scratch), OfficeSource):
                batch.append(source)
            full = len(batch) == together or sum(len(it.data) for it in batch) > _MOST_BYTES
            if batch and (full or at == len(documents)):
                yield at, batch, True
                batch = []

    for result in pooled(workers, convert_together, batches()):
        done = result[0] if result else done
        yield Progress("Converting Office files", done, len(documents))
