"""Plays a matter whose answers are known through the real review cycle, from the first call to the certificate."""

import secrets
import time
from enum import IntEnum
from functools import cached_property
from itertools import count
from math import inf

import numpy as np

from tarapp.domain.arrays import Mask
from tarapp.domain.calls import Call
from tarapp.domain.jobs import Job, Progress, finish
from tarapp.matter.coding import CALL
from tarapp.matter.demo.answers import Answers, read_demo_scans
from tarapp.matter.matter import Matter
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner, set_request
from tarapp.matter.review.queues import Queue, Served, WithoutText
from tarapp.matter.search.searching import find
from tarapp.matter.validation.certificate import set_goal
from tarapp.matter.validation.population import population_of
from tarapp.matter.validation.ranked import ranked_gain
from tarapp.matter.validation.samples import Purpose
from tarapp.matter.validation.sampling import Order, SampleQueue, draw_sample

USUAL_ERROR = 0.05
_KEPT = ("documents", "value", "how", "queue", "score")


class Stage(IntEnum):
    REVIEW = 0
    SAMPLE = 1
    PROOF = 2
    DONE = 3


def reviewer_calls(responsive: Mask, active: Mask, error: float, seed: int) -> Mask:
    """What a reviewer would call responsive, by whichever route a document reached them.

    They miss that share of the responsive documents, and wrongly include about as many others. One rate for both
    would, at a usual richness, make most of their responsive calls wrong, which no real reviewer's are.
    """
    luck, others = np.random.default_rng(seed).random(len(active)), active & ~responsive
    calls: Mask = (responsive & (luck >= error)) | (others & (luck < error * responsive.sum() / max(1, others.sum())))
    return calls


class Play:
    """It runs on a rehearsal, so the matter is never changed. Use it from one thread at a time, then close it."""

    def __init__(self, matter: Matter, answers: Answers, error: float = USUAL_ERROR, seed: int | None = None):
        self.answers, self.error = answers, error
        self.seed = secrets.randbits(32) if seed is None else seed
        self.matter = rehearsal = matter.rehearsal()
        set_request(rehearsal, answers.request)
        self.active, fit = rehearsal.coding.active, rehearsal.catalogue.fit
        self.responsive = fit(answers.responsive) & self.active
        self.calls = reviewer_calls(self.responsive, self.active, error, self.seed)
        self.review, self.learner = rehearsal.part(Review), rehearsal.part(Learner)
        self.stage = Stage.REVIEW
        self.order: list[int] = []
        self.yours: list[tuple[int, bool]] = []  # calls made by a person, before the simulated reviewer took over
        self.sample = ""  # the elusion sample's name, once it is drawn
        self._begun, self._trained_at = Stage.REVIEW, -1
        self._draws = count(1)
        self.review.mixer.rehearsal_seeds = self._next_seed

    @cached_property
    def hits(self) -> Mask:
        """The keywords' hits with their families, as a keyword review reads them."""
        catalogue, keywords = self.matter.catalogue, self.answers.keywords
        found = catalogue.fit(find(self.matter.original_matter, keywords)) if keywords else catalogue.mask(())
        return catalogue.with_families(found) & self.active

    @property
    def taken_over(self) -> bool:
        """By the simulated reviewer."""
        return len(self.order) > len(self.yours)

    @property
    def outdated(self) -> bool:
        """Documents have been added, culled or sequestered since it began."""
        return not np.array_equal(self.active, self.matter.original_matter.coding.active)

    def handed_over(self) -> "Play":
        """The play for the simulated reviewer to go on with. A person need not wait for OCR, but the race does."""
        if self.taken_over:
            return self
        matter = self.matter.original_matter
        if self.answers.fictional:
            read_demo_scans(matter)
        fresh = self.matter.catalogue is matter.catalogue
        return self if fresh else self.again(self.answers, self.error, keep_yours=True)

    def again(self, answers: Answers, error: float, keep_yours: bool) -> "Play":
        """Close this one, and start afresh with other luck."""
        self.close()
        play = Play(self.matter.original_matter, answers, error)
        for number, responsive in self.yours if keep_yours else ():
            if play.active[number]:
                play.code(play.review.queue.show(number), responsive)
        return play

    def code(self, served: Served, responsive: bool) -> None:
        """A person's call. It stands for all three ways of reviewing, so that they stay comparable."""
        self.yours.append((served.number, responsive))
        self.calls[served.number] = responsive
        self._read(served)

    def advance(self, documents: int, through: Stage = Stage.PROOF, seconds: float = inf) -> None:
        """The simulated reviewer reads at most this many, for at most this long, and stops when `through` ends."""
        deadline, wanted = time.monotonic() + seconds, len(self.order) + documents
        self._trained_at = -1
        while self.stage <= through and len(self.order) < wanted:
            if served := self._next():
                self._read(served)
            else:
                self.stage = Stage(self.stage + 1)
            if time.monotonic() > deadline:
                return

    def to_the_end(self) -> Job[None]:
        while self.stage < Stage.DONE:
            self.advance(50)
            yield Progress("Reading", len(self.order))

    def keep_calls(self) -> None:
        """Copy the calls into the fictional matter, so that the other steps have something to show."""
        assert self.answers.fictional
        matter = self.matter.original_matter
        with matter.ledger.lock:
            coding, uncoded = matter.coding, matter.coding.uncoded
            calls = (call for call in self.matter.ledger.of_kind(CALL) if uncoded[coding.numbers_of(call)].all())
            payloads = [{name: call.payload[name] for name in _KEPT if name in call.payload} for call in calls]
            matter.ledger.append_all([(CALL, payload, ()) for payload in payloads])

    def close(self) -> None:
        self.matter.close()

    def _next_seed(self) -> str:
        return f"{self.seed}-{next(self._draws)}"

    def _read(self, served: Served) -> None:
        self.review.code(served, Call.RESPONSIVE if self.calls[served.number] else Call.NOT_RESPONSIVE)
        self.order.append(served.number)

    def _next(self) -> Served | None:
        """None when the stage is over."""
        if self._begun < self.stage:
            self._begin()
        if self.stage is Stage.SAMPLE:
            return self.review.serve() if self.sample else None
        if self.stage is Stage.REVIEW and self._ranking_finds_little():
            return None
        # As in the window, a reviewer who outruns the model reads on from its latest ranking.
        if self._trained_at < 0 or len(self.order) - self._trained_at >= 5 + len(self.order) // 50:
            self.learner.update()
            self._trained_at = len(self.order)
        served = self.review.serve() or WithoutText(self.matter).serve()
        return None if self.review.mixer.certified else served

    def _ranking_finds_little(self) -> bool:
        found, left = int(self.calls[self.order].sum()), int(self.active.sum()) - len(self.order)
        return self.review.mixer.pacing.worth_drawing(ranked_gain(self.matter), found, left)

    def _begin(self) -> None:
        self._begun = self.stage
        if self.stage is Stage.PROOF:
            set_goal(self.matter)
            self.review.choose(Queue(self.matter))
        elif population_of(self.matter).pile.any():
            sample = finish(draw_sample(self.matter, Order(Purpose.ELUSION), self._next_seed()))
            self.sample = sample.name
            self.review.choose(SampleQueue(self.matter, sample))
