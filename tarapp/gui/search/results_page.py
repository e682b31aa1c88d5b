"""The search box and what it finds."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QComboBox, QStackedWidget, QVBoxLayout

from tarapp.domain.counting import plural
from tarapp.domain.jobs import Job
from tarapp.domain.query import QueryError
from tarapp.gui.dialogs import show_error
from tarapp.gui.review.bulk import BulkCoding
from tarapp.gui.search.cull_dialog import CullBySearch
from tarapp.gui.search.facet_panes import FacetList, HitsByDate
from tarapp.gui.search.hit_list import HitList
from tarapp.gui.search.kin_bar import KinBar
from tarapp.gui.search.preview import Preview
from tarapp.gui.search.query_bar import QueryBar
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import EmptyState, OneLine, button, column, holder, row, splitter
from tarapp.matter.coding import CALL, CULLED, PRIVILEGED, SEQUESTERED, TAG
from tarapp.matter.matter import DOCUMENTS, TIME_ZONE
from tarapp.matter.produce.bates import PRODUCED
from tarapp.matter.review.cycle import QUEUE, Review
from tarapp.matter.review.queues import Chosen
from tarapp.matter.search.facets import Facets, facets
from tarapp.matter.search.results import Results, results
from tarapp.matter.search.searching import highlighter
from tarapp.search.parser import narrowed

T = TypeVar("T")
_ORDERS = {
    "Oldest first": ("date", False),
    "Newest first": ("date", True),
    "Highest score first": ("score", True),
    "By control number": ("id", False),
}


class ResultsPage(View):
    watches = frozenset({DOCUMENTS, CALL, TAG, PRIVILEGED, CULLED, SEQUESTERED, TIME_ZONE, QUEUE, PRODUCED})
    words_wanted = Signal(str)

    def __init__(self, session: Session):
        super().__init__(session)
        self.results: Results | None = None
        self._query = ""
        self.bar, self.list, self.facets, self.timeline = QueryBar(session), HitList(session), FacetList(), HitsByDate()
        self.kin = KinBar(session)
        self.preview = Preview(session, self.kin)
        self.total = OneLine("", "strong")
        self.order = QComboBox()
        self.order.setAccessibleName("Order of the hits")
        self.order.addItems(list(_ORDERS))
        self._suggest = button("Find related words", lambda: self.words_wanted.emit(self.bar.text), "lightbulb")
        self._collect = button("Add documents", partial(session.go, "Collect"), role="primary")
        self.empty = EmptyState(
            "", "", self._collect, button("How to write a search", self.bar.show_syntax), self._suggest
        )
        self._body = QStackedWidget()
        self._body.addWidget(self.empty)
        self._body.addWidget(holder(self._lay_out()))
        self.setLayout(column(self.bar, self._body, spacing=6, grow=self._body))
        self._slow = QTimer(self, singleShot=True, interval=200)
        self._slow.timeout.connect(partial(self.bar.set_busy, True))
        self.bar.asked.connect(self._search)
        self.bar.cancelled.connect(self._cancel)
        self.order.activated.connect(self.refresh)
        self.list.pointed.connect(self.preview.show_document)
        self.list.opened.connect(self._open)
        self.preview.shown.connect(self.kin.show_document)
        self.facets.chosen.connect(self._narrow)
        self.timeline.chosen.connect(self._narrow)

    def _lay_out(self) -> QVBoxLayout:
        lists = splitter(self.facets, self.list, sizes=(210, 490), grow=self.list)
        left = splitter(lists, self.timeline, sizes=(380, 150), grow=lists, upright=True)
        panes = splitter(left, self.preview, sizes=(710, 550))
        actions = (
            button("Review these", self.review, "book-open"),
            button("Tag or code…", self.code_in_bulk, "tag"),
            button("Cull…", self.cull, "funnel"),
            button("Save…", self.bar.ask_to_save, "bookmark-simple"),
            button("Related words", lambda: self.words_wanted.emit(self._query), "lightbulb"),
        )
        return column(row(self.total, self.order, *actions, grow=self.total), panes, grow=panes)

    def refresh(self) -> None:
        self._search(self._query)

    def review(self) -> None:
        if found := self._found():
            self.session.review(Chosen(self.matter, f"Search: {found.query}", found.mask, found.query))

    def code_in_bulk(self) -> None:
        if found := self._found():
            BulkCoding(self.session, found.numbers, self.list.selected()).open()

    def cull(self) -> None:
        if found := self._found():
            CullBySearch(self.session, found.query, found.mask).open()

    def _found(self) -> Results | None:
        if self.results and len(self.results.numbers):
            return self.results
        self.session.go("Search")
        self.session.say("First run a search that finds some documents.")
        return None

    def _narrow(self, further: str) -> None:
        self.bar.ask(narrowed(self._query, further))

    def _open(self, number: int) -> None:
        if found := self._found():
            self.session.list_documents(f"Search: {found.query}", found.mask, found.query)
            self.session.open_document(number)

    def _search(self, query: str) -> None:
        self._stop()
        if query != self._query:
            self.results = None  # no action may fall on the hits of an earlier search
        self._query = query
        if not query:
            self._invite()
            return
        order, descending = _ORDERS[self.order.currentText()]
        if order == "score" and self.matter.part(Review).blind:
            self.order.setCurrentText("By control number")
            self.session.say("Scores are hidden for now, so the hits are listed by control number.")
            order, descending = _ORDERS[self.order.currentText()]
        self._slow.start()
        self._run("Searching", results(self.matter, query, order, descending), self._show)

    def _run(self, title: str, job: Job[T], done: Callable[[T], object]) -> None:
        running = self.session.tasks.run(title, job, done, self._refuse, self)
        running.ended.connect(lambda: self._cancel() if running.cancelled.is_set() and not running.dropped else None)

    def _stop(self) -> None:
        self.session.tasks.cancel(self)
        self._slow.stop()
        self.bar.set_busy(False)

    def _cancel(self) -> None:
        self._stop()
        if not self.results:
            self._query = ""
            self._say("The search was cancelled", "Press Enter to run it again.")

    def _refuse(self, error: Exception) -> None:
        self._stop()
        self.results, self._query = None, ""
        self._say("This search was not run", "Mend it above, and press Enter.")
        if isinstance(error, QueryError):
            self.bar.show_fault(error)
        else:
            show_error(self, error)

    def _show(self, found: Results) -> None:
        self._stop()
        fresh, self.results = not self.results, found
        count = len(found.numbers)
        unread = f"{found.unsearchable:,} could not be searched in full." * bool(found.unsearchable)
        self.preview.viewer.highlight("hit", highlighter(self.matter, found.query))
        self.list.show_hits(found.query, found.numbers)
        if not count:
            self._say("No document matches", f"Check how the search was read, above. {unread}", suggest=True)
            return
        facts = [
            plural(count),
            f"{found.with_family:,} with families" * (found.with_family > count),
            f"{found.culled:,} of them culled" * bool(found.culled),
            f"{found.unsearchable:,} unsearchable" * bool(found.unsearchable),
        ]
        self.total.setText("  ·  ".join(filter(None, facts)))
        self._body.setCurrentIndex(1)
        if fresh:
            self._show_facets(None)
        self._run("Counting the hits", facets(self.matter, found.mask), self._show_facets)

    def _show_facets(self, counted: Facets | None) -> None:
        self.facets.show_facets(counted)
        self.timeline.show_facets(counted)

    def _invite(self) -> None:
        coding = self.matter.coding
        if count := int(coding.visible.sum()):
            advice = "Type words, a phrase, or a search as you would in dtSearch or Westlaw, and press Enter."
            if culled := int((coding.visible & coding.culled).sum()):
                advice += f" The count includes {culled:,} culled."
            self._say(f"Search {plural(count)}", advice)
        else:
            self._say("No documents yet", "Add your client's mailboxes and files, and then search them here.")

    def _say(self, title: str, advice: str, suggest: bool = False) -> None:
        self.empty.say(title, advice)
        self._suggest.setVisible(suggest)
        self._collect.setVisible(not self.matter.catalogue.present.any())
        self._body.setCurrentWidget(self.empty)
