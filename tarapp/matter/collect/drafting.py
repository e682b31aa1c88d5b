"""An import's work in the worker processes: reading, tokenising and compressing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from tarapp.domain.items import Disposition, Extraction, Kind, Problem
from tarapp.ingest import limits
from tarapp.ingest.containers import HEAD, is_container
from tarapp.ingest.entries import Entry, Record, Span, StoredMessage, Unread, mark_of
from tarapp.ingest.families import Member, Opener, failed, key_of
from tarapp.ingest.mail.mbox import unquote
from tarapp.ingest.records import name_of, open_record
from tarapp.ingest.workers import Failure, Staged
from tarapp.learn.features import featurise
from tarapp.store.contents import pack_original, pack_text
from tarapp.store.index import index_entry
from tarapp.store.intake import Arrival, Body, Draft, document_columns
from tarapp.text.words import words

_SMALL = 1 << 20


class Task(NamedTuple):
    entry: Entry
    passwords: tuple[str, ...]
    failures: Mapping[int, Failure]
    key: str = ""  # of the document that is being read again


class _Opened(NamedTuple):
    entry: Entry
    members: list[Member]
    images: bytes | None = None


def _open(task: Task) -> _Opened | Arrival | None:
    entry, content = task.entry, task.entry.content
    opener = Opener(task.passwords, task.failures)
    if isinstance(content, Record):
        return _Opened(entry, *open_record(content, opener))
    try:
        data = _content(entry.name, content, whole=bool(task.key))
    except OSError as error:
        entry, data = entry._replace(stamp=0), Unread(Problem.MISSING, f"{error.strerror or error}.")
    if isinstance(data, Unread):
        return unread(entry, Extraction(Kind.OTHER, problem=data.problem, detail=data.detail))
    return None if data is None else _Opened(entry, opener.family(entry.name, data, task.key))


def _pack(opened: _Opened | Arrival | None) -> Arrival | None:
    if not isinstance(opened, _Opened):
        return opened
    drafts = [draft(member) for member in opened.members]
    if opened.images:
        drafts[0] = drafts[0]._replace(images=pack_original(opened.images))
    return _arrival(opened.entry, drafts)


draft_entry = Staged(_open, _pack)  # gives None for a container, which the caller lists


def _content(name: str, content: Span | StoredMessage | Unread, whole: bool) -> bytes | Unread | None:
    if isinstance(content, Unread):
        return content
    if isinstance(content, StoredMessage):
        from tarapp.ingest.mail.pst import stored_mail

        return stored_mail(content)
    data = content.read(_SMALL)
    if not whole and is_container(name, content, data[:HEAD]):
        return None
    if content.size > limits.FILE_BYTES:
        return Unread(Problem.TOO_LARGE, "It is larger than the limit of 1 GB, and was left at its source.")
    data = content.read() if content.size > _SMALL else data
    return unquote(data) if content.quoted else data


def unread(
    entry: Entry, content: Extraction, data: bytes | None = None, disposition: Disposition = Disposition.EXCLUDED
) -> Arrival:
    """A file of which only the name is known. With a problem it is a document, and otherwise has `disposition`."""
    facts = (
        (b"file", data) if data else (b"unread", ascii((entry.source_id, entry.custodian, entry.content.size)).encode())
    )
    member = Member(
        key_of(*facts), "", "", entry.name, data, content, Disposition.DOCUMENT if content.problem else disposition
    )
    return _arrival(entry, [draft(member)._replace(size=entry.content.size)])


def crashed(entry: Entry, failure: Failure) -> Arrival:
    """What is kept of a file that no worker survived."""
    content = entry.content
    if isinstance(content, Record):
        found = replace(failed(failure), header=content.header, fields=content.fields)
        return _arrival(entry, [draft(Member(content.key, content.parent, "", name_of(content), None, found))])
    return unread(entry, failed(failure), kept(entry))


def kept(entry: Entry) -> bytes | None:
    """A file's bytes, if they can be stored."""
    try:
        return (
            entry.content.read()
            if isinstance(entry.content, Span) and entry.content.size <= limits.FILE_BYTES
            else None
        )
    except OSError:
        return None


def _arrival(entry: Entry, drafts: list[Draft]) -> Arrival:
    first, row = drafts[0], entry.content
    if isinstance(row, Record):  # it is the same row wherever its file lies
        return Arrival(entry.source_id, entry.source_path, row.custodians, mark_of(row.key), 0, drafts)
    identity = mark_of(entry.source_path, first.original[0] if first.original else bool(first.body))
    return Arrival(entry.source_id, entry.source_path, (entry.custodian,), identity, entry.stamp, drafts)


def draft(member: Member) -> Draft:
    place = member.key, member.parent, member.trail.encode(errors="replace").decode(), member.disposition.value
    if member.disposition is not Disposition.DOCUMENT:
        return Draft(*place, member.content.detail)
    original = None if member.data is None else pack_original(member.data)
    return Draft(*place, "", body(member.content, member.name), len(member.data or member.content.text), original)


def body(content: Extraction, file_name: str) -> Body:
    """Only the header, the file's name and the text reach the index and the model: never a path or a folder."""
    header, text = content.header, content.text
    split = words(text)
    return Body(
        document_columns(content, file_name),
        pack_text(text),
        index_entry(header, file_name, split),
        featurise(header, file_name, split, text),
    )
