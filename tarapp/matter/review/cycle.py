"""The one review cycle, for the window, the command line, simulation and the demo: serve, code, serve."""

from dataclasses import replace

import numpy as np

from tarapp.domain.arrays import Numbers
from tarapp.domain.calls import Call
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.matter.matter import Matter
from tarapp.matter.review.queues import Opened, Queue, Served
from tarapp.matter.validation.certificate import Mixer
from tarapp.matter.validation.proof import goal_of

QUEUE = "queue"  # announced when the queue is changed


class Review:
    """Get it with `matter.part(Review)`. It never waits for the model: it serves from the latest ranking."""

    def __init__(self, matter: Matter):
        self.matter = matter
        self.queue = Queue(matter)
        self.mixer = matter.part(Mixer)
        self._responsive_family: int | None = None

    @property
    def blind(self) -> bool:
        """Whether the window must hide scores, routes and the model's highlights. See also `Queue.blind`."""
        return self.queue.blind or self.mixer.active

    def choose(self, queue: Queue) -> None:
        self.queue, self._responsive_family = queue, None
        self.matter.announce(QUEUE)

    def serve(self) -> Served | None:
        """The next document, or None when the queue is empty. It may write to the ledger."""
        was_certified = self.mixer.certified
        # Draws would stand out in any other queue, though calls made there still move the proof.
        relative = self._relative()
        mixed = type(self.queue) is Queue and not relative
        if drawn := self.mixer.next_draw(self._ranked_left, mixed):
            return self.queue.show(drawn)
        served = relative or self.queue.serve()
        if served and self.mixer.certified and not was_certified and not self.queue.blind:
            return replace(served, reason=f"{goal_of(self.matter)} is proven. You may stop; see Validate.")
        return served

    def upcoming(self, count: int) -> Numbers:
        """For coding elsewhere: the next documents, with any draws that are due among them, in no telling order."""
        due = self.mixer.due(self._ranked_left)[: count - int(count * self.mixer.pacing.ranked_share)]
        ranked = self.queue.upcoming(count + len(due))
        numbers = np.concatenate([due, ranked[~np.isin(ranked, due)]])[:count]
        return np.sort(numbers) if self.blind else numbers

    def open(self, number: int) -> Served:
        """A document that the reviewer picked, or went back to."""
        if not self.matter.coding.visible[number]:
            raise TarappError(f"{control_number(number)} has been sequestered or purged.")
        return Opened(self.matter).show(number)

    def code(self, served: Served, call: Call, seconds: float = 0) -> None:
        """When this returns, the call is on disk."""
        coding = self.matter.coding
        decided = coding.call(served.number) not in (None, Call.SKIP) or coding.calls.conflicts[served.number]
        self.mixer.note_call(served.number, call)
        if call is Call.SKIP and decided and type(served.queue) in (Opened, Queue):
            return  # paging past a coded document must not uncode it
        served.queue.record(served, call, seconds)
        if call is Call.RESPONSIVE and served.queue.follows_families:
            self._responsive_family = served.number

    def _ranked_left(self) -> bool:
        return bool(self.queue.members(self.matter.coding).any())

    def _relative(self) -> Served | None:
        """Families are produced whole, so the rest of a responsive one is read while it is fresh in mind."""
        if self._responsive_family is not None and not self.queue.blind:
            coding = self.matter.coding
            for number in coding.catalogue.family(self._responsive_family).tolist():
                if coding.active[number] and not coding.calls.standing([number]) and not coding.with_others[number]:
                    reason = "" if self.blind else "In the family of a responsive document"
                    return self.queue.show(number, reason, queue="family")
        self._responsive_family = None
        return None
