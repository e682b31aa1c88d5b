"""Marks that were made apart and differ. No rule picks between them: the lead does."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.calls import How
from tarapp.domain.events import Event
from tarapp.matter.coding import CALL, NOTE, PRIVILEGED, TAG, Coding
from tarapp.matter.marking import describe
from tarapp.matter.matter import Matter
from tarapp.matter.produce.protection import LEGEND
from tarapp.matter.register import was_read

SETTLED = "conflicts"  # the queue that a mark names if it settled one


@dataclass(frozen=True)
class Conflict:
    number: int
    kind: str
    name: str
    marks: list[Event]  # by reviewer, so that every copy lists them alike

    def __str__(self) -> str:
        return "; ".join(f"{mark.reviewer}: {describe(mark)}" for mark in self.marks)


def _fields(coding: Coding) -> list[tuple[str, str]]:
    """Redactions are not among them: all that anyone redacted stands."""
    return [field for field in coding.fields() if field[0] in (CALL, PRIVILEGED, TAG, NOTE, LEGEND)]


def in_conflict(coding: Coding) -> Mask:
    mask = np.zeros(coding.catalogue.size, bool)
    for field in _fields(coding):
        mask |= coding.register(*field).conflicts
    return mask & coding.visible


def conflicts(matter: Matter) -> Iterator[Conflict]:
    coding = matter.coding
    for number in np.flatnonzero(in_conflict(coding)).tolist():
        yield from conflicts_on(coding, number)


def conflicts_on(coding: Coding, number: int) -> Iterator[Conflict]:
    for kind, name in _fields(coding):
        register = coding.register(kind, name)
        if register.conflicts[number] and len(marks := register.standing([number])) > 1:
            yield Conflict(number, kind, name, sorted(marks, key=lambda mark: (mark.reviewer, mark.hash)))


def uphold(matter: Matter, conflict: Conflict, mark: Event) -> None:
    """Settle a conflict as one reviewer had it. It counts as read if they read it."""
    _settle(matter, conflict, mark.payload["value"], attested=was_read(mark), upholds=mark.hash)


def keep_both_notes(matter: Matter, conflict: Conflict) -> None:
    assert conflict.kind == NOTE
    notes = (f"{mark.reviewer}: {mark.payload['value']}" for mark in conflict.marks if mark.payload["value"])
    _settle(matter, conflict, "\n".join(notes))


def _settle(matter: Matter, conflict: Conflict, value: object, **details: object) -> None:
    matter.require_whole("Settling a conflict")
    named = {"name": conflict.name} if conflict.name else {}
    matter.mark(conflict.kind, [conflict.number], value, how=How.IMPORTED, queue=SETTLED, **named, **details)
