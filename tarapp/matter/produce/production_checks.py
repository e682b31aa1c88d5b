"""The check before production. Only a recorded decision gets past it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import permutations

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.calls import Call, How
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event
from tarapp.domain.items import Kind, Problem
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.productions import Treatment
from tarapp.domain.redactions import Redaction
from tarapp.matter.coding import Coding
from tarapp.matter.matter import Matter
from tarapp.matter.produce.outgoing import Outgoing, origin_of, outgoing, remains_of
from tarapp.matter.produce.printing import fields_of
from tarapp.matter.produce.privilege import PASSED_OVER, suspects, why_suspected
from tarapp.matter.produce.production_plan import Plan
from tarapp.matter.produce.protection import REDACTION, Protection
from tarapp.matter.produce.redaction import recovering
from tarapp.matter.review.pages import page_file_hash
from tarapp.matter.review.queues import InOrder, Served
from tarapp.output.burning import covers
from tarapp.output.leaks import LeakFinder, Secret, shared_passages
from tarapp.search.quotes import messages

DECISION = "production-decision"  # {"concern", "reason", "documents" and, for each, one of the "causes"}
_SHOW_CHILDREN = (Kind.WORD, Kind.PRESENTATION, Kind.SPREADSHEET)
_WHOLE = (Treatment.PAGES, Treatment.NATIVE)
_ENCODED = re.compile(r"\n(?:[> ]*(?:[A-Za-z0-9+/]{72,76}|M[!-`][ -`]{59})\r?\n){2}")  # base64, or uuencode


class Concern(StrEnum):
    CONFLICT = "conflict"
    LOST_PAGES = "lost-pages"
    UNREAD = "unread"
    PRIVILEGE = "privilege"
    QUOTED = "quoted"
    UNSEEN = "unseen"

    @property
    def heading(self) -> str:
        return _WORDING[self][0]

    @property
    def advice(self) -> str:
        return _WORDING[self][1]

    @property
    def can_be_overridden(self) -> bool:
        return self not in (Concern.CONFLICT, Concern.LOST_PAGES)


_WORDING = {
    Concern.CONFLICT: ("Reviewers disagree", "Settle the call or the privilege call first."),
    Concern.LOST_PAGES: (
        "Redactions without their pages",
        "They were drawn on page images that this copy does not hold. Remove them, then redact again.",
    ),
    Concern.UNREAD: ("Not read", "They would go out as family members, by a cutoff, a tag, a search or bulk coding."),
    Concern.PRIVILEGE: (
        "Possibly privileged",
        "They name a lawyer, or resemble or are attached to privileged documents, and nobody has cleared them.",
    ),
    Concern.QUOTED: ("Repeat withheld or redacted text", "Withhold or redact them in the same way."),
    Concern.UNSEEN: (
        "Pages may show what is held back",
        "Look at the pages, and draw a box over whatever should not go out.",
    ),
}


@dataclass(frozen=True, slots=True)
class Finding:
    concern: Concern
    number: int
    detail: str
    source: int = 0  # the withheld or redacted document
    cause: str = ""  # a decision covers a finding only while this stays the same


class Stopped(TarappError):
    def __init__(self, findings: Sequence[Finding]):
        self.findings = findings
        lines = ["Nothing was produced."]
        for concern in Concern:
            found = {finding.number: finding for finding in findings if finding.concern is concern}
            if found:
                lines.append(f"{concern.heading} ({concern}): {len(found):,}. {concern.advice}")
                lines += [f"  {control_number(it.number)}: {it.detail}" for it in list(found.values())[:5]]
                lines += [f"  and {len(found) - 5:,} more"] * (len(found) > 5)
        super().__init__("\n".join(lines))


def decide(matter: Matter, findings: Iterable[Finding], reason: str) -> None:
    """Record that these may go out all the same."""
    findings = list(findings)
    if not reason.strip():
        raise TarappError("A decision to produce these anyway needs a reason. It is kept in the matter's record.")
    entries = []
    for concern in Concern:
        if found := [finding for finding in findings if finding.concern is concern]:
            if not concern.can_be_overridden:
                raise TarappError(f"{concern.heading}: this cannot be overridden. {concern.advice}")
            keys, causes = matter.catalogue.keys_of([it.number for it in found]), [it.cause for it in found]
            payload = {"concern": concern, "reason": reason.strip(), "documents": keys, "causes": causes}
            entries.append((DECISION, payload, ()))
    matter.ledger.append_all(entries)


def undecided(matter: Matter, findings: Sequence[Finding]) -> list[Finding]:
    decided = {
        (event.payload["concern"], *pair)
        for event in matter.ledger.standing(DECISION)
        for pair in zip(event.payload["documents"], event.payload["causes"], strict=True)
    }
    keys = matter.catalogue.keys_of([finding.number for finding in findings])
    return [it for it, key in zip(findings, keys, strict=True) if (it.concern, key, it.cause) not in decided]


def _cause(coding: Coding, number: int) -> str:
    marks = coding.register(REDACTION).standing([number])
    return " ".join([*coding.catalogue.keys_of([number]), *sorted(mark.hash[:8] for mark in marks)])


def _unread(coding: Coding, going: Mask) -> Mask:
    """A call on a single document counts, even from a spreadsheet. Coding many at a stroke does not."""
    called = coding.calls.marked & ~coding.calls.where(Call.SKIP)
    unread = going & ~(called & coding.calls.read) & ~coding.privileged.read
    imported = np.zeros_like(unread)
    marks = set(coding.calls.standing(np.flatnonzero(unread & called)))
    for mark in sorted(marks, key=lambda mark: (mark.time, mark.sequence)):
        imported[coding.numbers_of(mark)] = mark.payload.get("how") == How.IMPORTED
    return unread & ~(imported & called)


class UnreadQueue(InOrder):
    """Those of some documents that would stop a production as unread, bulk-coded and culled ones too."""

    name, title = "production", "Not read, in the production"
    follows_families = False
    when_empty = "Every one of these has been read, or skipped."

    def __init__(self, matter: Matter, among: Mask):
        super().__init__(matter)
        self._among = among.copy()

    def members(self, coding: Coding) -> Mask:
        return _unread(coding, coding.catalogue.fit(self._among) & coding.visible)

    def record(self, served: Served, call: Call, seconds: float) -> Event:
        self._among[served.number] = False
        if call is Call.SKIP and self.matter.coding.call(served.number):  # passing over it must not uncode it
            return self.matter.ledger.append(PASSED_OVER, {"queue": self.name})
        return super().record(served, call, seconds)


def gathering_secrets(matter: Matter, protection: Protection) -> Job[LeakFinder]:
    """Of the whole matter: a privileged email need not be responsive to be quoted in one that is."""
    numbers, finder = np.flatnonzero(protection.withheld | protection.redacted), LeakFinder()
    for done, (document, text) in enumerate(zip(matter.documents(numbers), matter.texts(numbers), strict=True)):
        if not done % 20:
            yield Progress("Reading what is held back", done, len(numbers))
        passages = None
        if redactions := protection.redactions.get(document.number):
            fields = fields_of(document, matter.time_zone)
            passages = [*remains_of(matter, document.number, redactions).telltales()]
            passages += [fields[name] for name in ("subject", "file_name") if name in redactions.fields]
        origin = origin_of(document, document.header.subject)
        said = [text] if origin.sent is None else [message.text for message in messages(text)]
        finder.guard(Secret(origin, said, document.file_name, passages))
    return finder


def leak_findings(coding: Coding, finder: LeakFinder) -> Iterator[Finding]:
    for number, source, likeness in finder.leaks():
        detail = f"It {likeness} {control_number(source)}."
        if number == source:
            detail = "Words that are redacted in one place still show in another."
        yield Finding(Concern.QUOTED, number, detail, source, _cause(coding, source))


def words_in_common(matter: Matter, finding: Finding) -> list[str]:
    """What the document shares with the withheld or redacted one, so that a signature can be told from advice."""
    pair = [finding.number, finding.source]
    if finding.source in (0, finding.number) or not matter.coding.visible[pair].all():
        return []
    return shared_passages(*map(matter.text, pair))


def _unlike_copies(matter: Matter, protection: Protection, going: Mask) -> Iterator[Finding]:
    """A box may cover handwriting or a picture, which no search for its words would find in another copy."""
    copies: defaultdict[str, defaultdict[tuple[Redaction, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for document in matter.documents(list(protection.redactions)):
        if document.original:
            copies[document.original][protection.redactions[document.number].boxes].append(document.number)
    for ways in copies.values():
        for (boxes, numbers), (others, (source, *_)) in permutations(ways.items(), 2):
            if not all(covers(boxes, box) for box in others):
                detail = f"It is a duplicate of {control_number(source)}, which has a redaction that it lacks."
                cause = _cause(protection.coding, source)
                yield from (Finding(Concern.QUOTED, it, detail, source, cause) for it in numbers if going[it])


def _unseen(matter: Matter, coding: Coding, item: Outgoing, compared: bool) -> Iterator[Finding]:
    number = item.document.number
    if item.redactions.unplaced:
        detail = "A redacted term is in its text, but was not found on its pages."
        yield Finding(Concern.UNSEEN, number, detail, cause=_cause(coding, number))
    if _ENCODED.search(item.text):
        yield Finding(Concern.UNSEEN, number, "Its text holds an encoded file, which nobody can read.", cause="code")
    if compared and item.document.problem is Problem.AWAITING_OCR and item.treatment in _WHOLE:
        yield Finding(
            Concern.UNSEEN, number, "It is a scan that OCR has not read, so it cannot be checked.", cause="ocr"
        )
    pictured = item.embeds and item.document.kind in _SHOW_CHILDREN and item.treatment is not Treatment.WITHHELD
    if pictured and (item.redactions or page_file_hash(matter, item.document)):
        yield Finding(Concern.UNSEEN, number, "It embeds a withheld or redacted file, which its pages may picture.")


def checking(matter: Matter, plan: Plan) -> Job[list[Finding]]:
    """What stops this production, leaving out what has been decided."""
    protection, coding, going = plan.protection, plan.protection.coding, plan.going
    listed = coding.catalogue.mask(plan.numbers) & coding.visible
    disputed = listed & (coding.privileged.conflicts | coding.calls.conflicts)
    findings = [Finding(Concern.CONFLICT, number, "Its calls differ.") for number in np.flatnonzero(disputed).tolist()]
    for number in np.flatnonzero(going & protection.redacted).tolist():
        if not (yield from recovering(matter, number, protection.redactions[number])):
            findings.append(Finding(Concern.LOST_PAGES, number, "Its page images are missing."))
    for number in np.flatnonzero(_unread(coding, going)).tolist():
        why = (
            "It was chosen without being read." if plan.chosen[number] else "It is in the family of a chosen document."
        )
        findings.append(Finding(Concern.UNREAD, number, why))
    yield Progress("Screening for privilege")
    suspected = suspects(matter, coding)
    numbers = np.flatnonzero(suspected.all & going & ~protection.held).tolist()
    for number, why in zip(numbers, why_suspected(matter, numbers), strict=True):
        cause = "list" if suspected.listed[number] else "attached" if suspected.attached[number] else "model"
        findings.append(Finding(Concern.PRIVILEGE, number, why, cause=cause))
    finder, done = (yield from gathering_secrets(matter, protection)), 0
    for at, family in enumerate(outgoing(matter, protection, plan.numbers)):
        if not at % 50:
            yield Progress("Looking for withheld text", done, len(plan.numbers))
        done += len(family)
        for item in family:
            findings += _unseen(matter, coding, item, bool(finder))
            if finder and item.treatment is not Treatment.WITHHELD:
                text = "\n".join([item.text, *item.fields.values(), *item.custodians])
                finder.see(item.origin, text, item.treatment is Treatment.REDACTED, item.is_reply)
    return undecided(matter, [*findings, *leak_findings(coding, finder), *_unlike_copies(matter, protection, going)])
