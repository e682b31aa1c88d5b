"""The Search step: searches, the term report and related words."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from tarapp.domain.query import QueryError
from tarapp.gui.search.highlight_dialog import HighlightDialog
from tarapp.gui.search.kin_dialog import show_duplicates, show_similar, show_thread
from tarapp.gui.search.results_page import ResultsPage
from tarapp.gui.search.term_page import TermPage
from tarapp.gui.search.words_page import WordsPage
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import Slot, button, column
from tarapp.matter.coding import CULLED, SEQUESTERED
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.review.learning import Learner
from tarapp.matter.search.kin import prepare, prepared
from tarapp.search.parser import quoted, widened

_QUIET_MS = 4000


class SearchStep(View):
    watches = frozenset()

    def __init__(self, session: Session):
        super().__init__(session)
        self.results, self.terms, self.words = ResultsPage(session), TermPage(session), WordsPage(session)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Search")
        for page, name in ((self.results, "Search"), (self.terms, "Term report"), (self.words, "Related words")):
            page.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(page, name)
        self.tabs.setCornerWidget(button("Highlight sets…", self._edit_highlights, "highlighter-circle", "link"))
        self.setLayout(column(self.tabs, margin=10))
        self.results.words_wanted.connect(self._suggest_for)
        self.terms.search_wanted.connect(self.search)
        self.words.search_widened.connect(self._widen_search)
        self.words.report_widened.connect(self._widen_report)
        self._add_actions()
        preview = self.results.preview
        session.previewed = lambda: preview.number if preview.isVisible() else None
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._prepare_if_quiet)
        self._quiet.start()
        session.changed.connect(self._await_quiet)
        session.closing.connect(self._quiet.stop)

    def search(self, query: str) -> None:
        self._turn_to(self.results)
        self.results.bar.ask(query)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.tabs.currentWidget() is self.results:
            self.results.bar.box.setFocus()

    def _add_actions(self) -> None:
        results, terms, words = self.results, self.terms, self.words
        self.session.action("Search", "Search", "Ctrl+K", partial(self._on, results, self._start_typing))
        entries: list[tuple[str, str, QWidget | None, Slot]] = [
            ("How to write a search", "Q", None, results.bar.show_syntax),
            ("Saved searches", "O", results, results.bar.saved.showMenu),
            ("Save this search…", "S", results, results.bar.ask_to_save),
            ("Review the hits", "R", results, results.review),
            ("Tag or code the hits…", "B", results, results.code_in_bulk),
            ("Cull by this search…", "C", results, results.cull),
            ("Term report", "T", terms, terms.terms.setFocus),
            ("Count the terms", "N", terms, terms.count),
            ("Export the term report…", "E", terms, terms.export),
            ("Related words", "W", words, words.question.setFocus),
            ("Steer the ranking by a term…", "A", None, words.ask_term),
            ("Background reading…", "G", words, words.choose_background),
            ("Highlight sets…", "H", None, self._edit_highlights),
        ]
        for text, key, page, slot in entries:
            if key in "RTWH":
                self.session.divide("Search")
            self.session.action("Search", text, f"Ctrl+Shift+F, {key}", partial(self._on, page, slot))
        self.session.divide("Document")
        self.session.document_action("More like this", "Ctrl+M", partial(show_similar, self.session))
        self.session.document_action("Thread", "Ctrl+T", partial(show_thread, self.session))
        self.session.document_action("Near duplicates", "Ctrl+Shift+F, D", partial(show_duplicates, self.session))

    def _on(self, page: QWidget | None, slot: Slot) -> None:
        if page:
            self._turn_to(page)
        slot()

    def _turn_to(self, page: QWidget) -> None:
        self.tabs.setCurrentWidget(page)
        self.session.go("Search")

    def _start_typing(self) -> None:
        self.results.bar.box.setFocus()
        self.results.bar.box.selectAll()

    def _edit_highlights(self) -> None:
        HighlightDialog(self.session).open()

    def _suggest_for(self, query: str) -> None:
        self.words.ask(query)
        self._turn_to(self.words)

    def _widen_search(self, terms: list[str]) -> None:
        try:
            self.results.bar.ask(query := widened(self.results.bar.text or self.words.search, terms))
        except QueryError as error:
            self._turn_to(self.results)
            self.results.bar.show_fault(error)
        else:
            self.session.say(f"The search is now: {query[-150:]}")

    def _widen_report(self, terms: list[str]) -> None:
        self.terms.add([quoted(term) for term in terms])
        self.session.say(f"Added to the term report: {', '.join(terms)}.")

    def _await_quiet(self, changes: set[str]) -> None:
        if changes & {DOCUMENTS, SEQUESTERED, CULLED}:
            self._quiet.start()

    def _prepare_if_quiet(self) -> None:
        """Threads and near duplicates are found once nothing that the user waits for is under way."""
        tasks = self.session.tasks

        def begin(ready: bool) -> None:
            if not ready:
                tasks.run("Finding threads and near duplicates", prepare(self.matter)).is_chore = True

        if tasks.jobs or (self.session.reviewing and self.matter.part(Learner).busy):
            self._quiet.start()
        else:
            tasks.fetch(self._quiet, partial(prepared, self.matter), begin)
