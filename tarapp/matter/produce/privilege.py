"""Finds documents that may be privileged: by a list of lawyers, and by a model of the privilege calls."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask
from tarapp.domain.calls import Call, How
from tarapp.domain.catalogue import Catalogue
from tarapp.domain.events import Event
from tarapp.matter.coding import PRIVILEGED, SEQUESTERED, Coding
from tarapp.matter.matter import DOCUMENTS, Matter
from tarapp.matter.produce.privilege_list import Screen
from tarapp.matter.review.learning import Learner, Ranking
from tarapp.matter.review.queues import Queue, Served

PASSED_OVER = "passed-over"  # a skip that changes no call
PRIVILEGE_RANKING = "privilege-ranking"
_LIKELY = 0.5  # the model's boundary
_FEWEST = 3  # privileged documents, before the model is heeded
_SMALL = 2000
_MOST_MARKED = 20  # entries of the list, in one document


class PrivilegeLearner(Learner):
    announces = PRIVILEGE_RANKING
    learns_from = frozenset({PRIVILEGED, SEQUESTERED, DOCUMENTS})
    _doubtful: Sequence[int] = ()

    def examples(self, coding: Coding) -> tuple[Mask, Mask, Mask]:
        calls, visible = coding.privileged, coding.visible
        rest = calls.where(None) & visible & ~coding.catalogue.mask(self._doubtful)
        return calls.where(True) & visible, calls.where(False) & visible, rest

    def hints(self) -> tuple[str, list[str]]:
        return "", []

    def _rank(self, hurried: bool) -> Ranking | None:
        """Never in a hurry: the check before production needs every document's score."""
        self._doubtful = ()
        yes, _, rest = self.examples(self.matter.coding)
        ranking, pool = super()._rank(False) if yes.sum() >= _FEWEST else None, np.flatnonzero(rest)
        if ranking and 5 <= len(pool) <= _SMALL:
            # The model borrows undecided documents as examples of the unprivileged. In a small matter it borrows the
            # very ones that it is meant to find, so it is fitted again without the likeliest.
            self._doubtful = pool[np.argsort(-ranking.scores[pool])[: len(pool) // 5]].tolist()
            return super()._rank(False)
        return ranking


class Suspects(NamedTuple):
    """Documents with no privilege call that the list or the model points to, or that a privileged one holds."""

    listed: Mask
    likely: Mask
    attached: Mask

    @property
    def all(self) -> Mask:
        return self.listed | self.likely | self.attached


def suspects(matter: Matter, coding: Coding, wait: bool = True) -> Suspects:
    learner, catalogue = matter.part(PrivilegeLearner), coding.catalogue
    if wait:
        learner.update()
    undecided = coding.privileged.where(None) & coding.visible
    listed = matter.part(Screen).hits(catalogue)[1]
    scores, likely = learner.scores(catalogue), np.zeros_like(undecided)
    yes, scored = coding.privileged.where(True), np.isfinite(scores) & coding.visible
    if np.count_nonzero(yes & scored) >= _FEWEST and (scored & ~yes).any():
        # With few calls a whole matter can score above the boundary, so a document must also stand out from it.
        midway = (np.median(scores[yes & scored]) + np.median(scores[scored & ~yes])) / 2
        likely = scores >= max(_LIKELY, float(midway))
    attached = matter.part(Screen).attached_to(catalogue, yes)
    return Suspects(listed & undecided, likely & undecided, attached & undecided)


def why_suspected(matter: Matter, numbers: Sequence[int]) -> list[str]:
    catalogue = matter.catalogue
    (each, named), wanted, texts = matter.part(Screen).hits(catalogue), catalogue.mask(numbers), defaultdict(list)
    for entry, found in each.items():
        for number in found[wanted[found]].tolist():
            texts[number].append(entry.text)
    attached = matter.part(Screen).attached_to(catalogue, catalogue.fit(matter.coding.privileged.where(True)))

    def why(number: int) -> str:
        if texts[number]:
            return f"Names {'; '.join(texts[number][:3])}"
        if attached[number]:
            return "Attached to a privileged document"
        if named[number]:
            return "Attached to a document that the privilege list points to"
        return "Resembles privileged documents"

    return list(map(why, numbers))


class PrivilegeQueue(Queue):
    """What may be produced comes first, and within that the most likely privileged."""

    name, title = "privilege", "Possibly privileged"
    asks, follows_families = PRIVILEGED, False
    when_empty = "Every possibly privileged document has a privilege call."

    def __init__(self, matter: Matter, among: Mask | None = None):
        """`among` puts documents in the queue in place of the suspects."""
        super().__init__(matter)
        self._among = among
        self._skipped: list[int] = []

    def members(self, coding: Coding) -> Mask:
        if self._among is not None:
            return coding.catalogue.fit(self._among) & coding.visible & ~coding.privileged.marked
        going = coding.catalogue.with_families(coding.responsive)
        return suspects(self.matter, coding, wait=False).all & (going | coding.unread)

    def priority(self, catalogue: Catalogue) -> NDArray[Any]:
        going = catalogue.with_families(catalogue.fit(self.matter.coding.responsive))
        priority: NDArray[Any] = np.fmax(self.matter.part(PrivilegeLearner).scores(catalogue), 0) + 2 * going
        for at, number in enumerate(self._skipped, 1):
            priority[number] = -at
        return priority

    def serve(self) -> Served | None:
        learner = self.matter.part(PrivilegeLearner)
        learner.start()
        if not self.remaining():  # it is empty only once the model has seen the last call
            learner.update()
        return super().serve()

    def show(self, number: int, reason: str = "", **details: object) -> Served:
        suspected = suspects(self.matter, self.matter.coding, wait=False).all[number]
        reason = reason or (why_suspected(self.matter, [number])[0] if suspected else "")
        each = self.matter.part(Screen).hits(self.matter.catalogue)[0]
        named = [entry.query for entry, found in each.items() if number in found]
        return Served(number, self, reason, details, " OR ".join(named[:_MOST_MARKED]))

    def record(self, served: Served, call: Call, seconds: float) -> Event:
        value = {Call.RESPONSIVE: True, Call.NOT_RESPONSIVE: False}.get(call)
        details = {"how": How.READ, "queue": self.name, "seconds": round(seconds, 1)}
        if value is None:  # passing over a document neither clears it nor takes back an earlier call
            self._skipped.append(served.number)
            return self.matter.ledger.append(PASSED_OVER, details)
        return self.matter.mark(PRIVILEGED, [served.number], value, **details)
