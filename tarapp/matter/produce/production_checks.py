"""The check before production. Only a recorded decision gets past it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.domain.productions import Treatment
from tarapp.matter.matter import Matter
from tarapp.matter.produce.findings import Concern, Finding
from tarapp.matter.produce.outgoing import Outgoing, outgoing
from tarapp.matter.produce.printing import OFFICE
from tarapp.matter.produce.privilege import suspects, why_suspected
from tarapp.matter.produce.production_plan import Plan
from tarapp.matter.produce.protection import Protection
from tarapp.matter.produce.redaction import recovering
from tarapp.matter.produce.repeats import gathering_secrets, leak_findings, origin_of, unlike_copies
from tarapp.matter.produce.unread import unread_among
from tarapp.matter.produce.unseen import unread_secrets, unseen
from tarapp.output.leaks import LeakFinder
from tarapp.output.natives import buried_text
from tarapp.pages.office import find_office
from tarapp.search.quotes import own_text
from tarapp.store.purging import with_same_original

DECISION = "production-decision"  # {"concern", "reason", "documents" and, for each, one of the "causes"}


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


def _possibly_privileged(matter: Matter, protection: Protection, going: Mask) -> Iterator[Finding]:
    coding = protection.coding
    suspected, free = suspects(matter, coding), going & ~protection.held
    numbers = np.flatnonzero(suspected.all & free).tolist()
    for number, why in zip(numbers, why_suspected(matter, numbers), strict=True):
        cause = "list" if suspected.listed[number] else "attached" if suspected.attached[number] else "model"
        yield Finding(Concern.PRIVILEGE, number, why, cause=cause)

    def copies_of(documents: Mask) -> Mask:
        return coding.catalogue.mask(with_same_original(matter.store, np.flatnonzero(documents).tolist())) | documents

    # A privileged email that is not responsive stays behind, so nobody is asked about its attachments.
    copies = copies_of(suspected.attached)
    copies &= ~copies_of(copies & coding.privileged.where(False))
    for number in np.flatnonzero(copies & free & ~suspected.all).tolist():
        yield Finding(Concern.PRIVILEGE, number, "The same file is attached to a privileged document", cause="attached")


def _show(matter: Matter, plan: Plan, finder: LeakFinder, item: Outgoing) -> None:
    document, native = item.document, ""
    origin = origin_of(document, item.fields["subject"])
    asked = plan.natively[document.number] or plan.adds_native(document)
    if item.native_is_safe and (
        asked or item.treatment is Treatment.NATIVE or (document.kind in OFFICE and not find_office())
    ):
        native = "\n".join([buried_text(matter.original(document)), *document.fields.values()])
    own = own_text(item.layout.text) if item.layout and origin.sent is not None else None
    text = "\n".join([item.text, *item.fields.values(), *item.custodians])
    finder.see(origin, text, item.treatment is Treatment.REDACTED, native, own)


def checking(matter: Matter, plan: Plan) -> Job[list[Finding]]:
    """What stops this production, leaving out what has been decided."""
    protection, coding, going = plan.protection, plan.protection.coding, plan.going
    listed = coding.catalogue.mask(plan.numbers) & coding.visible
    disputed = listed & (coding.privileged.conflicts | coding.calls.conflicts)
    findings = [Finding(Concern.CONFLICT, number, "Its calls differ.") for number in np.flatnonzero(disputed).tolist()]
    for number, redactions in protection.redactions.items():
        if not (yield from recovering(matter, number, redactions)) and going[number]:
            findings.append(Finding(Concern.LOST_PAGES, number, "Its page images are missing."))
    for number in np.flatnonzero(unread_among(coding, going)).tolist():
        why = "was chosen without being read" if plan.chosen[number] else "is in the family of a chosen document"
        findings.append(Finding(Concern.UNREAD, number, f"It {why}."))
    yield Progress("Screening for privilege")
    findings += _possibly_privileged(matter, protection, going)
    findings += unread_secrets(protection)
    finder, done = (yield from gathering_secrets(matter, protection)), 0
    for at, family in enumerate(outgoing(matter, protection, plan.numbers)):
        if not at % 50:
            yield Progress("Looking for withheld text", done, len(plan.numbers))
        done += len(family)
        findings += unseen(matter, protection, family, bool(finder))
        for item in family:
            if finder and item.treatment is not Treatment.WITHHELD:
                _show(matter, plan, finder, item)
    return undecided(matter, [*findings, *leak_findings(protection, finder), *unlike_copies(matter, protection, going)])
