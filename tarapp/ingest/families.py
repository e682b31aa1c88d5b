"""Opens a file and everything inside it, at any depth, and gives each its permanent key."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256

from tarapp.domain.items import Disposition, Extraction, Kind, Part, Problem
from tarapp.ingest import limits
from tarapp.ingest.archives import is_archive, may_be_archive
from tarapp.ingest.bombs import unpack_unless_bomb
from tarapp.ingest.entries import Listing, Span, Unread
from tarapp.ingest.limits import Allowance
from tarapp.ingest.reading import extract
from tarapp.ingest.workers import Failure, begin_step

_ADDRESS = re.compile(r"[^\s<>;,\"']+@[^\s<>;,\"']+")
_MESSAGES = (Kind.EMAIL, Kind.CALENDAR, Kind.CONTACT)


@dataclass(slots=True)
class Member:
    key: str
    parent: str  # the key of the document that it came inside
    trail: str  # its path below the family's first document
    name: str
    data: bytes | None
    content: Extraction
    disposition: Disposition = Disposition.DOCUMENT


@dataclass
class Opener:
    """Opens one family. `failures` are the files that crashed or hung when it was tried before, by their step."""

    passwords: tuple[str, ...] = ()
    failures: Mapping[int, Failure] = field(default_factory=dict)
    allowance: Allowance = field(default_factory=Allowance.for_family)

    def family(self, name: str, data: bytes, key: str = "") -> list[Member]:
        """The first member is the file itself. Families that are duplicates get the same keys."""
        content = self.read(name, data)
        first = Member(key or fingerprint(content, data), "", "", name, data, content)
        return [first, *self.inside(first)]

    def read(self, name: str, data: bytes) -> Extraction:
        step = int.from_bytes(sha256(data).digest()[:7]) + 1
        if step in self.failures:
            return failed(self.failures[step])
        begin_step(step)
        if may_be_archive(data[:512]) and is_archive(io.BytesIO(data)):
            spool = io.BytesIO()
            listing = unpack_unless_bomb(name, io.BytesIO(data), spool, self.passwords, replace(self.allowance), step)
            return replace(archive_summary(listing), parts=_parts(listing, spool.getvalue()))
        return checked(extract(name, data, self.passwords))

    def inside(self, outer: Member, depth: int = 1) -> list[Member]:
        parts = outer.content.parts
        if not parts:
            return []
        if depth > limits.DEPTH or not self.allowance.take(sum(len(part.data) for part in parts), len(parts)):
            detail = f"What it holds nests more than {limits.DEPTH} deep, or comes to more than 1 GB or 20,000 files."
            outer.content = replace(outer.content, problem=Problem.TOO_LARGE, detail=detail)
            return []
        if outer.trail and outer.content.kind is Kind.ARCHIVE and not outer.content.problem:
            outer.disposition = Disposition.CONTAINER
        parent = outer.key if outer.disposition is Disposition.DOCUMENT else outer.parent
        members: list[Member] = []
        met: Counter[str | bytes] = Counter()
        for part in parts:
            digest = sha256(part.data).digest()
            met.update([digest, part.name])
            key = key_of(outer.key.encode(), digest, b"%d" % met[digest])
            trail = f"{outer.trail}/{part.name}" + (f" ({met[part.name]})" if met[part.name] > 1 else "")
            name = re.split(r"[/\\]", part.name)[-1] if outer.content.kind is Kind.ARCHIVE else part.name
            member = Member(key, parent, trail, name, None, Extraction(Kind.OTHER, detail=part.excluded))
            if part.excluded:
                member.disposition = Disposition.EXCLUDED
            elif part.missing:
                member.content = Extraction(Kind.OTHER, problem=Problem.MISSING, detail=part.missing)
            else:
                member.data, member.content = part.data, self.read(name, part.data)
            members += [member, *self.inside(member, depth + 1)]
        return members


def _parts(listing: Listing, spool: bytes) -> tuple[Part, ...]:
    return tuple(
        Part(name, spool[found.start : found.start + found.size])
        if isinstance(found, Span)
        else Part(name, b"", found.detail)
        for name, found in listing.members
        if isinstance(found, Span | Unread)
    )


def archive_summary(listing: Listing) -> Extraction:
    """An archive or a mail store as a document, which it is only if something in it could not be read."""
    detail = f"{listing.detail} Items taken out: {len(listing.members):,} of {listing.declared:,}.".strip()
    return Extraction(Kind.ARCHIVE, problem=listing.problem, detail=detail if listing.declared else listing.detail)


def failed(failure: Failure) -> Extraction:
    return Extraction(
        Kind.OTHER, problem=Problem.TOO_LARGE if failure.over_limit else Problem.CORRUPT, detail=failure.reason
    )


def checked(content: Extraction) -> Extraction:
    """Nothing is empty or cut short without a problem that says so."""
    if not content.text.isascii():  # macOS writes accents apart from their letters
        content = replace(content, text=unicodedata.normalize("NFC", content.text))
    if len(content.text) > limits.TEXT_CHARACTERS:
        detail = f"Only its first {limits.TEXT_CHARACTERS:,} characters can be searched."
        return replace(content, text=content.text[: limits.TEXT_CHARACTERS], problem=Problem.INCOMPLETE, detail=detail)
    if (
        content.problem
        or content.text.strip()
        or (content.kind in _MESSAGES and (content.header.subject or content.parts))
    ):
        return content
    return replace(content, problem=Problem.NO_TEXT, detail="It holds no text.")


def fingerprint(content: Extraction, data: bytes) -> str:
    """Files are the same if their bytes are. Emails are, if what their readers saw is, with the blind copies."""
    header = content.header
    if content.kind not in _MESSAGES or content.problem or not (header.date and header.sender):
        return key_of(b"file", data)
    people = (_people(names) for names in (header.sender, header.to, header.cc, header.bcc))
    facts = [*people, str(int(header.date.timestamp())), header.subject]
    text = content.text
    body = b" ".join(text.encode().split()) if text.isascii() else " ".join(text.split()).encode(errors="replace")
    attached = sorted(sha256(part.data or part.name.encode(errors="replace")).digest() for part in content.parts)
    return key_of(b"mail", *(fact.encode(errors="replace") for fact in facts), body, *attached)


def _people(names: str) -> str:
    people = names.lower().split("; ")
    if "<" in names or "(" in names:
        people = [
            found[0] if (found := _ADDRESS.search(person.rpartition("<")[2][:400])) else person for person in people
        ]
    return ";".join(sorted(set(people)))


def key_of(*facts: bytes) -> str:
    digest = sha256()
    for fact in facts:
        digest.update(b"%d:" % len(fact))
        digest.update(fact)
    return digest.hexdigest()[:16]
