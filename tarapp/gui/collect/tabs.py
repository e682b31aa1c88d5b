"""The account's tables: sources, custodians, problems, culls, and the faults of a received production."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QLayout, QTabWidget, QWidget

from tarapp.gui.collect.adding import password_box, run_import
from tarapp.gui.collect.culling import CullDialog
from tarapp.gui.collect.lists import ItemTable
from tarapp.gui.collect.scans import ask_about_scans
from tarapp.gui.dialogs import Dialog, ask_text, confirm, form
from tarapp.gui.long_table import LongTable
from tarapp.gui.session import Session
from tarapp.gui.widgets import button, clear, column, holder, label, row
from tarapp.loadfile.deficiencies import DEFICIENCY_COLUMNS
from tarapp.matter.collect.collecting import (
    TOTAL_COLUMNS,
    Account,
    Share,
    account,
    is_importing,
    rename_custodian,
    total_row,
)
from tarapp.matter.collect.culling import reverse_cull

_WIDTHS = (0, 10.5, 10.5, 10, 10, 9, 9.5)
_SOURCES, _CUSTODIANS, PROBLEMS, _CULLS, DEFICIENCIES = range(5)


class AccountTabs(QTabWidget):
    def __init__(self, session: Session, open_list: Callable[[str, Share, str], object]):
        super().__init__()
        self._session, self._open_list = session, open_list
        self.account: Account | None = None
        self.sources = LongTable("Sources", ("Source", *TOTAL_COLUMNS), _WIDTHS)
        self.custodians = LongTable("Custodians", ("Custodian", *TOTAL_COLUMNS), _WIDTHS)
        self.problems = ItemTable(session, "Problems")
        self.culls = LongTable("Culls", ("Reason", "Documents", "By", "On"), (0, 12, 18, 13))
        self.deficiencies = LongTable("Deficiencies", DEFICIENCY_COLUMNS, (20, 8, 20, 18, 0))
        self.problems.when_empty = "Every document was read in full."
        self.culls.when_empty = "Nothing has been culled."
        self.deficiencies.when_empty = "Nothing is missing or out of order."
        self.problems.hideColumn(0)
        self.problems.hideColumn(2)
        self._kinds_of_problem = row(spacing=2)
        self._resume = button("Look for new files", self.resume, "arrow-clockwise")
        hint = "Double-click a figure to list it."
        self._add("Sources", self.sources, hint, self._resume, button("Remove…", self.remove, "trash"))
        self._add("Custodians", self.custodians, hint, button("Rename or merge…", self.rename, "pencil-simple"))
        remedies = (
            button("Try passwords…", self.try_passwords, "key"),
            button("Read scans…", partial(ask_about_scans, session), "file-search"),
        )
        self._add(
            "Problems",
            self.problems,
            "",
            *remedies,
            button("Save as CSV…", self.problems.save),
            above=self._kinds_of_problem,
        )
        culling = button("Cull…", self.cull, "funnel"), button("Bring back", self.bring_back, "arrow-counter-clockwise")
        self._add("Culling", self.culls, "A cull covers the documents that the matter had when it was made.", *culling)
        send = button("Save for the other side…", self.save_deficiencies, "download-simple")
        self._add("Deficiencies", self.deficiencies, "What is wrong with the load files that you imported.", send)
        self.sources.activated.connect(self._list_source)
        self.sources.selectionModel().currentRowChanged.connect(self._name_resume)
        self.custodians.activated.connect(self._list_custodian)
        self.culls.activated.connect(self._list_cull)

    def _add(self, name: str, table: QWidget, hint: str, *buttons: QWidget, above: QLayout | None = None) -> None:
        advice = label(hint, "small", wrap=True)
        page = column(*([above] if above is not None else []), table, row(*buttons, advice, grow=advice), grow=table)
        page.setContentsMargins(0, 8, 0, 0)
        self.addTab(holder(page), name)

    def show_account(self, account: Account) -> None:
        self.account, zone = account, self._session.matter.time_zone
        names = (
            Path(source.path).name + ("" if source.finished else " (not finished)") for source, _ in account.sources
        )
        self.sources.fill(
            [(name, *total_row(share.totals)) for name, (_, share) in zip(names, account.sources, strict=True)]
        )
        self.custodians.fill_lazily(
            len(account.custodians),
            lambda some: [(name, *total_row(share.totals)) for name, share in account.custodians[some]],
        )
        self.problems.show_items(account.whole.problems)
        self.culls.fill([(it.reason, it.count, it.reviewer, it.time.astimezone(zone).date()) for it in account.culls])
        self.deficiencies.fill(account.deficiencies)
        clear(self._kinds_of_problem)
        for problem, mask in account.problems:
            listing = partial(self._session.list_documents, problem.label, mask)
            self._kinds_of_problem.addWidget(button(f"{problem.label} {mask.sum():,}", listing, role="link"))
        self._kinds_of_problem.addStretch(1)
        counts = (
            len(account.sources),
            len(account.custodians),
            account.whole.totals.problems,
            len(account.culls),
            len(account.deficiencies),
        )
        for at, count in enumerate(counts):
            self.setTabText(at, self.tabText(at).partition(" ")[0] + (f" ({count:,})" if count else ""))
        self.setTabVisible(DEFICIENCIES, any(source.layouts for source, _ in account.sources))
        if self.sources.chosen is None:
            self.sources.selectRow(next((at for at, (it, _) in enumerate(account.sources) if not it.finished), -1))
        self._name_resume()

    def _with_chosen(self, tab: int, table: LongTable, what: str, act: Callable[[Account, int], object]) -> None:
        """From another step the tables may be empty or out of date, so they are filled first."""

        def choose(found: Account) -> None:
            self.show_account(found)
            if table.chosen is None:
                self._session.say(f"Choose a {what} in the table first.")
            else:
                act(found, table.chosen)

        on_screen = self.isVisible()
        self._session.go("Collect")
        self.setCurrentIndex(tab)
        if on_screen and self.account:
            choose(self.account)
        else:
            self._session.tasks.fetch(table, partial(account, self._session.matter), choose)

    def _name_resume(self) -> None:
        at = self.sources.chosen
        unfinished = self.account and at is not None and not self.account.sources[at][0].finished
        self._resume.setText("Resume the import" if unfinished else "Look for new files")
        self._resume.setEnabled(not is_importing(self._session.matter))

    def _list_source(self, index: QModelIndex) -> None:
        assert self.account
        source, share = self.account.sources[index.row()]
        self._open_list(Path(source.path).name, share, ("Documents", *TOTAL_COLUMNS)[index.column()])

    def _list_custodian(self, index: QModelIndex) -> None:
        assert self.account
        self._open_list(*self.account.custodians[index.row()], ("Held", *TOTAL_COLUMNS)[index.column()])

    def _list_cull(self, index: QModelIndex) -> None:
        assert self.account
        cull = self.account.culls[index.row()]
        self._session.list_documents(f"Culled: {cull.reason}", cull.documents)

    def resume(self) -> None:
        from tarapp.matter.collect.importing import resume

        def go_on(found: Account, at: int) -> None:
            run_import(self._session, "Importing", resume(self._session.matter, found.sources[at][0]))

        self._with_chosen(_SOURCES, self.sources, "source", go_on)

    def remove(self) -> None:
        from tarapp.gui.produce.removal import purge_import

        def ask(found: Account, at: int) -> None:
            purge_import(self._session, found.sources[at][0].id)

        self._with_chosen(_SOURCES, self.sources, "source", ask)

    def rename(self) -> None:
        def ask(found: Account, at: int) -> None:
            session, old = self._session, found.custodians[at][0]

            def rename(new: str) -> None:
                others = {name.casefold(): name for name, _ in found.custodians if name != old}
                other = others.get(new.strip().casefold())
                write = partial(session.tasks.write, partial(rename_custodian, session.matter, old, other or new))
                if other:
                    consequence = "Their documents will have one custodian, and cannot be told apart again."
                    confirm(session.window, f"Merge {old} into {other}?", consequence, "Merge", write)
                else:
                    write()

            ask_text(session.window, "Rename a custodian, or merge by giving another's name", "Name", rename, old)

        self._with_chosen(_CUSTODIANS, self.custodians, "custodian", ask)

    def try_passwords(self) -> None:
        session, box = self._session, password_box()

        def attempt() -> None:
            from tarapp.matter.collect.importing import retry_passwords

            run_import(session, "Trying the passwords", retry_passwords(session.matter, box.toPlainText().splitlines()))

        advice = label("Each is tried on every encrypted document, and is kept in the matter.", "secondary", wrap=True)
        Dialog(session.window, "Try passwords", advice, form(("Passwords", box)), verb="Try", action=attempt).open()

    def cull(self) -> None:
        self._session.go("Collect")
        self.setCurrentIndex(_CULLS)
        self._session.wait_for(
            "Counting what could be culled…",
            partial(account, self._session.matter),
            lambda found: CullDialog(self._session, found).open(),
        )

    def bring_back(self) -> None:
        def reverse(found: Account, at: int) -> None:
            session = self._session
            work = partial(reverse_cull, session.matter, found.culls[at].id)
            session.tasks.write(work, lambda _: session.say("The cull is reversed."))

        self._with_chosen(_CULLS, self.culls, "cull", reverse)

    def save_deficiencies(self) -> None:
        from tarapp.matter.collect.processing_report import save_deficiencies

        job, kinds = partial(save_deficiencies, self._session.matter), "PDF (*.pdf);;CSV (*.csv);;Web page (*.html)"
        self._session.save_as("Save the deficiencies", "Deficiencies.pdf", job, kinds)
