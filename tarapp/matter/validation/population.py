"""Which documents a claim of recall covers, and which of them nobody has read."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.calls import Call
from tarapp.domain.events import UNDO
from tarapp.matter.coding import ASSIGNED, CALL, CULLED, SEQUESTERED, Coding, is_mark
from tarapp.matter.matter import Matter

_REVIEW = (CALL, ASSIGNED)  # a reviewer may be making calls that have not yet been merged


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


@dataclass(frozen=True, eq=False)
class Population:
    coding: Coding
    covered: Mask
    outside: Mask  # set aside before the first call
    found: Mask  # read, and responsive
    pile: Mask  # whatever was not read and decided: bulk calls, later culls and conflicts too


class _Exclusions:
    """Once anyone has seen a document, a cull could be aimed at what is missed, so it no longer excludes."""

    def __init__(self, matter: Matter):
        self._matter = matter
        self._state: object = None
        self._masks: tuple[Mask, Mask]

    def covered_and_outside(self, coding: Coding) -> tuple[Mask, Mask]:
        ledger = self._matter.ledger
        state = coding, [len(ledger.of_kind(kind)) for kind in (CULLED, SEQUESTERED, UNDO)]
        if state != self._state:
            early = {event.hash for event in takewhile(lambda event: event.kind not in _REVIEW, ledger.events)}
            fields: dict[tuple[str, str], Mask] = {}
            for mark in filter(is_mark, [*ledger.of_kind(CULLED), *ledger.of_kind(SEQUESTERED)]):
                if mark.hash not in ledger.undone:
                    field = mark.kind, mark.payload.get("name", "")
                    excluded = fields.setdefault(field, np.zeros(coding.catalogue.size, bool))
                    excluded[coding.numbers_of(mark)] = mark.hash in early
            outside = np.zeros(coding.catalogue.size, bool)
            for field, excluded in fields.items():
                outside |= excluded & coding.register(*field).marked
            self._state, self._masks = state, ((coding.catalogue.keys != 0) & ~outside, outside)
        return self._masks


def population_of(matter: Matter) -> Population:
    with matter.ledger.lock:
        coding = matter.coding
        covered, outside = matter.part(_Exclusions).covered_and_outside(coding)
        read = coding.calls.read & covered
        found = read & coding.calls.where(Call.RESPONSIVE)
        pile = covered & ~found & ~(read & coding.calls.where(Call.NOT_RESPONSIVE))
        return Population(coding, covered, outside, found, pile)
