"""The current coding, as a view of the ledger.

A *mark* is any event whose payload holds "documents" (keys) and a "value". It sets one field of those
documents. The field is the event's kind, with its "name" where a kind has many, as tags do.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from tarapp.domain.arrays import Mask, Numbers, distinct
from tarapp.domain.calls import Call
from tarapp.domain.catalogue import Catalogue
from tarapp.domain.events import UNDO, Event, Payload
from tarapp.matter.ledger import Ledger
from tarapp.matter.register import Register

CALL = "call"  # a Call
PRIVILEGED = "privileged"  # True, False once cleared, or None
TAG = "tag"  # True or None
NOTE = "note"
CULLED = "culled"  # named by the cull, so that each can be reversed alone; True or None
SEQUESTERED = "sequestered"
HELD_OUT = "held-out"  # kept out of training
ASSIGNED = "assigned"  # named by the reviewer
SCOPE = "request-scope"  # not a mark: {"request": the change that it answers for, "widened", "returned"}
HOT = "Hot"


def is_mark(event: Event) -> bool:
    return "documents" in event.payload and "value" in event.payload


def count_calls(events: Iterable[Event]) -> int:
    return sum(len(event.payload.get("documents", ())) for event in events if event.kind == CALL)


class Coding:
    """It belongs to one catalogue. Take `matter.coding` once and use its `catalogue`, and all sizes agree."""

    def __init__(self, ledger: Ledger, catalogue: Catalogue):
        self.catalogue = catalogue
        self._ledger = ledger
        self._registers: dict[tuple[str, str], Register] = {}
        self.calls = self.register(CALL)
        self.privileged = self.register(PRIVILEGED)
        self.notes = self.register(NOTE)
        self.visible = self.active = catalogue.present  # not sequestered; and not culled either
        self.apply(ledger.events)

    def register(self, kind: str, name: str = "") -> Register:
        if (kind, name) not in self._registers:
            self._registers.setdefault((kind, name), Register(self.catalogue.size, self._ledger.undone))
        return self._registers[kind, name]

    def fields(self) -> list[tuple[str, str]]:
        """The kind and name of each register."""
        return sorted(self._registers.copy())

    def names(self, kind: str) -> list[str]:
        return [name for of_kind, name in self.fields() if of_kind == kind]

    def call(self, number: int) -> Call | None:
        value = self.calls.value(number)
        return Call(value) if value else None

    def tags(self, number: int) -> list[str]:
        return [name for name in self.names(TAG) if self.register(TAG, name).value(number)]

    def history(self, number: int) -> list[Event]:
        """Every mark on a document, oldest first as far as the laptops' clocks can tell."""
        marks = chain.from_iterable(register.history(number) for register in list(self._registers.values()))
        return sorted(marks, key=lambda mark: (mark.time, mark.sequence))

    @property
    def responsive(self) -> Mask:
        return self.calls.where(Call.RESPONSIVE) & self.visible

    @property
    def not_responsive(self) -> Mask:
        return self.calls.where(Call.NOT_RESPONSIVE) & self.visible

    @property
    def skipped(self) -> Mask:
        return self.calls.where(Call.SKIP) & self.active

    @property
    def uncoded(self) -> Mask:
        """In the review, with no call at all."""
        return self.calls.where(None) & self.active

    @property
    def unread(self) -> Mask:
        """In the review, and uncoded or only skipped."""
        return self.uncoded | self.skipped

    @property
    def with_others(self) -> Mask:
        """Assigned to other reviewers, and not to the one who is signed in."""
        theirs, mine = np.zeros(self.catalogue.size, bool), np.zeros(self.catalogue.size, bool)
        for name in self.names(ASSIGNED):
            hand = mine if name.casefold().split() == self._ledger.reviewer.casefold().split() else theirs
            hand |= self.register(ASSIGNED, name).marked
        return theirs & ~mine

    @property
    def culled(self) -> Mask:
        return self.visible & ~self.active

    def entry(
        self, kind: str, numbers: Iterable[int] | Numbers, value: object, **details: object
    ) -> tuple[str, Payload, list[Event]]:
        """A mark for `Ledger.append_all`, superseding those that now stand on these documents."""
        chosen = distinct(numbers if isinstance(numbers, np.ndarray) else np.fromiter(numbers, np.int64))
        payload = {"documents": self.catalogue.keys_of(chosen), "value": value, **details}
        if kind == CALL and self.calls.widenings:
            payload["widenings"] = self.calls.widenings
        return kind, payload, self.register(kind, str(details.get("name", ""))).standing(chosen)

    def numbers_of(self, mark: Event) -> Numbers:
        numbers = self.catalogue.numbers_of(mark.payload["documents"])
        return numbers[numbers > 0]

    def apply(self, events: Sequence[Event]) -> None:
        if widenings := sum(event.kind == SCOPE and event.payload.get("widened", False) for event in events):
            self.calls.widenings += widenings
            self.calls.apply(np.arange(self.catalogue.size), None)
        marks = list(self._marks(events))
        # One look-up for all: opening a matter applies every call that was ever made.
        found = self.catalogue.numbers_of([key for mark, _ in marks for key in mark.payload["documents"]])
        all_known, start = found.all(), 0
        for mark, undone in marks:
            numbers = found[start : start + len(mark.payload["documents"])]
            start += len(numbers)
            register = self.register(mark.kind, mark.payload.get("name", ""))
            register.apply(numbers if all_known else numbers[numbers > 0], None if undone else mark)
        if any(mark.kind in (CULLED, SEQUESTERED) for mark, _ in marks):
            visible = self.catalogue.present & self.register(SEQUESTERED).where(None)
            culls = [self.register(CULLED, name).marked for name in self.names(CULLED)]
            self.visible, self.active = visible, visible & ~np.any(culls, axis=0)

    def _marks(self, events: Sequence[Event]) -> Iterator[tuple[Event, bool]]:
        for event in events:
            if event.kind == UNDO:
                undone = (self._ledger.by_hash[digest] for digest in event.supersedes)
                yield from ((mark, True) for mark in undone if is_mark(mark))
            elif is_mark(event):
                yield event, False
