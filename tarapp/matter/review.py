"""The one review cycle, for the window, the command line, simulation and the demo: serve, code, serve."""

from tarapp.domain.calls import Call
from tarapp.matter.matter import Matter
from tarapp.matter.queues import Opened, Queue, Served

QUEUE = "queue"  # announced when the queue is changed


class Review:
    """Get it with `matter.part(Review)`. It never waits for the model: it serves from the latest ranking."""

    def __init__(self, matter: Matter):
        self.matter = matter
        self.queue = Queue(matter)
        self._responsive_family: int | None = None

    @property
    def blind(self) -> bool:
        """Whether the window must hide scores, routes and the model's highlights. See also `Queue.blind`."""
        return self.queue.blind

    def choose(self, queue: Queue) -> None:
        self.queue, self._responsive_family = queue, None
        self.matter.announce(QUEUE)

    def serve(self) -> Served | None:
        """The next document, or None when the queue is empty. It may write to the ledger."""
        return self._relative() or self.queue.serve()

    def open(self, number: int) -> Served:
        """A document that the reviewer picked, or went back to."""
        return Opened(self.matter).show(number)

    def code(self, served: Served, call: Call, seconds: float = 0) -> None:
        """When this returns, the call is on disk."""
        decided = self.matter.coding.call(served.number) not in (None, Call.SKIP)
        if call is Call.SKIP and decided and isinstance(served.queue, Opened):
            return  # paging past a coded document must not uncode it
        served.queue.record(served, call, seconds)
        if call is Call.RESPONSIVE and served.queue.follows_families:
            self._responsive_family = served.number

    def _relative(self) -> Served | None:
        """Families are produced whole, so the rest of a responsive one is read while it is fresh in mind."""
        if self._responsive_family is not None and not self.queue.blind:
            coding = self.matter.coding
            for number in coding.catalogue.family(self._responsive_family).tolist():
                if coding.active[number] and not coding.calls.standing([number]):
                    return self.queue.show(number, "In the family of a responsive document", queue="family")
        self._responsive_family = None
        return None
