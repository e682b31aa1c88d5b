"""The term report: a list of terms, and what each finds."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QStackedWidget

from tarapp.domain.arrays import Mask
from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError, explain
from tarapp.gui.dialogs import Dialog, choose_file, show_error
from tarapp.gui.long_table import LongTable
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import (
    EmptyState,
    button,
    card,
    clear,
    column,
    holder,
    label,
    row,
    scrolling,
    selectable,
    splitter,
)
from tarapp.matter.coding import CALL, CULLED, SEQUESTERED
from tarapp.matter.matter import DOCUMENTS
from tarapp.matter.review.cycle import Review
from tarapp.matter.search.term_export import (
    FILE_KINDS,
    NOT_A_SAMPLE,
    contest_note,
    contest_table,
    export_terms,
    term_table,
)
from tarapp.matter.search.terms import TermReport, term_report
from tarapp.search.term_lists import terms_in, terms_in_file

_TERMS = "report-terms"


class TermPage(View):
    watches = frozenset({DOCUMENTS, CALL, CULLED, SEQUESTERED})
    search_wanted = Signal(str)

    def __init__(self, session: Session):
        super().__init__(session)
        self.report: TermReport | None = None
        self.terms = QPlainTextEdit(self.matter.setting(_TERMS, ""), tabChangesFocus=True)
        self.terms.setAccessibleName("Terms")
        self.terms.setPlaceholderText("price W/5 cap*\n“round trip” OR wash trad*\nfrom:lay AND california")
        QShortcut(QKeySequence("Ctrl+Return"), self, self.count)
        self.with_culled = QCheckBox("Search culled documents too")
        actions = row(button("Count hits", self.count, role="primary"), button("Open a list…", self._open_list), None)
        left = column(label("Terms, one to a line", "section"), self.terms, self.with_culled, actions, grow=self.terms)
        self._figures = row()
        self.table, self.contest = LongTable("Hits for each term"), LongTable("The terms and the classifier")
        self.table.activated.connect(self._list)
        self.contest.setFixedHeight(96)
        self._note, self._hint = label("", "small", wrap=True), label("", "small", wrap=True)
        self._changed = label(
            "The matter has changed since this was counted. Count again to bring it up to date.", "warning"
        )
        self.fault = selectable("", "error")
        foot = row(self._hint, button("Export…", self.export, "download-simple"), grow=self._hint)
        found = column(self._changed, self._figures, self.table, self.contest, self._note, foot, grow=self.table)
        advice = "Paste the terms that you or the other side propose, and see what each finds."
        self._body = QStackedWidget()
        for page in (EmptyState("Count a list of terms", advice), holder(found), scrolling(column(self.fault, None))):
            self._body.addWidget(page)
        self.setLayout(column(splitter(holder(left), self._body, sizes=(310, 950), grow=self._body)))
        session.closing.connect(self._remember)

    def refresh(self) -> None:
        self._changed.setVisible(self.report is not None)
        self.with_culled.setVisible(bool(self.matter.coding.culled.any()))

    def add(self, terms: list[str]) -> None:
        self.terms.appendPlainText("\n".join(terms))

    def count(self) -> None:
        self._remember()
        self.session.tasks.cancel(self)
        try:
            job = term_report(self.matter, terms_in(self.terms.toPlainText()), self.with_culled.isChecked())
        except TarappError as error:
            self._refuse(error)
        else:
            self.session.tasks.run("Counting terms", job, self._show, self._refuse, self)

    def export(self) -> None:
        if not (report := self.report):
            self.session.say("Count a list of terms first.")
            return
        coding = QCheckBox("Include precision, and the responsive documents that the terms miss")

        def choose() -> None:
            job = partial(export_terms, report, with_coding=coding.isChecked())
            self.session.save_as("Export the term report", "Search term report.pdf", job, FILE_KINDS)

        if report.coded:
            advice = label(
                "Those figures come from your calls. Leave them out of a report for the other side.", "small"
            )
            Dialog(self, "Export the term report", coding, advice, verb="Export…", action=choose).open()
        else:
            choose()

    def _remember(self) -> None:
        self.session.tasks.write(partial(self.matter.remember, _TERMS, self.terms.toPlainText()))

    def _open_list(self) -> None:
        def fill(terms: list[str]) -> None:
            self.terms.setPlainText("\n".join(terms))
            self.count()

        def read(path: Path) -> None:
            self.session.tasks.fetch(self, partial(terms_in_file, path), fill)

        choose_file(self, "Open a list of terms", "Lists (*.txt *.csv *.tsv *.xlsx);;All files (*)", read)

    def _refuse(self, error: Exception) -> None:
        self.report = None
        self.fault.setText(explain(error) or "")
        self._body.setCurrentIndex(2)
        if not explain(error):
            show_error(self, error)

    def _show(self, report: TermReport) -> None:
        self.report = report
        catalogue, coded = self.matter.catalogue, report.coded and not self.matter.part(Review).queue.blind
        hit = catalogue.mask(report.total.hits)
        clear(self._figures)
        self._figure("Searched", report.searched)
        self._figure("With a hit", hit)
        self._figure("With family", catalogue.with_families(hit) & catalogue.fit(report.searched))
        self._figure("Unsearchable", report.unsearchable)
        if coded:
            self._figure("Responsive, but no hit", report.missed)
        self.table.show_table(term_table(report, bool(coded)))
        contest = contest_table(report) if coded else None
        if contest:
            self.contest.show_table(contest)
        self.contest.setVisible(bool(contest))
        self._note.setText(contest_note(report) if contest else NOT_A_SAMPLE)
        self._note.setVisible(bool(coded))
        notes = [
            "Double-click a term to see its hits, or a unique count to list those.",
            f"The search left out {plural(report.culled, 'culled document')}." * bool(report.culled),
            f"Counted once, though repeated: {'; '.join(report.repeats)[:120]}." * bool(report.repeats),
        ]
        self._hint.setText(" ".join(filter(None, notes)))
        self._changed.hide()
        self._body.setCurrentIndex(1)

    def _figure(self, name: str, documents: Mask) -> None:
        listing = button(
            name, partial(self.session.list_documents, f"Term report: {name.lower()}", documents), role="link"
        )
        figure = label(f"{int(documents.sum()):,}", "figure")
        figure.setIndent(4)
        self._figures.addWidget(card(column(figure, listing, margin=8, spacing=0)), 1)

    def _list(self, index: QModelIndex) -> None:
        if not self.report:
            return
        count = [*self.report.terms, self.report.total][index.row()]
        is_total, is_unique = count is self.report.total, index.column() == 3
        if is_total or is_unique:
            documents = self.matter.catalogue.mask(count.unique if is_unique else count.hits)
            title = f"{'Unique hits' if is_unique else 'Hits'}: {count.term}"
            self.session.list_documents(title, documents, "" if is_total else count.term)
        else:
            self.search_wanted.emit(count.term)
