"""Changes what is known of documents, by OCR, a password or an overlay. No key or call changes."""

import secrets
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np

from tarapp.domain.documents import Document
from tarapp.domain.items import Extraction, Kind, Problem
from tarapp.domain.jobs import Job
from tarapp.ingest import limits
from tarapp.ingest.entries import Entry, Record, Span
from tarapp.ingest.records import overlaid
from tarapp.ingest.rows import LoadFile
from tarapp.learn import features
from tarapp.loadfile.deficiencies import Deficiency, Fault
from tarapp.loadfile.encoding import decode
from tarapp.matter.collect.drafting import body
from tarapp.matter.collect.intake import Intake
from tarapp.matter.ids import match_ids
from tarapp.matter.matter import Matter
from tarapp.store.intake import Draft, save_revision
from tarapp.store.sources import scanned_pages, source_of


def replace_text(matter: Matter, changes: Iterable[tuple[int, str, Problem | None, str]]) -> None:
    """Give documents a new (number, text, problem, detail), in the index and the model too."""
    for number, text, problem, detail in changes:
        document = matter.document(number)
        _revise(matter, document, replace(_content(matter, document), text=text, problem=problem, detail=detail))
    matter.documents_changed()


def _content(matter: Matter, document: Document) -> Extraction:
    pages = scanned_pages(matter.store, document.number)
    about = document.problem, document.detail, document.hidden, pages, document.fields
    return Extraction(document.kind, matter.text(document.number), document.header, (), *about)


def _revise(matter: Matter, document: Document, content: Extraction, custodians: tuple[str, ...] = ()) -> None:
    if matter.catalogue.present[document.number]:  # never bring back what was purged
        first = Draft(document.key, "", "", "", "", body(content, document.file_name))
        save_revision(matter.store, document.number, [first], custodians, features.VERSION)


def unlock(matter: Matter, intake: Intake, numbers: Iterable[int]) -> Job[None]:
    """Read encrypted documents again, from their stored originals."""
    for document in matter.documents(np.fromiter(numbers, np.int64)):
        if document.original is None:
            continue
        copy = matter.scratch / secrets.token_hex(8)
        try:
            span = Span(str(copy), 0, copy.write_bytes(matter.original(document)))
            yield from _unlock(matter, intake, document, span)
        finally:
            copy.unlink(missing_ok=True)
        intake.done += 1
        yield intake.progress


def _unlock(matter: Matter, intake: Intake, document: Document, span: Span) -> Job[None]:
    entry = Entry(document.source_id, document.source_path, next(iter(document.custodians), ""), span, 0)
    before = _content(matter, document)
    if document.kind is Kind.ARCHIVE and document.parent is None:  # its members are families of their own
        intake.source = source_of(matter.store, document.number)
        listing = yield from intake.take_container(entry, again=True)
        intake.flush()
        if listing.problem is None:
            names = "\n".join(name for name, _ in listing.members)
            text = f"This archive was opened with a password. Its files are documents of their own:\n\n{names}"
            _revise(matter, document, replace(before, text=text, problem=None, detail=""))
            intake.counts["updated"] += 1
        return
    if document.fields:  # a load file's text and metadata stand
        name = document.file_name or document.source_id
        row = Record(document.source_id, document.key, document.header, name, before.text, native=span)
        entry = entry._replace(content=replace(row, fields=document.fields))
    else:
        entry = entry._replace(source_id=document.file_name)
    arrival = yield from intake.recovered(entry, None, document.key)
    assert arrival
    first = arrival.drafts[0]
    if first.body and (first.problem != Problem.ENCRYPTED or len(arrival.drafts) > 1):
        intake.counts += save_revision(matter.store, document.number, arrival.drafts, (), features.VERSION)
        intake.counts["updated"] += first.problem != Problem.ENCRYPTED


def overlay(matter: Matter, intake: Intake, load_file: LoadFile) -> Job[None]:
    """A blank cell changes nothing, and a row that names no document is reported."""
    entries = load_file.entries(intake.custodian)
    while some := list(islice(entries, 200)):
        numbers = match_ids(matter, [entry.source_id for entry in some])
        for entry in some:
            row = entry.content
            assert isinstance(row, Record)
            if entry.source_id not in numbers:
                line, detail = int(entry.source_path.rpartition(" ")[2]), "The overlay names no document of the matter."
                load_file.deficiencies.append(Deficiency(load_file.name, line, entry.source_id, Fault.BAD_ROW, detail))
            elif row.problem is not Problem.CORRUPT:
                yield from _overlay(matter, intake, matter.document(numbers[entry.source_id]), entry, row)
                intake.counts["updated"] += 1
            intake.done += 1
            yield intake.progress


def _overlay(matter: Matter, intake: Intake, document: Document, entry: Entry, row: Record) -> Job[None]:
    before = _content(matter, document)
    header, fields = overlaid(before.header, row.header), {**before.fields, **row.fields}
    custodians = tuple(filter(None, row.custodians))
    document = replace(document, file_name=row.file_name or document.file_name)
    if not (row.native or row.images):
        text = row.text or (row.text_file and decode(row.text_file.read(limits.TEXT_CHARACTERS)))
        if text:
            before = replace(before, text=text, problem=None, detail="", scanned_pages=())
        _revise(matter, document, replace(before, header=header, fields=fields), custodians)
        return
    joins_native = not row.native and document.original and document.kind is not Kind.IMAGE
    outdated = row.text_file or (before.scanned_pages and not joins_native)  # OCR's text goes with its pages
    text = row.text or ("" if outdated else before.text)
    row = replace(
        row, key=document.key, header=header, fields=fields, file_name=document.file_name, text=text, has_children=True
    )
    arrival = yield from intake.recovered(entry._replace(content=row), None)
    assert arrival
    [first] = arrival.drafts
    if joins_native:
        revised = replace(
            before, header=header, fields=fields, text=decode(row.text_file.read()) if row.text_file else text
        )
        first = first._replace(body=body(revised, document.file_name), original=None, images=first.original)
    save_revision(matter.store, document.number, [first], custodians, features.VERSION)
