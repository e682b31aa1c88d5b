"""Redacting every hit of a term or a pattern: find the hits, let a reviewer choose, then redact those."""

import secrets
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.calls import How
from tarapp.domain.documents import Document
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event
from tarapp.domain.items import Kind
from tarapp.domain.jobs import Job, Progress, finish
from tarapp.domain.redactions import FIELD_LABELS, HIDDEN, KeptPage, Redaction, Redactions
from tarapp.matter.matter import Matter
from tarapp.matter.produce.pooling import every_core
from tarapp.matter.produce.printing import OFFICE, converting, fields_of
from tarapp.matter.produce.protection import REDACTION
from tarapp.matter.produce.redaction import Canvas, checked_reason, entry_adding
from tarapp.output.burning import Remains, by_line
from tarapp.output.patterns import PATTERN_LABELS, Letters, pattern_spans, squeezed, unescaped
from tarapp.store.kept_pages import kept_digests, load_kept_pages
from tarapp.text.highlights import Span
from tarapp.text.words import words

MOST_HITS = 50_000
_CONTEXT = 60


@dataclass(frozen=True, slots=True)
class Hit:
    """Some words in one document. Redacting it takes every place where they stand there."""

    number: int
    words: str
    times: int
    where: str
    context: str


@dataclass(frozen=True)
class Outcome:
    documents: int
    boxes: int
    unplaced: list[int]  # documents with a hit that could not be found on their pages, yet may show
    marks: list[Event]


def finding_hits(
    matter: Matter, terms: Sequence[str] = (), patterns: Sequence[str] = (), among: Mask | None = None
) -> Job[list[Hit]]:
    if unknown := set(patterns) - PATTERN_LABELS.keys():
        raise TarappError(f"There is no pattern {min(unknown)!r}. The patterns are {', '.join(PATTERN_LABELS)}.")
    if not (terms or patterns) or not all(map(squeezed, terms)):
        raise TarappError("Give a term with letters or digits in it, or choose a pattern.")
    coding, zone, hits = matter.coding, matter.time_zone, []
    numbers = np.flatnonzero(coding.visible if among is None else coding.visible & coding.catalogue.fit(among))
    for done, (document, text) in enumerate(zip(matter.documents(numbers), matter.texts(numbers), strict=True)):
        if not done % 50:
            yield Progress("Looking for hits", done, len(numbers))
        found: dict[str, tuple[str, str, str]] = {}
        times = Counter[str]()
        properties = "\n".join(document.fields.values()) * (document.kind in OFFICE)  # its native holds them
        for name, value in {"": text, **fields_of(document, zone), "date": "", HIDDEN: properties}.items():
            for start, end in _spans(value, terms, patterns, name == "file_name"):
                around = value[max(0, start - _CONTEXT // 2) : end + _CONTEXT].split()
                whole = around[start > _CONTEXT // 2 : len(around) - (end + _CONTEXT < len(value))]  # the ends are cut
                context = " ".join(whole or around)
                spelled = " ".join(value[start:end].split())
                found.setdefault(squeezed(spelled), (spelled, FIELD_LABELS.get(name, "Text"), context))
                times[squeezed(spelled)] += 1
        hits += [Hit(document.number, spelled, times[key], *rest) for key, (spelled, *rest) in found.items()]
        if len(hits) > MOST_HITS:
            raise TarappError(f"There are more than {MOST_HITS:,} hits, too many to review. Look in fewer documents.")
    return hits


def _spans(text: str, terms: Sequence[str], patterns: Sequence[str], is_name: bool) -> Iterator[Span]:
    if text:
        letters = " ".join(map(squeezed, {text, unescaped(text)})) if terms else ""
        if likely := [term for term in terms if squeezed(term) in letters]:
            placed = Letters(text)
            for term in likely:  # file names run words together
                yield from placed.find(term, inside_words=is_name and len(squeezed(term)) > 3)
        for name in patterns:
            yield from pattern_spans(name, text)


def redacting_hits(matter: Matter, hits: Sequence[Hit], reason: str) -> Job[Outcome]:
    """All or nothing, as one action for undo."""
    reason, wanted = checked_reason(reason), defaultdict(list)
    made: dict[int, Redactions] = {}
    for hit in hits:
        wanted[hit.number].append(hit.words)
    with tempfile.TemporaryDirectory(dir=matter.scratch, ignore_cleanup_errors=True) as scratch:
        office = (document for document in matter.documents(list(wanted)) if document.kind in OFFICE)
        with every_core() as workers:
            new = [document for document in office if not kept_digests(matter.store, document.number)]
            yield from converting(matter, new, Path(scratch), workers)
        for number, terms in wanted.items():
            yield Progress("Redacting", len(made), len(wanted))
            with closing(Canvas(matter, number, Path(scratch))) as canvas:
                digest = finish(canvas.keeping())
            pages = load_kept_pages(matter.store, number, digest, images=False)
            made[number] = _placed(matter, canvas.document, digest, pages, terms, reason)
    details = {"how": How.BULK, "action": secrets.token_hex(4)}
    with matter.ledger.lock:
        marks = matter.ledger.append_all(
            [entry_adding(matter, number, more, **details) for number, more in made.items()]
        )
    unplaced = [number for number, more in made.items() if more.unplaced]
    return Outcome(len(made), sum(len(more.boxes) for more in made.values()), unplaced, marks)


def undo_hits(matter: Matter, marks: Sequence[Event]) -> None:
    with matter.ledger.lock:
        standing = set(matter.ledger.standing(REDACTION))
        if not standing.issuperset(marks):
            raise TarappError("These redactions have changed since. Remove them document by document.")
        matter.ledger.undo(marks)


def _placed(
    matter: Matter, document: Document, digest: str, pages: Sequence[KeptPage], terms: Sequence[str], reason: str
) -> Redactions:
    on_pages = Letters("\n".join(page.text.text for page in pages))  # a hit may run over the foot of a page
    starts = [0, *accumulate(len(page.text.text) + 1 for page in pages)]
    in_text, printed = Letters(matter.text(document.number)), {name for page in pages for name in page.places}
    boxes, fields, missing = [], {}, []
    for term in terms:
        # A pattern's hit can be part of a longer word, as in SSN123-45-6789.
        inside = not any(in_text.find(term)) and any(in_text.find(term, inside_words=True))
        spans = list(on_pages.find(term, inside or (squeezed(term).isdigit() and len(squeezed(term)) > 6)))
        for start, end in spans:
            for index in range(np.searchsorted(starts, start, "right") - 1, np.searchsorted(starts, end)):
                found = pages[index].text.boxes(max(start - starts[index], 0), end - starts[index])
                boxes += [Redaction(index, box, reason) for box in by_line(found)]
        missing += [term] * (len(spans) < len(list(in_text.find(term, inside))))
        for name, value in fields_of(document, matter.time_zone).items():
            if name not in printed and name != "date" and any(Letters(value).find(term, name == "file_name")):
                fields[name] = reason
    if missing or not (boxes or fields):
        fields[HIDDEN] = reason
    placed = Redactions(digest, tuple(boxes), fields)
    if HIDDEN not in fields:
        return placed
    disguised = document.kind is Kind.SPREADSHEET or any(page.pictured for page in pages)  # by a format or a picture
    return replace(placed, unplaced=disguised or _partly_shown(missing, placed, pages))


def _partly_shown(terms: Sequence[str], placed: Redactions, pages: Sequence[KeptPage]) -> bool:
    """A hit that is not on the pages may be hidden, or else cut short by a cell or split by a page's footer."""
    starts = {word[:4] for word in words(Remains(placed, pages).text)}
    return any(word[:4] in starts for term in terms for word in words(term))
