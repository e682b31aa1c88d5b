"""Runs the recall certificate: the goal, the batches of draws, and mixing them into the queue."""

from collections.abc import Callable
from fractions import Fraction
from itertools import islice
from zlib import crc32

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.calls import Call
from tarapp.domain.errors import TarappError
from tarapp.domain.events import Payload
from tarapp.matter.coding import CALL, SCOPE
from tarapp.matter.matter import Matter
from tarapp.matter.validation.batches import CLOSED, DRAWN, PILE, Batch, Batches
from tarapp.matter.validation.frozen import Rosters, in_key_order, pack, seed_entry
from tarapp.matter.validation.population import count, population_of
from tarapp.matter.validation.proof import GOAL, ISSUED, Proof, goal_of, proof_of, unanswered_change
from tarapp.matter.validation.ranked import ranked_gain
from tarapp.stats.draws import places
from tarapp.stats.levels import spelled
from tarapp.stats.pacing import Pacing

MIXING = "mixing"  # announced when scores must be hidden, or may be shown again
_SKIP_TURNS = 10  # calls before a skipped draw is served again


def set_goal(
    matter: Matter, target: Fraction | None = None, confidence: Fraction | None = None, mixing: bool = True
) -> None:
    """Start the certificate, change its target, or pause it. There is one tally for each matter, never reset."""
    matter.require_whole("Proving recall")
    with matter.ledger.lock:
        goal = goal_of(matter)
        if goal.locked and confidence not in (None, goal.confidence):
            raise TarappError(f"The confidence was fixed at {spelled(goal.confidence)} by the first draw.")
        chosen = {"target": str(target or goal.target), "confidence": str(confidence or goal.confidence)}
        if (payload := {**chosen, "mixing": mixing, "started": goal.is_set or mixing}) != matter.ledger.latest(GOAL):
            matter.ledger.replace(GOAL, payload)
        if mixing:
            matter.part(Rosters).current()  # now, so that the first draw keeps no reviewer waiting


def answer_scope(matter: Matter, widened: bool) -> int:
    """Say whether the request now asks for more. If so, every Not responsive call is withdrawn, to be made again."""
    matter.require_whole("Widening the request")
    with matter.ledger.lock:
        coding, change = matter.coding, unanswered_change(matter)
        returned = np.flatnonzero(coding.calls.where(Call.NOT_RESPONSIVE) & widened)
        answer = {"request": change and change.hash, "widened": widened, "returned": len(returned)}
        matter.ledger.append(SCOPE, answer)
        matter.announce(CALL)
        return len(returned)


def roll_call(matter: Matter) -> Payload:
    """What an auditor needs, besides the ledger, to rebuild the matter's documents as they are now."""
    return {"roster": matter.part(Rosters).current(), "absent": pack(~matter.catalogue.present)}


def issue(matter: Matter, proof: Proof) -> None:
    """Put a certificate on record, unless the last one says the same."""
    issued = matter.ledger.of_kind(ISSUED)
    if proof.certified and not (issued and issued[-1].payload["figures"] == proof.figures()):
        batches = len(matter.ledger.of_kind(PILE))
        matter.ledger.append(ISSUED, {"figures": proof.figures(), "batches": batches, **roll_call(matter)})


def _freeze_pile(matter: Matter, draws: int) -> None:
    log, population = matter.part(Batches), population_of(matter)
    pile, before = log.pile_now(population, log.draws()), next(reversed(log.all()), None)
    earlier = log.pile_of(before) if before else np.zeros_like(pile)
    payload = {
        "roster": matter.part(Rosters).current(),
        "after": before and before.pile.hash,
        "left": pack(earlier & ~pile),
        "joined": pack(pile & ~earlier),
        "size": count(pile),
        "hash": in_key_order(matter.catalogue, pile)[1],
        "draws": min(draws, count(pile)),
        "confidence": str(goal_of(matter).confidence),
    }
    matter.ledger.append(PILE, payload)


def drawn_keys(matter: Matter, batch: Batch, seed: str) -> tuple[list[str], str]:
    """What this seed draws from a batch's pile, and that pile's hash."""
    numbers, digest = in_key_order(matter.catalogue, matter.part(Batches).pile_of(batch))
    chosen = list(islice(places(seed, len(numbers)), batch.pile.payload["draws"]))
    return matter.catalogue.keys_of(numbers[chosen]), digest


def _draw(matter: Matter, batch: Batch, seed: Payload) -> None:
    keys, digest = drawn_keys(matter, batch, seed["seed"])
    if digest != batch.pile.payload["hash"]:
        raise TarappError("Some documents of the frozen pile are gone. Import them again.")
    matter.ledger.append(DRAWN, {"batch": batch.pile.hash, **seed, "keys": keys})


def ask_for_seed(matter: Matter, draws: int | None = None) -> str:
    """Freeze the pile for a batch whose seed will come from dice or the other side, and give the pile's hash."""
    matter.require_whole("Drawing")
    with matter.ledger.lock:
        matter.part(Mixer).close_batches()
        proof = proof_of(matter)
        if not proof.goal.is_set:
            raise TarappError("Start the certificate first.")
        if proof.hold or proof.pending or not proof.tally.pile:
            unfinished = "A batch of draws is still open. Pause the draws, and review until it closes."
            raise TarappError(proof.hold or (unfinished if proof.pending else "No document is left to draw."))
        if not proof.awaited_hash:
            _freeze_pile(matter, draws or max(1, proof.tally.likely_draws))
        return proof_of(matter).awaited_hash


def give_seed(matter: Matter, seed: str | None) -> None:
    with matter.ledger.lock:
        if not (batch := next((batch for batch in matter.part(Batches).all() if not batch.seed), None)):
            raise TarappError("No batch is waiting for a seed. The pile must be frozen before its seed is known.")
        _draw(matter, batch, seed_entry(seed))


class Mixer:
    """Decides, for the review cycle, whether the next document is a draw."""

    def __init__(self, matter: Matter):
        self._matter = matter
        self.pacing = Pacing()
        self.rehearsal_seeds: Callable[[], str] | None = None  # so that a simulation can be repeated
        piles, issued = matter.ledger.of_kind(PILE), matter.ledger.of_kind(ISSUED)
        self.active = not matter.assigned_to and len(piles) > (issued[-1].payload["batches"] if issued else 0)
        self.certified = False  # as of the last document served
        self._skipped: dict[int, int] = {}
        self._turn = 0

    def note_call(self, number: int, call: Call) -> None:
        self._turn += 1
        if call is Call.SKIP:
            self._skipped[number] = self._turn

    def due(self, ranked_left: Callable[[], bool], draw: bool = True) -> Numbers:
        """The documents that the proof needs read next, in order. It closes and opens batches as they fall due."""
        matter = self._matter
        if matter.assigned_to or not goal_of(matter).is_set:
            return np.zeros(0, np.int64)
        with matter.ledger.lock:
            while not len(due := self.close_batches()):
                proof = proof_of(matter)
                self._note(proof)
                if proof.certified or not draw or not self._worth_drawing(proof, ranked_left):
                    return due
                # Left unread, these would come up as hits, and a hit can never be taken back.
                if proof.unread_responsive > proof.tally.breaking_point // 8:
                    return np.flatnonzero(population_of(matter).pile & matter.coding.responsive)
                _freeze_pile(matter, self.pacing.batch_size(proof.tally.draws_needed(proof.tally.hits)))
                fixed = self.rehearsal_seeds if matter.is_rehearsal else None
                _draw(matter, matter.part(Batches).all()[-1], seed_entry(fixed() if fixed else None))
            self.certified = False
            self._hide_scores(True)
            return due

    def next_draw(self, ranked_left: Callable[[], bool], draw: bool = True) -> int | None:
        if not len(due := self.due(ranked_left, draw)) or not draw:
            return None
        rested = (n for n in map(int, due) if self._turn - self._skipped.get(n, -_SKIP_TURNS) >= _SKIP_TURNS)
        # The same until the next call, so that asking again cannot tell a reviewer the route.
        seeds = self._matter.ledger.of_kind(DRAWN)
        luck = crc32(f"{self._turn},{seeds[-1].payload['seed'] if seeds else ''}".encode()) / 2**32
        if (number := next(rested, None)) and luck >= self.pacing.ranked_share:
            return number
        return None if ranked_left() else number or min(map(int, due), key=self._skipped.__getitem__)

    def close_batches(self) -> Numbers:
        """Close each batch that is fully coded, and give the draws that still need a call."""
        matter = self._matter
        log = matter.part(Batches)
        draws = log.draws()
        for place, batch in enumerate(log.all()):
            if batch.seed and not batch.closed and draws.settled[draws.batches == place].all():
                self._close(batch, draws.hit[draws.batches == place].any())
        return draws.numbers[~draws.settled]

    def _close(self, batch: Batch, any_hit: bool) -> None:
        matter, proof = self._matter, proof_of(self._matter)
        closing = {"batch": batch.pile.hash, "withdrawn": matter.part(Batches).withdrawn(batch)}
        wait = self.pacing.reads_after_hit(proof.tally.pile, proof.tally.breaking_point) if any_hit else 0
        resume = ranked_gain(matter).read[-1] + wait
        matter.ledger.append(CLOSED, {**closing, "draws": len(batch.drawn), "bound": proof.bound, "resume": resume})

    def _note(self, proof: Proof) -> None:
        matter, issued = self._matter, self._matter.ledger.of_kind(ISSUED)
        last = issued and (issued[-1].payload["batches"], issued[-1].payload["figures"]["target"])
        if last != (len(matter.ledger.of_kind(PILE)), float(proof.goal.target)):
            issue(matter, proof)
        self.certified = proof.certified
        self._hide_scores(proof.drawn > 0 and proof.goal.mixing and not proof.certified)

    def _hide_scores(self, hidden: bool) -> None:
        if hidden != self.active:
            self.active = hidden
            self._matter.announce(MIXING)

    def _worth_drawing(self, proof: Proof, ranked_left: Callable[[], bool]) -> bool:
        tally, gain = proof.tally, ranked_gain(self._matter)
        if not proof.goal.mixing or proof.hold or proof.awaited_hash or not tally.pile:
            return False
        closings = self._matter.ledger.of_kind(CLOSED)
        rested = not closings or gain.read[-1] >= closings[-1].payload["resume"]
        hopeful = tally.breaking_point >= 1 and not tally.contradicted
        return (rested and hopeful and self.pacing.worth_drawing(gain, tally.found, tally.pile)) or not ranked_left()
