"""What may not go out: the one place that decides whether a document is withheld or redacted."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import How
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Event
from tarapp.domain.pages import Box
from tarapp.domain.redactions import Redaction, Redactions
from tarapp.matter.coding import PRIVILEGED, SEQUESTERED, Coding
from tarapp.matter.matter import DOCUMENTS, Matter
from tarapp.matter.produce.bates import CLAWED_BACK

REDACTION = "redaction"  # all of a document's redactions, or None
RELEASE = "release"  # True: produce with redactions. Its "basis" lists the marks that the reviewer had in view
LEGEND = "confidentiality"  # the words to stamp
PROTECTING = frozenset({PRIVILEGED, REDACTION, RELEASE, CLAWED_BACK, SEQUESTERED, DOCUMENTS})
AT_ODDS = "at odds"  # in place of a digest: the boxes were drawn on different page images


def as_value(redactions: Redactions) -> dict[str, Any] | None:
    boxes = [[page, *(round(edge, 5) for edge in box), reason] for page, box, reason in redactions.boxes]
    value = {"pages": redactions.pages, "boxes": boxes, "fields": redactions.fields, "unplaced": redactions.unplaced}
    return value if redactions else None


def _joined(values: Iterable[dict[str, Any] | None]) -> Redactions:
    found = [value for value in values if value]
    digests = {value["pages"] for value in found}
    boxes = (Redaction(page, Box(*box), reason) for value in found for page, *box, reason in value["boxes"])
    return Redactions(
        AT_ODDS if len(digests) > 1 else max(digests, default=""),
        tuple(dict.fromkeys(boxes)),
        {name: reason for value in found for name, reason in value["fields"].items()},
        any(value["unplaced"] for value in found),
    )


def redactions_of(coding: Coding, number: int) -> Redactions:
    """Where two reviewers redacted apart, all that either redacted stands."""
    return _joined(mark.payload.get("value") for mark in coding.register(REDACTION).standing([number]))


def _holds(coding: Coding, number: int) -> list[str]:
    """The marks that keep a document back."""
    marks = (mark for kind in (PRIVILEGED, CLAWED_BACK) for mark in coding.register(kind).standing([number]))
    return [mark.hash for mark in marks if mark.payload["value"]]


def is_released(matter: Matter, number: int) -> bool:
    """A release lapses if one of its redactions is taken away, or the document is held back anew."""
    coding = matter.coding
    if not coding.register(RELEASE).value(number) or coding.privileged.conflicts[number]:
        return False
    now = redactions_of(coding, number)
    for mark in coding.register(RELEASE).standing([number]):
        basis = [matter.ledger.by_hash.get(digest) for digest in mark.payload.get("basis", ())]
        then = _joined(event.payload.get("value") for event in basis if event and event.kind == REDACTION)
        kept = {box[:2] for box in then.boxes} <= {box[:2] for box in now.boxes} and {*then.fields} <= {*now.fields}
        if then and kept and set(_holds(coding, number)) <= set(mark.payload["basis"]):
            return True
    return False


def release(matter: Matter, number: int, released: bool = True) -> None:
    """Mark a privileged document Produce with redactions, or take that back."""
    with matter.ledger.lock:
        coding, name = matter.coding, control_number(number)
        if released and coding.privileged.conflicts[number]:
            raise TarappError(f"Reviewers disagree on whether {name} is privileged. Settle that first.")
        if released and not _holds(coding, number):
            raise TarappError(f"{name} is not coded privileged, so it is not being withheld.")
        if released and not redactions_of(coding, number):
            raise TarappError(f"{name} has no redactions, so it would go out whole. Redact it first.")
        basis = [*_holds(coding, number), *(mark.hash for mark in coding.register(REDACTION).standing([number]))]
        matter.mark(RELEASE, [number], released or None, basis=basis, how=How.READ)


class Protection:
    """How things stand at one moment."""

    def __init__(self, matter: Matter):
        with matter.ledger.lock:
            self.coding = coding = matter.coding
            present = coding.catalogue.present
            self.sequestered: Mask = present & ~coding.visible
            self.privileged: Mask = present & (coding.privileged.where(True) | coding.privileged.conflicts)
            self.held: Mask = self.privileged | (present & ~coding.register(CLAWED_BACK).where(None))
            asked = np.flatnonzero(self.held & coding.register(RELEASE).marked).tolist()
            released = coding.catalogue.mask(number for number in asked if is_released(matter, number))
            self.withheld: Mask = (self.held & ~released) | self.sequestered
            marked = np.flatnonzero(present & ~self.withheld & ~coding.register(REDACTION).where(None)).tolist()
            self.redactions = {number: found for number in marked if (found := redactions_of(coding, number))}
            self.redacted: Mask = coding.catalogue.mask(self.redactions)

    def marks(self, numbers: Numbers) -> list[Event]:
        """The events behind these documents' redactions."""
        return self.coding.register(REDACTION).standing(numbers[self.redacted[numbers]])


def set_legend(matter: Matter, numbers: Iterable[int], legend: str) -> None:
    matter.mark(LEGEND, numbers, checked_legend(legend) or None, how=How.BULK)


def checked_legend(legend: str) -> str:
    if len(legend := " ".join(legend.split())) > 200:
        raise TarappError("A legend can have at most 200 characters.")
    return legend
