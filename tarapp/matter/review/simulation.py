"""Plays a review whose answers are known through the real cycle, writing nothing."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from math import ceil
from pathlib import Path

from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job, Progress
from tarapp.matter.ids import resolve_ids
from tarapp.matter.matter import Matter
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import Learner, set_request
from tarapp.matter.review.queues import WithoutText
from tarapp.matter.validation.certificate import set_goal
from tarapp.matter.validation.proof import Proof, proof_of


@dataclass(frozen=True)
class Plan:
    start: Sequence[int] = ()
    request: str = ""
    growing: bool = False  # retrain after batches that grow by a tenth, not after every call
    until_recall: float | None = None
    limit: int | None = None
    seed: int = 0
    certify: tuple[Fraction, Fraction] | None = None  # stop once this target is proven at this confidence


@dataclass
class Outcome:
    order: list[int] = field(default_factory=list)
    update_seconds: list[float] = field(default_factory=list)  # from a batch's last call to the next document
    found: int = 0
    proof: Proof | None = None

    @property
    def certified(self) -> bool:
        return bool(self.proof and self.proof.certified)


def read_answers(matter: Matter, qrels: Path, topic: str) -> set[int]:
    """The responsive documents of a topic, from lines of `topic<TAB>source_id`."""
    lines = [line.split("\t") for line in qrels.read_text("utf-8-sig", "replace").splitlines() if line.strip()]
    if malformed := [line for line in lines if len(line) != 2]:
        raise TarappError(
            f"Each line of {qrels.name} must be a topic, a tab and an id, unlike {malformed[0][0][:40]!r}."
        )
    ids = [source_id.strip() for name, source_id in lines if name.strip() == topic]
    if not ids:
        raise TarappError(f"{qrels.name} lists no document for the topic {topic!r}.")
    return set(resolve_ids(matter, ids))


def simulate(matter: Matter, responsive: set[int], plan: Plan) -> Job[Outcome]:
    recall = plan.until_recall or (None if plan.limit is not None or plan.certify else 1)
    needed = ceil(Fraction(str(recall)) * len(responsive)) if recall else len(responsive) + 1
    outcome, start = Outcome(), list(dict.fromkeys(plan.start))
    with matter.rehearsal() as rehearsal:
        review, learner = rehearsal.part(Review), rehearsal.part(Learner)
        learner.seed = plan.seed
        learner.update()  # loads the features, which is no part of an update's time
        set_request(rehearsal, plan.request)
        if plan.certify:
            batches = count()
            review.mixer.rehearsal_seeds = lambda: f"simulation {plan.seed}, batch {next(batches)}"
            set_goal(rehearsal, *plan.certify)
        batch, left = 1, 0
        while outcome.found < needed and len(outcome.order) != plan.limit:
            if start:
                served = review.open(start.pop(0))
            else:
                began = time.perf_counter()
                if due := not left:
                    learner.update(hurried=not plan.growing)
                    left, batch = batch, batch + ceil(batch / 10) if plan.growing else 1
                if not (upcoming := review.serve() or WithoutText(rehearsal).serve()) or review.mixer.certified:
                    break
                served, left = upcoming, left - 1
                if due:
                    outcome.update_seconds.append(time.perf_counter() - began)
            review.code(served, Call.RESPONSIVE if served.number in responsive else Call.NOT_RESPONSIVE)
            outcome.order.append(served.number)
            outcome.found += served.number in responsive
            yield Progress("Reading", len(outcome.order), plan.limit or 0)
        outcome.proof = proof_of(rehearsal) if plan.certify else None
    return outcome
