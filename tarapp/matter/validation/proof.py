"""Where the recall certificate stands. It only reads; `certificate` changes things."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.charts import Axis, Chart, Series, Shape, Tone
from tarapp.domain.counting import plural
from tarapp.domain.events import Event
from tarapp.matter.coding import CALL, SCOPE
from tarapp.matter.matter import Matter
from tarapp.matter.review.learning import REQUEST
from tarapp.matter.validation.batches import CLOSED, PILE, Batches
from tarapp.matter.validation.frozen import Rosters
from tarapp.matter.validation.population import count, population_of
from tarapp.stats.certificate import Tally
from tarapp.stats.intervals import percent_down
from tarapp.stats.levels import CONFIDENCE, TARGET, spelled

GOAL = "recall-goal"  # {"target", "confidence", "mixing", "started"}
ISSUED = "certificate"  # {"figures", "batches", "roster", "absent"}


@dataclass(frozen=True, slots=True)
class Goal:
    target: Fraction
    confidence: Fraction
    is_set: bool  # the certificate was started, as against only choosing a target for samples
    mixing: bool  # the queue may open new batches
    locked: bool  # a draw has been made, so the confidence cannot change

    @property
    def alpha(self) -> float:
        return float(1 - self.confidence)

    def __str__(self) -> str:
        return f"{spelled(self.target)} recall at {spelled(self.confidence)} confidence"


def goal_of(matter: Matter) -> Goal:
    chosen, piles = matter.ledger.latest(GOAL), matter.ledger.of_kind(PILE)
    confidence = (piles[0].payload if piles else chosen).get("confidence", CONFIDENCE)
    target = Fraction(chosen.get("target", TARGET))
    return Goal(target, Fraction(confidence), chosen.get("started", False), chosen.get("mixing", False), bool(piles))


def unanswered_change(matter: Matter) -> Event | None:
    """A rewording of the request after calls were made, until someone says whether it asks for more."""
    ledger = matter.ledger
    requests, calls = ledger.of_kind(REQUEST), ledger.of_kind(CALL)
    if len(requests) < 2 or not calls:
        return None
    if any(answer.payload.get("request") == requests[-1].hash for answer in ledger.of_kind(SCOPE)):
        return None
    return requests[-1] if ledger.events.index(calls[0]) < ledger.events.index(requests[-1]) else None


@dataclass(frozen=True, eq=False)
class Proof:
    goal: Goal
    tally: Tally
    covered: int
    outside: int
    found_aside: int  # found, then culled or sequestered, so Review no longer counts them
    drawn: int  # counted or not
    pending: bool  # a batch is open, or an earlier draw must be read again
    awaited_hash: str  # of a pile that waits for its seed
    at_last_close: float
    hits: Numbers
    unread_responsive: int
    request_changed: bool
    missing: int

    @property
    def hold(self) -> str:
        """Why nothing can be claimed for now, if so."""
        if self.missing:
            return f"The matter has lost {plural(self.missing)}. Import the same sources again."
        if self.request_changed:
            return "The request was reworded after coding began. Say whether it now asks for more."
        return "" if self.covered else "There are no documents to review yet."

    @property
    def certified(self) -> bool:
        counts = self.tally.exhausted or not self.pending
        return not self.hold and counts and self.tally.certified

    @cached_property
    def bound(self) -> float:
        """Recall is at least this. While a batch is open it never rises, so that it gives no draw away."""
        if self.hold:
            return 0
        return min(self.tally.bound, self.at_last_close) if self.pending and not self.certified else self.tally.bound

    @property
    def bound_with_exclusions(self) -> float:
        """If everything that was set aside before the review were responsive."""
        found = self.tally.found
        return found / (found / self.bound + self.outside) if self.bound and found else 0

    @property
    def remaining(self) -> int:
        """About how many more documents are to be read, to two figures."""
        needed = max(1, min(self.tally.pile, self.tally.likely_draws * 10 // 9 + self.unread_responsive))
        rounded = round(needed, min(0, 2 - len(str(needed))))
        return 0 if self.certified else min(rounded, max(1, self.tally.pile))

    @property
    def headline(self) -> str:
        if self.bound >= 0.001:
            return f"Recall is at least {percent_down(self.bound)}"
        # The figure that stood before the first batch is held back while that is read, and has not been lost.
        return "Random draws are being read" if self.pending and not self.hold else "No recall is proven yet"

    @property
    def reading(self) -> str:
        if self.hold:
            return self.hold
        if self.certified:
            return f"The target of {self.goal} is met. You may stop reviewing."
        if self.awaited_hash:
            return "The next batch of draws is waiting for its seed."
        if self.tally.contradicted:
            return (
                "The draws and the ranked review disagree: far more was found than the draws turned up. "
                "Nothing is claimed from the draws."
            )
        if self.tally.breaking_point < 1:
            return "So many draws could not be decided that the target is out of reach. Decide them, or find more."
        if not self.drawn:
            return "Keep reviewing. Random draws begin once the ranking finds little."
        return f"Target: {self.goal}. About {plural(self.remaining, 'more document')} to read."

    def figures(self) -> dict[str, Any]:
        tally = self.tally
        return {
            "certified": self.certified,
            "target": float(self.goal.target),
            "confidence": float(self.goal.confidence),
            "recall_at_least": self.bound,
            "covered": self.covered,
            "outside": self.outside,
            "found": tally.found,
            "pile": tally.pile,
            "undecided": tally.undecided,
            "draws": tally.draws,
            "hits": tally.hits,
            "breaking_point": tally.breaking_point,
            "credit": tally.credit(max(0, tally.breaking_point)),
            "credit_required": tally.required,
            "most_missed": tally.most_missed,
            "contradicted": tally.contradicted,
        }


def proof_of(matter: Matter) -> Proof:
    with matter.ledger.lock:
        goal, population, log = goal_of(matter), population_of(matter), matter.part(Batches)
        draws, batches, coding = log.draws(), log.all(), population.coding
        return Proof(
            goal=goal,
            tally=(tally := log.tally(population, draws, goal.target, goal.alpha)),
            covered=count(population.covered),
            outside=count(population.outside),
            found_aside=count(population.found & ~coding.active),
            drawn=len(draws.numbers),
            pending=not draws.settled.all(),
            awaited_hash=next((batch.pile.payload["hash"] for batch in batches if not batch.seed), ""),
            at_last_close=next((batch.closed["bound"] for batch in reversed(batches) if batch.closed), 0),
            hits=np.unique(draws.numbers[: tally.draws][draws.hit[: tally.draws]]),
            unread_responsive=count(population.pile & coding.responsive),
            request_changed=unanswered_change(matter) is not None,
            missing=matter.part(Rosters).missing(),
        )


def proof_chart(matter: Matter) -> Chart:
    proof = proof_of(matter)
    goal, closings = proof.goal, [event.payload for event in matter.ledger.of_kind(CLOSED) if event.payload]
    draws = np.cumsum([closing["draws"] for closing in closings], dtype=int).tolist()
    bounds, end = [closing["bound"] for closing in closings], max([*draws, 10])
    if draws and proof.bound != bounds[-1]:  # recoding or new documents may have undone what a batch showed
        draws, bounds = [*draws, draws[-1]], [*bounds, proof.bound]
    reading = "The lower bound on recall, as each batch of random draws closed, and as it is now."
    series = [
        Series("Recall proven", Shape.POINTS if len(draws) == 1 else Shape.LINE, Tone.ACCENT, draws, bounds),
        Series(f"Target, {spelled(goal.target)}", Shape.GUIDE, Tone.INK, [0, end], [float(goal.target)] * 2),
    ]
    axes = Axis("Random draws", (0, end)), Axis("Recall at least", (0, 1), percent=True)
    return Chart("Recall proven", reading if draws else "The line starts when draws begin.", *axes, series)
