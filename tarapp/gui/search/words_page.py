"""Related words: what the matter's own language suggests, and the accepted terms that steer the ranking."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QSplitter, QStackedWidget

from tarapp.gui.dialogs import ask_text, choose_folder, reason_for, show_error
from tarapp.gui.search.word_map import WordMap
from tarapp.gui.session import Session
from tarapp.gui.tasks import RunningJob
from tarapp.gui.theme import theme
from tarapp.gui.view import View
from tarapp.gui.widgets import (
    EmptyState,
    OneLine,
    Table,
    button,
    caption,
    clear,
    column,
    holder,
    label,
    row,
    scrolling,
    splitter,
    tooltip,
)
from tarapp.matter.review.learning import STEER, request_of
from tarapp.matter.review.steering import accept_terms, accepted_terms, steerable, withdraw_term
from tarapp.matter.search.related import BACKGROUND, Related, related, train_vectors, vectors
from tarapp.search.parser import quoted
from tarapp.search.suggestions import Relation

_INVITATION = (
    "tarapp learns how this matter uses its words, and suggests related terms, code words and misspellings. "
    "Give a word or a search, or start from the request for production."
)
_COLUMNS = ("Term", "Kind", "Closeness", "Documents", "New", "From")


class WordsPage(View):
    watches = frozenset({STEER})
    search_widened = Signal(list)
    report_widened = Signal(list)

    def __init__(self, session: Session):
        super().__init__(session)
        self.found: Related | None = None
        self._learning: RunningJob | None = None
        self._awaited: str | None = None  # the question that waits for the learning to end
        self.question = QLineEdit(clearButtonEnabled=True)
        self.question.setAccessibleName("A word, a search, an analogy or a sum")
        self.question.setPlaceholderText("A word or a search;  gas is to pipeline as power is to ?;  price + cap - gas")
        self.question.setMinimumHeight(34)
        self.question.returnPressed.connect(self.ask)
        self._background = button("Background reading", lambda: None, "books")
        self._menu = QMenu(self._background)
        self._menu.aboutToShow.connect(self._offer_training)
        self._background.setMenu(self._menu)
        asking = button("Suggest", self.ask, "lightbulb", "primary"), button("From the request", partial(self.ask, ""))
        self.table, self._map_place = Table("Suggested terms", _COLUMNS), row()
        self.table.verticalHeader().setDefaultSectionSize(26)
        self.table.activated.connect(lambda: self._use(self.search_widened.emit))
        self.adding = button("Add to the search", partial(self._use, self.search_widened.emit), "plus")
        self.steering = button("Steer the ranking", partial(self._use, self._accept), "compass")
        self._note = OneLine("", "small")
        self.empty = EmptyState("Find what keywords miss", _INVITATION)
        self._body = QStackedWidget()
        self._body.addWidget(self.empty)
        self._body.addWidget(self._lay_out())
        self._accepted = row(spacing=4)
        self._strip = scrolling(self._accepted)
        self._strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._strip.setFixedHeight(round(theme().size("body") * 3.3))
        adding = button("Add a term…", self.ask_term, "plus", "link")
        steering = row(label("Steering the ranking", "section"), self._strip, adding, grow=self._strip)
        top = row(self.question, *asking, self._background, grow=self.question)
        self.setLayout(column(top, self._body, steering, grow=self._body))

    def _lay_out(self) -> QSplitter:
        actions = row(
            self.adding,
            button("Add to the term report", partial(self._use, self.report_widened.emit), "list-plus"),
            self.steering,
            None,
        )
        listed = holder(column(self.table, self._note, actions, grow=self.table))
        return splitter(listed, holder(self._map_place), sizes=(640, 620))

    @cached_property
    def map(self) -> WordMap:
        self._map_place.addWidget(made := WordMap())
        made.chosen.connect(lambda term: self.ask(quoted(term)))
        return made

    @property
    def search(self) -> str:
        """The question, if it is a search."""
        return "" if not self.found or self.found.suggestions[0].relation is Relation.ANSWER else self.question.text()

    def refresh(self) -> None:
        clear(self._accepted)
        terms = accepted_terms(self.matter)
        for term in terms:
            chip = button(term[:40], partial(self.session.tasks.write, partial(withdraw_term, self.matter, term)), "x")
            chip.setAccessibleName(f"Stop steering by {term}")
            chip.setToolTip(tooltip(f"Stop steering by “{term}”"))
            self._accepted.addWidget(chip)
        if not terms:
            self._accepted.addWidget(
                label("No term yet. Documents that use an accepted term come sooner in Review.", "small")
            )
        self._accepted.addStretch()
        if not self._learning and self.matter.catalogue.has_text.any():
            self._learn()  # so that the wait is over, or shorter, by the time of the first question

    def ask(self, question: str | None = None) -> None:
        if question is not None:
            self.question.setText(question)
        self.session.tasks.cancel(self)
        question = self.question.text()
        if not question.strip() and not request_of(self.matter):
            self._say("There is no request yet", "Enter the request for production in Review, or give a word above.")
            return
        if not self.found:
            self._say(
                "Learning the matter's words", "The first time, this can take a few minutes. You can go on working."
            )
        self._awaited = question
        self._learn()

    def _learn(self) -> None:
        """A job of its own, so that a second question neither throws it away nor starts another."""
        tasks = self.session.tasks
        if self._learning not in tasks.jobs:
            self._learning = tasks.run("Learning the matter's words", vectors(self.matter), self._suggest)
            self._learning.is_chore = True
            self._learning.ended.connect(self._own_up_if_cancelled)

    def _own_up_if_cancelled(self) -> None:
        if self._learning and self._learning.cancelled.is_set() and not self.found:
            self._say("The learning was cancelled", "Choose Suggest to start it again.")

    def ask_term(self) -> None:
        ask_text(
            self, "Steer the ranking by a term", "A word or a phrase", lambda term: self._accept([steerable(term)])
        )

    def _suggest(self, _: object) -> None:
        question, self._awaited = self._awaited, None
        if question is not None:
            job = related(self.matter, question, mapped=True)
            self.session.tasks.run("Finding related words", job, self._show, self._refuse, self)

    def _show(self, found: Related) -> None:
        rare = f"Too rare here to have been learnt: {', '.join(found.unknown)}. " * bool(found.unknown)
        if not found.suggestions:
            self._say("Nothing to suggest", rare or "No term that is used alike would find another document.")
            return
        self.found = found
        self.table.fill(
            (
                *(made.term, made.relation.capitalize(), "" if made.closeness is None else f"{made.closeness:.2f}"),
                *(made.documents, made.new_documents, made.to),
            )
            for made in found.suggestions
        )
        self.table.selectRow(0)
        self._note.setText(
            rare or "New documents are those that your own terms do not find. A code word is only a guess."
        )
        self.map.show_related(found)
        self._body.setCurrentIndex(1)

    def _refuse(self, error: Exception) -> None:
        if message := reason_for(error):
            self._say("That could not be answered", message)
        else:
            show_error(self, error)

    def _say(self, title: str, advice: str) -> None:
        self.found = None
        self.empty.say(title, advice)
        self._body.setCurrentWidget(self.empty)

    def _use(self, use: Callable[[list[str]], object]) -> None:
        if self.found and (rows := self.table.selectionModel().selectedRows()):
            use([self.found.suggestions[index.row()].term for index in rows])

    def _accept(self, terms: list[str]) -> None:
        said = f"The ranking now favours {', '.join(terms)}."
        self.session.tasks.write(partial(accept_terms, self.matter, terms), lambda _: self.session.say(said))

    def _offer_training(self) -> None:
        folder = self.matter.setting(BACKGROUND)
        self._menu.clear()
        self._menu.addAction(caption(f"In use: {Path(folder).name}") if folder else "None is in use").setEnabled(False)
        self._menu.addAction("Learn from a folder of reading too…", self.choose_background)
        self._menu.addAction("Learn again from the matter alone", partial(self._train, None))

    def choose_background(self) -> None:
        choose_folder(self, "Choose a folder of background reading", self._train)

    def _train(self, folder: Path | None) -> None:
        def trained(_: object) -> None:
            self.session.say("The matter's words have been learnt.")
            if self.found:
                self.ask()

        self.session.tasks.run("Learning the matter's words", train_vectors(self.matter, folder), trained)
