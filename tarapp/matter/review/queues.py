"""The orders in which documents can be read."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call, How
from tarapp.domain.catalogue import Catalogue
from tarapp.domain.events import Event, Payload
from tarapp.matter.coding import CALL, Coding
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import Learner


@dataclass(frozen=True)
class Served:
    """A document on a reviewer's screen."""

    number: int
    queue: "Queue"  # which records its call
    reason: str = ""  # why it came out of turn, in words
    details: Payload = field(default_factory=dict)  # for the call's event: score, model, sample or draw
    query: str = ""  # finds the words that it was served for


def best(candidates: Mask, priority: NDArray[Any], count: int) -> Numbers:
    """The candidates of highest priority, in order. Ties go to the lower number."""
    if count == 1 and candidates.any():  # a reviewer is waiting
        return np.array([np.where(candidates, priority, -np.inf).argmax()])
    numbers = np.flatnonzero(candidates)
    ranks = -priority[numbers]
    if count < len(numbers):
        kept = ranks <= np.partition(ranks, count - 1)[count - 1]
        numbers, ranks = numbers[kept], ranks[kept]
    return numbers[ranks.argsort(kind="stable")[:count]]


def shuffled(catalogue: Catalogue) -> NDArray[np.float32]:
    """A fixed place from 0 to 1 for each document. Keys are hashes, so it is unrelated to content."""
    return (catalogue.keys >> np.uint64(40)).astype(np.float32) / np.float32(1 << 24)


class Queue:
    """The most likely responsive first. Other queues change `members`, `priority`, `serve` or `record`."""

    name, title = "likely", "Most likely responsive"
    blind = False  # the window hides scores, model highlights, earlier calls and the list
    asks = CALL  # or PRIVILEGED: `record` then gets RESPONSIVE for privileged, and NOT_RESPONSIVE for not
    follows_families = True
    when_empty = "Every document with text has been coded."

    def __init__(self, matter: Matter):
        self.matter = matter

    def members(self, coding: Coding) -> Mask:
        return coding.uncoded & coding.catalogue.has_text & ~coding.with_others

    def priority(self, catalogue: Catalogue) -> NDArray[Any]:
        learner = self.matter.part(Learner)
        return np.fmax(learner.scores(catalogue), -1) if learner.ranking else shuffled(catalogue)

    def remaining(self) -> int:
        return int(np.count_nonzero(self.members(self.matter.coding)))

    def upcoming(self, count: int) -> Numbers:
        coding = self.matter.coding
        return best(self.members(coding), self.priority(coding.catalogue), count)

    def serve(self) -> Served | None:
        numbers = self.upcoming(1)
        return self.show(int(numbers[0])) if len(numbers) else None

    def show(self, number: int, reason: str = "", **details: object) -> Served:
        """The score is frozen now, before anyone sees the document, so that calibration can be trusted."""
        ranking = self.matter.part(Learner).ranking
        if ranking and number < len(ranking.scores) and np.isfinite(ranking.scores[number]):
            details = {"score": round(float(ranking.scores[number]), 5), "model": ranking.version, **details}
        return Served(number, self, reason, details)

    def record(self, served: Served, call: Call, seconds: float) -> Event:
        details = {"how": How.READ, "queue": self.name, "seconds": round(seconds, 1), **served.details}
        return self.matter.mark(CALL, [served.number], call, **details)


class Uncertain(Queue):
    name, title = "uncertain", "Most uncertain"

    def priority(self, catalogue: Catalogue) -> NDArray[Any]:
        nearness: NDArray[Any] = -np.abs(super().priority(catalogue) - 0.5)
        return nearness


class AtRandom(Queue):
    name, title = "random", "Random"
    follows_families = False

    def priority(self, catalogue: Catalogue) -> NDArray[Any]:
        return shuffled(catalogue)


class InOrder(Queue):
    def priority(self, catalogue: Catalogue) -> NDArray[Any]:
        return -np.arange(catalogue.size)


class WithoutText(InOrder):
    name, title = "no-text", "Without usable text"
    when_empty = "No uncoded document lacks text."

    def members(self, coding: Coding) -> Mask:
        return coding.uncoded & ~coding.catalogue.has_text & ~coding.with_others


class Skipped(Queue):
    name, title = "skipped", "Skipped earlier"
    when_empty = "No document is skipped."

    def members(self, coding: Coding) -> Mask:
        return coding.skipped

    def priority(self, catalogue: Catalogue) -> NDArray[Any]:
        """Longest skipped first, so that skipping again moves on."""
        coding, priority = self.matter.coding, np.zeros(catalogue.size)
        for at, mark in enumerate(self.matter.ledger.of_kind(CALL)):
            if mark.payload.get("value") == Call.SKIP:
                priority[coding.numbers_of(mark)] = -at
        return priority


class Chosen(Queue):
    """The uncoded documents of a search or a list, most likely responsive first."""

    name = "search"
    when_empty = "Every document of this list has been coded."

    def __init__(self, matter: Matter, title: str, chosen: Mask, query: str = ""):
        super().__init__(matter)
        self.title, self.query, self._chosen = title, query, chosen

    def members(self, coding: Coding) -> Mask:
        return coding.uncoded & coding.catalogue.fit(self._chosen)


class Opened(Queue):
    """Serves nothing: it records calls on documents that the reviewer picked."""

    name = "opened"


STANDARD: tuple[type[Queue], ...] = (Queue, Uncertain, AtRandom, WithoutText, Skipped)
