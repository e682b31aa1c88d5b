"""The queues of a team: each reviewer's assignment, and the lead's conflicts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask
from tarapp.domain.calls import Call, How
from tarapp.domain.catalogue import Catalogue
from tarapp.domain.events import Event
from tarapp.matter.coding import CALL, Coding
from tarapp.matter.matter import Matter
from tarapp.matter.review.queues import Queue, Served, shuffled
from tarapp.matter.team.assignments import BLIND, FIRST, decides, hand_of, outstanding, same
from tarapp.matter.team.conflicts import SETTLED, conflicts_on
from tarapp.matter.validation.sampling import close_samples


class _Shared(Queue):
    """Its documents may bear other people's calls, so a skip changes nothing but sends one to the back."""

    def rank(self, catalogue: Catalogue) -> NDArray[Any]:
        return super().priority(catalogue)

    def priority(self, catalogue: Catalogue) -> NDArray[Any]:
        coding, priority = self.matter.coding, self.rank(catalogue).astype(float)
        for number in np.flatnonzero(self.members(coding) & ~coding.uncoded).tolist():
            priority[number] -= 4 * sum(mark.payload["value"] == Call.SKIP for mark in coding.calls.history(number))
        return priority

    def replaces(self, mark: Event, served: Served, call: Call) -> bool:
        return True

    def record(self, served: Served, call: Call, seconds: float) -> Event:
        details = {"how": How.READ, "queue": self.name, "seconds": round(seconds, 1), **served.details}
        with self.matter.ledger.lock:
            kind, payload, standing = self.matter.coding.entry(CALL, [served.number], call, **details)
            earlier = [
                mark
                for mark in standing
                if not decides(mark) or (call is not Call.SKIP and self.replaces(mark, served, call))
            ]
            return self.matter.ledger.append(kind, payload, earlier)


class Assigned(_Shared):
    """The signed-in reviewer's documents: any of a sample in random order, then the most likely responsive first."""

    name, title = "assigned", "My assignment"
    when_empty = "No document that is assigned to you is left."

    def __init__(self, matter: Matter):
        super().__init__(matter)
        # Where reviewers take turns on one laptop, the other's call is in this very file, and must be kept off screen.
        coding = matter.coding
        self.blind = bool((self.members(coding) & (~coding.unread | self._sampled(coding))).any())

    def members(self, coding: Coding) -> Mask:
        return coding.catalogue.fit(outstanding(self.matter, self.matter.reviewer))

    def rank(self, catalogue: Catalogue) -> NDArray[Any]:
        return np.where(self._sampled(self.matter.coding), 1 + shuffled(catalogue), super().rank(catalogue))

    def show(self, number: int, reason: str = "", **details: object) -> Served:
        if self._sampled(self.matter.coding)[number]:
            details["sample"] = hand_of(self.matter.coding, self.matter.reviewer).value(number)
        return super().show(number, reason, **details)

    def replaces(self, mark: Event, served: Served, call: Call) -> bool:
        """Another reviewer's call stays, and so does any that a sample checks: if the two differ, they conflict."""
        return same(mark.reviewer, self.matter.reviewer) and "sample" not in served.details

    def record(self, served: Served, call: Call, seconds: float) -> Event:
        event = super().record(served, call, seconds)
        if "sample" in served.details:
            close_samples(self.matter)
        return event

    def _sampled(self, coding: Coding) -> Mask:
        hand = hand_of(coding, self.matter.reviewer)
        return hand.marked & ~hand.where(FIRST) & ~hand.where(BLIND)


class Conflicts(_Shared):
    name, title = SETTLED, "Conflicting calls"
    follows_families = False
    when_empty = "No calls are in conflict."

    def members(self, coding: Coding) -> Mask:
        return coding.calls.conflicts & coding.visible

    def show(self, number: int, reason: str = "", **details: object) -> Served:
        """With no score: the model may have seen one of these calls, which would flatter the calibration."""
        said = ". ".join(map(str, conflicts_on(self.matter.coding, number)))
        return Served(number, self, reason or f"{said}. Yours is the final call.", details)
