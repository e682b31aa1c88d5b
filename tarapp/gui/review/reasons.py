"""Shows the words that raised and lowered a document's score."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLabel

from tarapp.gui.review.desk import Desk
from tarapp.gui.session import Session
from tarapp.gui.viewer.viewer import Viewer
from tarapp.matter.review.learning import RANKING, Learner
from tarapp.text.highlights import phrase_spans

_MOST_WORDS, _MOST_TEXT = 8, 200_000


class Reasons(QObject):
    def __init__(self, session: Session, desk: Desk, viewer: Viewer, summary: QLabel):
        super().__init__(viewer)
        self._session, self._desk, self._viewer, self._summary = session, desk, viewer, summary
        self._on = self._explained = False
        desk.turned.connect(self._explain)
        session.changed.connect(self._changed)
        self._explain()

    def toggle(self) -> None:
        self._on = not self._on
        self._explain()

    def _changed(self, changes: set[str]) -> None:
        if self._on and (self._explained == self._desk.review.blind or (RANKING in changes and not self._explained)):
            self._explain()

    def _explain(self) -> None:
        ranking, reading = self._session.matter.part(Learner).ranking, self._desk.reading
        model = ranking.model if ranking and self._on and not self._desk.review.blind else None
        self._explained = bool(model and reading)
        self._show([])
        if model and reading:
            text = f"{reading.document.header.subject}\n{reading.text[:_MOST_TEXT]}"
            self._session.tasks.fetch(self, partial(model.explain, text), self._show)
        elif not self._on:
            self._summary.setText("W shows the words behind the score." * (not self._desk.review.blind))
        else:
            hidden = self._desk.review.blind
            self._summary.setText(
                "The model's words are hidden for now, to keep the proof sound."
                if hidden
                else "No model has been trained yet."
            )

    def _show(self, weights: list[tuple[str, float]]) -> None:
        strongest = sorted(weights, key=lambda pair: -abs(pair[1])) if self._explained else []
        lines = []
        for colour, verb, sign in (("raising", "Raised", 1), ("lowering", "Lowered", -1)):
            phrases = [phrase for phrase, weight in strongest if weight * sign > 0][:_MOST_WORDS]
            self._viewer.highlight(colour, partial(phrase_spans, phrases) if phrases else None)
            lines += [f"{verb} the score: {', '.join(phrases)}"] * bool(phrases)
        if self._explained:
            self._summary.setText("\n".join(lines))
