"""The list at the left of Review, with its search and filter."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit

from tarapp.domain.arrays import Mask, Numbers
from tarapp.domain.counting import plural
from tarapp.gui.dialogs import reason_for, show_error
from tarapp.gui.review.bulk import BulkCoding
from tarapp.gui.review.document_list import DocumentList
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import Note, OneLine, button, column, holder, icon_button, label, row
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.exporting import export_coding
from tarapp.matter.review.learning import Learner, Ranking
from tarapp.matter.review.listing import filters, listed
from tarapp.matter.review.queues import Chosen, best
from tarapp.matter.search.searching import find, searching

UP_NEXT, ALL = "Up next", "All documents"


class Browser(View):
    query_changed = Signal(str)
    pause_ms = 500

    def __init__(self, session: Session):
        super().__init__(session)
        self.query = ""
        self._title = ""
        self._opens_first = False  # once the hits of a search are listed
        self._within: Mask | None = None  # a search's hits, or documents that another view asked to list
        self.search = QLineEdit(placeholderText="Search for words or a phrase (/)", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.returnPressed.connect(self._search)
        self.search.textChanged.connect(lambda text: None if text or not self.query else self.widen())
        self.filter = QComboBox(maxVisibleItems=20)
        self.filter.setAccessibleName("Which documents to list")
        self.filter.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.filter.addItems([UP_NEXT, *filters(self.matter)])
        self.filter.activated.connect(self._relist)
        self.total, self._error = label("", "small"), Note("error")
        self._slow = QTimer(self, singleShot=True, interval=250)
        self._slow.timeout.connect(lambda: self.total.setText("Sorting…"))
        self._scope = OneLine("", "strong")
        self._scope_bar = holder(
            row(self._scope, icon_button("x", "List all documents again", self.widen), grow=self._scope)
        )
        self._scope_bar.hide()
        self.list = DocumentList(session)
        self.list.sort_wanted.connect(self._relist)
        self.list.selectionModel().selectionChanged.connect(self._count)
        links = row(
            button("Review this list", self.review_list, role="link"),
            None,
            button("Code in bulk…", self.code_in_bulk, role="link"),
            button("Export…", self.export, role="link"),
        )
        chooser = row(self.filter, self.total, grow=self.filter)
        self.setLayout(
            column(self.search, self._error, self._scope_bar, chooser, self.list, links, spacing=6, grow=self.list)
        )
        session.changed.connect(self._search_again)

    @property
    def follows_queue(self) -> bool:
        return self.filter.currentText() == UP_NEXT

    def narrow(self, title: str, documents: Mask, query: str = "") -> None:
        self._title, self._within = title, documents
        self._scope.setText(title)
        self._scope_bar.show()
        self.filter.setCurrentText(ALL)
        self._set_query(query)

    def widen(self) -> None:
        self._title, self._within = "", None
        self._scope_bar.hide()
        self.filter.setCurrentText(UP_NEXT)
        self._set_query("")

    def follow_queue(self, query: str) -> None:
        self.widen()
        self.query_changed.emit(query)

    def start_search(self) -> None:
        self.search.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def review_list(self) -> None:
        title = self._title or self.filter.currentText()
        self.session.review(Chosen(self.matter, title, self.matter.catalogue.mask(self.list.numbers), self.query))

    def code_in_bulk(self) -> None:
        if len(self.list.numbers):
            BulkCoding(self.session, self.list.numbers, self.list.selected()).open()
        else:
            self.session.say("The list is empty.")

    def export(self) -> None:
        job = partial(export_coding, self.matter, only=self.list.numbers)
        self.session.save_as("Export this list", f"{self.matter.name} list.csv", job)

    def refresh(self) -> None:
        choices = filters(self.matter)
        self.filter.addItems([name for name in choices if self.filter.findText(name, Qt.MatchFlag.MatchExactly) < 0])
        if len(self.list.selected()) <= 1:  # rows must not move under a selection that is being made
            self._fetch(scroll=False)

    def _relist(self, *_: object) -> None:
        self._slow.start()
        self._fetch(scroll=True)

    def _fetch(self, scroll: bool) -> None:
        name, within, sorting = self.filter.currentText(), self._within, self.list.sorting
        review, ranking = self.matter.part(Review), self.matter.part(Learner).ranking

        def numbers() -> Numbers:
            coding = self.matter.coding
            everything = within is not None and name == ALL  # a list of culled documents is still a list
            chosen = coding.visible if everything else filters(self.matter).get(name, review.queue.members)(coding)
            if within is not None:
                chosen = chosen & coding.catalogue.fit(within)
            if name == UP_NEXT and not sorting and not review.blind:
                return best(chosen, review.queue.priority(coding.catalogue), coding.catalogue.size)
            by_id = not sorting or (review.blind and sorting[0] == "score")  # the order would betray the scores
            return listed(self.matter, chosen) if by_id or not sorting else listed(self.matter, chosen, *sorting)

        self.session.tasks.fetch(self, numbers, partial(self._show, scroll, ranking))

    def _show(self, scroll: bool, ranking: Ranking | None, numbers: Numbers) -> None:
        self._slow.stop()
        self.list.show_scores(ranking)
        opens_first, self._opens_first = self._opens_first, False
        if opens_first and len(numbers):
            self.list.picked.emit(int(numbers[0]))
        if scroll or not np.array_equal(numbers, self.list.numbers):
            self.list.show_numbers(numbers)
            self.list.point_at(self.session.document, scroll=False)
        if scroll:
            self.list.scrollToTop()
        self._count()

    def _count(self) -> None:
        total = len(self.list.numbers)
        selected = len(self.list.selected())
        listed = f"{total:,} in the queue" if self.follows_queue else plural(total)
        self.total.setText(f"{selected:,} of {total:,} selected" if selected > 1 else listed)

    def _set_query(self, query: str) -> None:
        self.query = query
        self.search.setText(query)
        self._error.hide()
        self.query_changed.emit(query)
        self._relist()

    def _search(self) -> None:
        query = self.search.text().strip()

        def found(hits: Mask) -> None:
            if query == self.search.text().strip():
                self._opens_first = self.search.hasFocus()  # never under someone who has gone back to coding
                self.narrow(f"Search: {query}", hits, query)
                self.list.setFocus()

        self.session.tasks.cancel(self)
        if query:
            self.session.tasks.run("Searching", searching(self.matter, query), found, self._refused, self)
        else:
            self.widen()

    def _search_again(self, changes: set[str]) -> None:
        def found(hits: Mask) -> None:
            if query == self.query:
                self._within = hits
                self.refresh()

        query = self.query
        if DOCUMENTS in changes and self._title == f"Search: {query}":
            self.session.tasks.fetch(self._scope, partial(find, self.matter, query), found, self._refused)

    def _refused(self, error: Exception) -> None:
        if message := reason_for(error):
            self._error.say(message)
        else:
            show_error(self, error)
