"""The tour's first pages: the case, and the client's own ten calls."""

from functools import partial
from textwrap import shorten

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget

from tarapp.gui.demo.director import Director
from tarapp.gui.demo.parts import Lines, Page, Tile, evenly
from tarapp.gui.session import Session
from tarapp.gui.viewer.viewer import Viewer
from tarapp.gui.widgets import EmptyState, button, card, column, holder, label, scrolling
from tarapp.matter.demo.answers import Answers
from tarapp.matter.demo.outcome import Rates
from tarapp.matter.demo.standing import Standing
from tarapp.matter.demo.turns import YOUR_CALLS, Place, Turn

_HOW = (
    ("1  You read a few", "You say which documents answer the request."),
    ("2  It ranks the rest", "After every call, it puts the likeliest document on top."),
    ("3  You stop early", "When the ranking runs dry, most of the pile is never read."),
    ("4  A sample proves it", "Random draws from the unread pile show how little was missed."),
)
_FINISHED = "Every call retrained the model. Choose Next to see where that leads."
_TAKEN_OVER = "It has taken over. If you go on coding, it will start again after your calls."


class CasePage(Page):
    name = "The case"

    def __init__(self, answers: Answers):
        super().__init__()
        self.title, self.words = answers.title, "Technology-assisted review (TAR) in five minutes."
        wording = answers.request or "None is worded, so the ranking starts from the first calls alone."
        asked = column(label("The request for production", "section"), label(wording, "title", wrap=True), None)
        told = column(label("The dispute" if answers.fictional else "The matter", "section"))
        told.addWidget(label(answers.background, "reading", wrap=True))
        told.addStretch()
        self._documents, self._hours, share = Tile("Collected"), Tile("To read it all"), Tile("Responsive")
        share.show_figure("?", "Revealed at the end")
        steps = (
            card(column(label(name, "heading"), label(words, "secondary", wrap=True), None, margin=14))
            for name, words in _HOW
        )
        request = evenly(*(card(column(scrolling(words), margin=18)) for words in (told, asked)))
        tiles, how = (
            evenly(self._documents, self._hours, share),
            label("How technology-assisted review works", "section"),
        )
        self.setLayout(column(request, tiles, how, evenly(*steps), spacing=10, grow=request))

    def show_standing(self, standing: Standing) -> None:
        rates = Rates()
        self._documents.show_figure(standing.documents, "documents")
        self._hours.show_figure(
            f"{rates.hours(standing.documents):,.0f} hours", f"at {rates.documents_an_hour} documents an hour"
        )


class YourTurnPage(Page):
    name, title = "Your turn", "Code ten documents, and watch the ranking change"

    def __init__(self, session: Session, director: Director, answers: Answers):
        super().__init__()
        request = shorten(answers.request, 300, placeholder="…")
        self.words = f"Does this document answer the request? {request}" if request else "Is this document responsive?"
        self.viewer, self.ranking = Viewer(session), Lines("The top of the ranking")
        self.take_back = button("Go on coding", partial(director.restart, keep_yours=True))
        self._over = EmptyState("Over to the simulated reviewer", "", self.take_back)
        self._middle = QStackedWidget()
        self._middle.addWidget(EmptyState("Ranking the documents…", ""))
        self._middle.addWidget(self.viewer)
        self._middle.addWidget(self._over)
        self.yes = button("Responsive  (R)", partial(director.call, True), "check-bold", "responsive")
        self.no = button("Not responsive  (N)", partial(director.call, False), "x-bold", "not_responsive")
        for key, target in (("R", self.yes), ("N", self.no)):
            QShortcut(QKeySequence(key), self, target.click, autoRepeat=False)
        self.count, self._moved = label("", "heading"), label("", "small", wrap=True)
        top = card(column(label("The top of the ranking", "strong"), self._moved, self.ranking, margin=12, spacing=4))
        side = holder(column(self.count, evenly(self.yes, self.no), top, grow=top))
        self.setLayout(evenly(self._middle, side, shares=(3, 2)))
        director.turned.connect(self._show_turn)

    def _show_turn(self, turn: Turn) -> None:
        for target in (self.yes, self.no):
            target.setEnabled(turn.served is not None)
        if turn.reading:
            self.viewer.show_reading(turn.reading, blind=True)
        self._middle.setCurrentWidget(self.viewer if turn.reading else self._over)
        self.take_back.setVisible(early := turn.made < YOUR_CALLS and len(turn.order) > 0)
        self._over.advice.setText(_TAKEN_OVER if early else _FINISHED)
        self.count.setText(f"Document {turn.made + 1} of {YOUR_CALLS}" if turn.served else f"You coded {turn.made}")
        self._moved.setText(_movement(turn))
        self.ranking.show_lines([_line(place) for place in turn.top])


def _movement(turn: Turn) -> str:
    if not turn.ranked:
        return "The order is random until your first call."
    lead = f"Your last call moved {turn.moved:,}" if turn.moved else "The likeliest"
    return f"{lead} of {len(turn.order):,} ranked documents. Each conversation is listed once."


def _line(place: Place) -> tuple[str, str, str, str]:
    if not (rise := place.earlier - place.rank):
        return "minus", "muted", place.title, ""
    if rise > 0:
        return "arrow-up-bold", "green", place.title, f"up {rise:,}"
    return "arrow-down", "secondary", place.title, f"down {-rise:,}"
