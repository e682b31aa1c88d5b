"""Documents that would go out although nobody has read them."""

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.calls import Call, How
from tarapp.domain.events import Event
from tarapp.matter.coding import Coding
from tarapp.matter.matter import Matter
from tarapp.matter.produce.privilege import PASSED_OVER
from tarapp.matter.review.queues import InOrder, Served


def unread_among(coding: Coding, going: Mask) -> Mask:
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
        return unread_among(coding, coding.catalogue.fit(self._among) & coding.visible)

    def record(self, served: Served, call: Call, seconds: float) -> Event:
        self._among[served.number] = False
        if call is Call.SKIP and self.matter.coding.call(served.number):  # passing over it must not uncode it
            return self.matter.ledger.append(PASSED_OVER, {"queue": self.name})
        return super().record(served, call, seconds)
