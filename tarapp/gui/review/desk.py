"""Which document is on the reviewer's screen, and how a key moves to the next."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from tarapp.domain.calls import Call
from tarapp.gui.dialogs import show_error
from tarapp.gui.session import Session
from tarapp.matter import marking
from tarapp.matter.coding import ASSIGNED, CALL
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.learning import RANKING, REQUEST, Learner, features_of
from tarapp.matter.review.place import remember_place, resume_place
from tarapp.matter.review.queues import Opened, Queue, Served
from tarapp.matter.review.reading import Reading, read
from tarapp.matter.validation.samples import ENDED

_GLANCE = 2  # seconds
_LONGEST_READ = 600  # seconds; past it the reviewer was probably away, and their pace must not suffer


class Desk(QObject):
    """Coding keys are ignored from a call until it is saved and the next document shows, so one key is one call."""

    turned = Signal()

    def __init__(self, session: Session):
        super().__init__(session)
        self.served: Served | None = None
        self.reading: Reading | None = None
        self.following: Callable[[int], int | None] | None = None  # the next in a list that is being worked down
        self._session, self._matter = session, session.matter
        self.review = self._matter.part(Review)
        self._moves = 0
        self._shown_at = 0.0
        self._behind: deque[int] = deque(maxlen=500)
        self._reworded_at = 0.0
        session.changed.connect(self._changed)
        session.closing.connect(self._remember_place)

    @property
    def busy(self) -> bool:
        return self._moves > 0

    def resume(self) -> None:
        self._move(partial(resume_place, self._matter, list(self._session.queues)))

    def choose(self, queue: Queue) -> None:
        def serve() -> Served | None:
            self.review.choose(queue)
            remember_place(self._matter)  # now, in case of a crash
            return self.review.serve()

        self.following = None
        self._move(serve)

    def call(self, call: Call) -> None:
        served, seconds = self.served, min(time.monotonic() - self._shown_at, _LONGEST_READ)
        if not served or self.busy:
            return
        following = self.following(served.number) if self.following else None

        def code() -> Served | None:
            self.review.code(served, call, seconds)
            return self.review.open(following) if following else self.review.serve()

        if not following:
            self.following = None
        self._reworded_at = 0.0
        self._move(code)

    def open(self, number: int, following: Callable[[int], int | None] | None = None) -> None:
        def serve() -> Served:
            if self.review.queue.blind:  # a document is never seen with its coding while a blind queue is chosen
                self.review.choose(Queue(self._matter))
            return self.review.open(number)

        self.following, self._reworded_at = following, 0.0
        if self.busy or not self.served or self.served.number != number or self.review.queue.blind:
            self._move(serve)

    def return_to_queue(self) -> None:
        self.following, self._reworded_at = None, 0.0
        self._move(self.review.serve)

    def back(self) -> None:
        while self._behind and not self._matter.coding.visible[self._behind[-1]]:
            self._behind.pop()
        if self.review.queue.blind:
            self._session.say("There is no going back in a blind sample, but Undo takes back your last call.")
        elif self._behind and not self.busy:
            self.following = None
            self._move(partial(self.review.open, self._behind.pop()), leaves_trail=False)

    def next_relative(self) -> None:
        if self.reading and len(family := self.reading.family) > 1:
            self.open_relative(family[(family.index(self.reading.document.number) + 1) % len(family)])

    def open_relative(self, number: int) -> None:
        """In a blind queue a relative may be read for context, but the call stays with the served document."""
        if self.served and self.served.queue.blind:
            self._session.tasks.write(partial(read, self._matter, number), partial(self._show, self.served))
        elif not self.busy:
            self.open(number, self.following)

    def undo(self) -> None:
        current = self.served

        def take_back() -> Served | None:
            marks = marking.undo(self._matter)
            numbers = self._matter.coding.numbers_of(marks[0]).tolist() if marks else []
            said.append(f"Undone: {marking.describe(marks[0])[:80]}" if marks else "There is nothing to undo.")
            if self.review.queue.blind:
                return self.review.serve() if marks and marks[0].kind not in marking.ASIDES else current
            hidden = not self._matter.coding.visible[numbers].all()
            if len(numbers) != 1 or hidden or (current and current.number == numbers[0]):
                return current or self.review.serve()
            return self.review.open(int(numbers[0]))

        said: list[str] = []
        if not self.busy:
            self.following = None
            self._move(take_back, leaves_trail=False, then=lambda: self._session.say(said[0]))

    def _move(
        self, serve: Callable[[], Served | None], leaves_trail: bool = True, then: Callable[[], object] = lambda: None
    ) -> None:
        def work() -> tuple[Served | None, Reading | None]:
            served = serve()
            return served, read(self._matter, served.number) if served else None

        def arrived(found: tuple[Served | None, Reading | None]) -> None:
            self._moves -= 1
            left, (served, reading) = self.served, found
            if leaves_trail and left and not left.queue.blind and (not served or served.number != left.number):
                self._behind.append(left.number)
            self._shown_at = time.monotonic()
            self._show(served, reading)
            QTimer.singleShot(0, self, may_train.set)  # once it is painted
            then()

        def failed(error: Exception) -> None:
            self._moves -= 1
            may_train.set()
            show_error(self._session.window, error)

        (may_train := features_of(self._matter).may_train).clear()
        self._moves += 1
        self._session.tasks.write(work, arrived, failed)

    def _show(self, served: Served | None, reading: Reading | None) -> None:
        self.served, self.reading = served, reading
        self._session.document = served.number if served else None
        self.turned.emit()

    def _changed(self, changes: set[str]) -> None:
        if REQUEST in changes:
            self._reworded_at = time.monotonic()
        if self.busy:
            return
        served, coding = self.served, self._matter.coding
        if not served:
            if changes & {DOCUMENTS, CALL} and self.review.queue.remaining():
                self.return_to_queue()
        elif not coding.visible[served.number]:
            self._move(self.review.serve, leaves_trail=False)
        elif ENDED in changes and served.queue.blind:
            self.return_to_queue()  # a call on an ended sample's document would be dropped
        elif ASSIGNED in changes and coding.with_others[served.number] and not isinstance(served.queue, Opened):
            self.return_to_queue()  # or two people would code it
        elif self._reworded_at and RANKING in changes and not self._matter.part(Learner).busy:
            # Whoever rewords the request expects to see what it finds. But once they may have begun to read,
            # the document must not change under their hand.
            if time.monotonic() - self._reworded_at < _GLANCE and not self.review.blind:
                self.return_to_queue()
            else:
                self._reworded_at = 0.0
                self._session.say("The ranking now follows the request. Press Q for its first document.")

    def _remember_place(self) -> None:
        self._session.tasks.write(partial(remember_place, self._matter, self._session.document))
