"""What can stop a production."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.matter.produce.protection import REDACTION, Protection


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
        "They name a lawyer, or resemble or come with privileged documents, and nobody has cleared them.",
    ),
    Concern.QUOTED: ("Withheld or redacted text is repeated", "Withhold or redact them in the same way."),
    Concern.UNSEEN: (
        "Cannot be checked by their words",
        "Look at each, and redact or withhold whatever should not go out.",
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


def cause_of(protection: Protection, *numbers: int) -> str:
    """It changes when any of these documents is withheld, released or redacted differently."""
    coding = protection.coding
    keys = coding.catalogue.keys_of(numbers)
    held = (key + "!" * bool(protection.withheld[number]) for key, number in zip(keys, numbers, strict=True))
    return " ".join([*held, *sorted(mark.hash[:8] for mark in coding.register(REDACTION).standing([*numbers]))])
