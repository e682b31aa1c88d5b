"""The certificate's batches of draws, as the ledger holds them, and the tally that follows from them."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.calls import Call
from tarapp.domain.events import Event, Payload
from tarapp.matter.coding import CALL, Coding
from tarapp.matter.matter import Matter
from tarapp.matter.register import was_read
from tarapp.matter.validation.frozen import Rosters
from tarapp.matter.validation.population import Population, count
from tarapp.stats.certificate import Tally

PILE = "pile"  # a batch's pile, as what "left" and "joined" since the batch that it comes "after"; and its "hash"
DRAWN = "drawn"  # {"batch", "seed", "supplied", "keys"}
CLOSED = "batch-closed"  # {"batch", "draws", "withdrawn": calls taken back in time, "bound", "resume"}
HIT_CALLS = (Call.RESPONSIVE, Call.UNDECIDED)


@dataclass(eq=False)
class Batch:
    pile: Event
    before: "Batch | None"
    left: Numbers
    joined: Numbers
    drawn: Numbers
    seed: Payload | None = None
    closed: Payload | None = None


@dataclass(frozen=True, eq=False)
class Draws:
    """Every draw so far, in order."""

    numbers: Numbers
    batches: Numbers  # the place of each one's batch
    hit: Mask
    settled: Mask
    undecided: Numbers  # the documents in Z


class Batches:
    """Hold the ledger's lock while using it. It reads only the events that are new."""

    def __init__(self, matter: Matter):
        self._matter = matter
        self._coding: Coding | None = None

    def _start(self, coding: Coding) -> None:
        self._coding, self._seen = coding, dict.fromkeys((PILE, DRAWN, CLOSED, CALL), 0)
        self._by_hash: dict[str, Batch] = {}
        self._ever_hit = np.zeros(coding.catalogue.size, bool)
        self._layout: tuple[Numbers, Numbers, Mask] = np.zeros(0, int), np.zeros(0, int), np.zeros(0, bool)

    def _new(self, kind: str) -> list[Event]:
        events = self._matter.ledger.of_kind(kind)
        new, self._seen[kind] = events[self._seen[kind] :], len(events)
        return [event for event in new if event.payload]

    def all(self) -> list[Batch]:
        coding, rosters = self._matter.coding, self._matter.part(Rosters)
        if coding is not self._coding:
            self._start(coding)
        piles, seeds, closings = self._new(PILE), self._new(DRAWN), self._new(CLOSED)
        for event in piles:
            pile = event.payload
            left, joined = (rosters.numbers(pile["roster"], rosters.places(pile[side])) for side in ("left", "joined"))
            self._by_hash[event.hash] = Batch(event, self._by_hash.get(pile["after"]), left, joined, left[:0])
        for event in seeds:
            if not (batch := self._by_hash[event.payload["batch"]]).seed:
                batch.seed, batch.drawn = event.payload, coding.catalogue.numbers_of(event.payload["keys"])
        for event in closings:
            batch = self._by_hash[event.payload["batch"]]
            batch.closed = batch.closed or event.payload
        batches = list(self._by_hash.values())
        if seeds or closings:
            places = np.repeat(np.arange(len(batches)), [len(batch.drawn) for batch in batches])
            closed = np.array([bool(batch.closed) for batch in batches])[places]
            self._layout = np.concatenate([batch.drawn for batch in batches]), places, closed
        return batches

    def pile_of(self, batch: Batch) -> Mask:
        line = [batch]
        while line[-1].before:
            line.append(line[-1].before)
        pile = np.zeros(self._matter.catalogue.size, bool)
        for step in reversed(line):
            pile[step.left], pile[step.joined] = False, True
        return pile

    def draws(self) -> Draws:
        batches, coding = self.all(), self._matter.coding
        numbers, places, closed = self._layout
        if not len(numbers):
            return Draws(numbers, places, closed, closed, numbers)
        calls = [mark.payload for mark in self._new(CALL)]
        if keys := [key for call in calls if call["value"] in HIT_CALLS for key in call["documents"]]:
            self._ever_hit[coding.catalogue.numbers_of(keys)] = True
        read = coding.calls.read[numbers] & ~coding.calls.where(Call.SKIP)[numbers]
        # A draw that can no longer be shown is never replaced: it counts as missed.
        undecided = np.where(read, coding.calls.where(Call.UNDECIDED)[numbers], ~coding.visible[numbers])
        hit = undecided | coding.calls.where(Call.RESPONSIVE)[numbers]
        for at in np.flatnonzero(self._ever_hit[numbers] & ~hit).tolist():
            hit[at] |= self._was_hit(numbers[at], batches[places[at]])
        return Draws(numbers, places, hit, read | undecided | (hit & closed), np.unique(numbers[undecided]))

    def _was_hit(self, number: int, batch: Batch) -> bool:
        withdrawn = batch.closed["withdrawn"] if batch.closed else self.withdrawn(batch)
        key, history = self._matter.catalogue.keys_of([number])[0], self._matter.coding.calls.history(number)
        return any(mark.payload["value"] in HIT_CALLS and [mark.hash, key] not in withdrawn for mark in history)

    def withdrawn(self, batch: Batch) -> list[list[str]]:
        """The slips and the unread calls that a reading has replaced. Another reviewer's call is never among them."""
        coding, withdrawn = self._matter.coding, []
        for number in batch.drawn[self._ever_hit[batch.drawn]].tolist():
            standing = coding.calls.standing([number])
            for mark in coding.calls.history(number):
                own = all(last.reviewer == mark.reviewer for last in standing)
                if mark.payload["value"] in HIT_CALLS and mark not in standing and (own or not was_read(mark)):
                    withdrawn.append([mark.hash, *coding.catalogue.keys_of([number])])
        return withdrawn

    def pile_now(self, population: Population, draws: Draws) -> Mask:
        pile = population.pile.copy()
        pile[draws.undecided] = False
        return pile

    def counted(self, draws: Draws) -> int:
        """How many draws count: those before the first that is unsettled, and none of a batch that is still open."""
        if draws.settled.all():
            return len(draws.numbers)
        first = int(draws.settled.argmin())
        place = draws.batches[first]
        return first if self.all()[place].closed else int(draws.batches.searchsorted(place))

    def tally(self, population: Population, draws: Draws, target: Fraction, alpha: float) -> Tally:
        pile, lost_or_found, counted = self.pile_now(population, draws), population.found.copy(), self.counted(draws)
        lost_or_found[draws.undecided] = True
        numbers, places, batches = draws.numbers[:counted], draws.batches[:counted], self.all()
        starts = places.searchsorted(places)

        def in_each_pile(mask: Mask) -> Numbers:
            """How many of these documents the pile held just before each draw."""
            held: dict[Batch | None, int] = {None: 0}
            for batch in batches:
                held[batch] = held[batch.before] + count(mask[batch.joined]) - count(mask[batch.left])
            taken = mask[numbers].cumsum() - mask[numbers]
            return np.asarray(np.array([held[batch] for batch in batches], np.int64)[places] - taken + taken[starts])

        sizes = np.array([batch.pile.payload["size"] for batch in batches], np.int64)[places]
        return Tally(
            found=count(population.found),
            pile=(unread := count(pile)),
            undecided=len(draws.undecided),
            hits=count(draws.hit[:counted]),
            piles=sizes - (np.arange(counted) - starts),
            since_found=in_each_pile(lost_or_found),
            since_added=unread - in_each_pile(pile),
            target=target,
            alpha=alpha,
        )
