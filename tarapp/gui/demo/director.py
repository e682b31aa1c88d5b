"""Runs a play off the window's thread, at the speed that the presenter chose."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from tarapp.gui.dialogs import show_error
from tarapp.gui.session import Session
from tarapp.matter.demo.answers import Answers
from tarapp.matter.demo.play import USUAL_ERROR, Play, Stage
from tarapp.matter.demo.standing import Standing, standing_of
from tarapp.matter.demo.turns import Turn, take_turn

T = TypeVar("T")
FASTEST = 100_000
USUAL_SPEED = 25  # documents a second
_BEAT = 0.25  # seconds between two drawings


class Director(QObject):
    """Only the session's writer thread touches the play, so its steps happen in the order asked."""

    turned = Signal(Turn)
    moved = Signal(Standing)
    switched = Signal()  # between playing and paused

    def __init__(self, session: Session, answers: Answers):
        super().__init__(session)
        self._session = session
        self.answers, self.play = answers, Play(session.matter, answers)
        self.turn: Turn | None = None
        self.standing: Standing | None = None
        self.speed, self.error = USUAL_SPEED, USUAL_ERROR
        self._through: Stage | None = None  # while playing
        self._hurry_to = Stage.REVIEW
        self._waiting, self._due, self._asked_at = 0, 0.0, 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._beat)
        session.closing.connect(self.pause)
        session.matter.closing.callback(lambda: self.play.close())
        self.refresh()

    @property
    def playing(self) -> bool:
        return self._through is not None

    def refresh(self) -> None:
        self._do(lambda: standing_of(self.play), self._show)
        self._do(lambda: take_turn(self.play), self._show_turn)

    def call(self, responsive: bool) -> None:
        """One key is one call: it is ignored until the next document shows."""
        if (turn := self.turn) and turn.served and not self._waiting:
            self._do(lambda: take_turn(self.play, turn, responsive), self._show_turn)

    def start(self, through: Stage, hurry_to: Stage = Stage.REVIEW) -> None:
        """Stages before `hurry_to` are played as fast as they can be."""
        self._through, self._hurry_to = through, hurry_to
        self._due, self._asked_at = 1, time.monotonic()
        self.switched.emit()
        self._timer.start(0)

    def pause(self) -> None:
        self._through = None
        self._timer.stop()
        self.switched.emit()

    def restart(self, keep_yours: bool) -> None:
        def again(answers: Answers, error: float) -> None:
            self.play = self.play.again(answers, error, keep_yours)

        self.standing = None
        self._do(partial(again, self.answers, self.error), lambda _: None)
        self.refresh()

    def _beat(self) -> None:
        if self._through is None:
            return
        if self._waiting or not self.standing:
            self._timer.start(20)
            return
        if self.standing.stage > self._through:
            self.pause()
            return
        now, hurried = time.monotonic(), self.standing.stage < self._hurry_to
        self._due += self.speed * min(now - self._asked_at, 4 * _BEAT)
        count, self._due, self._asked_at = FASTEST if hurried else int(self._due), self._due % 1, now
        through = Stage(self._hurry_to - 1) if hurried else self._through

        def advance() -> Standing:
            self.play = self.play.handed_over()
            self.play.advance(count, through, _BEAT * (2 if hurried else 1))
            return standing_of(self.play)

        if count:
            self._do(advance, self._show)
        self._timer.start(round(_BEAT * 1000))

    def _do(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        def arrived(result: T) -> None:
            self._waiting -= 1
            done(result)

        def failed(error: Exception) -> None:
            self._waiting -= 1
            self.pause()
            show_error(self._session.window, error)

        self._waiting += 1
        self._session.tasks.write(work, arrived, failed)

    def _show_turn(self, turn: Turn) -> None:
        self.turn = turn
        self.turned.emit(turn)

    def _show(self, standing: Standing) -> None:
        self.standing = standing
        self.moved.emit(standing)
