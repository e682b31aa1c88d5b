"""Brings documents in, and accounts for every one."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMenu, QStackedWidget

from tarapp.domain.items import Disposition
from tarapp.gui.charts import ChartView
from tarapp.gui.collect.adding import add_load_file, add_sources
from tarapp.gui.collect.lists import list_items
from tarapp.gui.collect.tabs import DEFICIENCIES, PROBLEMS, AccountTabs
from tarapp.gui.collect.totals import MEANINGS, TotalsBar
from tarapp.gui.dialogs import choose_file, choose_files, choose_folder
from tarapp.gui.long_table import LongTable
from tarapp.gui.session import Session
from tarapp.gui.view import View
from tarapp.gui.widgets import EmptyState, button, column, holder, label, row
from tarapp.matter.coding import CULLED, SEQUESTERED
from tarapp.matter.collect.collecting import SOURCES, TOTAL_COLUMNS, Account, Share, account
from tarapp.matter.matter import DOCUMENTS, TIME_ZONE

_WELCOME = (
    "Drop folders, mailboxes (PST, MBOX), emails, Office files, PDFs, scans, archives or the other side's production "
    "on this window. Your files are only read, never changed, and nothing leaves this computer."
)
_LOAD_FILES = "Load files (*.dat *.opt *.csv *.tsv *.txt *.xlsx *.jsonl);;All files (*)"
_DISPOSITIONS = dict(zip(TOTAL_COLUMNS[1:], Disposition, strict=False))


class CollectStep(View):
    watches = frozenset({DOCUMENTS, SOURCES, CULLED, SEQUESTERED, TIME_ZONE})

    def __init__(self, session: Session):
        super().__init__(session)
        self.totals = TotalsBar(self._list_total)
        self.tabs = AccountTabs(session, self._list)
        self.kinds = LongTable("Documents by type", ("Type", "Documents"), (0, 12))
        self.kinds.activated.connect(self._list_kind)
        self.dates = ChartView(session)
        more = button("More", lambda: None)
        more.setMenu(self._menu())
        adding = (
            button("Add files…", self.add_files, "file-plus"),
            button("Add a folder…", self.add_folder, "folder-plus", "primary"),
        )
        heading = row(
            label("Collect", "title"), None, more, button("Processing report…", self.save_report, "file-text"), *adding
        )
        side = holder(column(self.dates, self.kinds, spacing=12, grow=self.dates))
        self.kinds.setFixedHeight(7 * self.kinds.verticalHeader().defaultSectionSize())
        self.tabs.currentChanged.connect(lambda tab: side.setVisible(tab not in (PROBLEMS, DEFICIENCIES)))
        body = row(self.tabs, side, spacing=16)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        first = (
            button("Add a folder…", self.add_folder, "folder-plus", "primary"),
            button("Add files…", self.add_files, "file-plus"),
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("Add the documents of this matter", _WELCOME, *first))
        self._pages.addWidget(holder(column(heading, self.totals, body, margin=16, spacing=14, grow=body)))
        self._pages.setCurrentIndex(int(self.matter.catalogue.present.any()))
        self.setLayout(column(self._pages))
        session.window.setAcceptDrops(True)
        session.window.installEventFilter(self)
        session.closing.connect(self._stop_taking_drops)

    def _menu(self) -> QMenu:
        menu, tabs, action = QMenu(self), self.tabs, partial(self.session.action, "Collect")
        action("Add a folder…", "Ctrl+D", self.add_folder)
        action("Add files…", "Ctrl+I", self.add_files)
        action("Save the processing report…", "Ctrl+Shift+C, P", self.save_report)
        for text, key, slot in (
            ("Add a table of documents…", "L", partial(self.add_load_file, False)),
            ("Overlay a load file…", "O", partial(self.add_load_file, True)),
            ("Resume an import", "R", tabs.resume),
            ("Remove an import…", "X", tabs.remove),
            ("Try passwords…", "W", tabs.try_passwords),
            ("Rename a custodian…", "N", tabs.rename),
            ("Cull by date, type or custodian…", "C", tabs.cull),
            ("Reverse a cull", "B", tabs.bring_back),
            ("Save a production's deficiencies…", "D", tabs.save_deficiencies),
        ):
            menu.addAction(action(text, f"Ctrl+Shift+C, {key}", slot))
        return menu

    def refresh(self) -> None:
        self.session.tasks.fetch(self, partial(account, self.matter), self._show)

    def _show(self, found: Account) -> None:
        self._pages.setCurrentIndex(int(bool(found.sources or found.custodians)))
        self.totals.show_totals(found.whole.totals)
        self.tabs.show_account(found)
        self.kinds.fill([(kind.label, int(np.count_nonzero(mask))) for kind, mask in found.kinds])
        self.dates.show_chart(found.dates)

    def add_folder(self) -> None:
        choose_folder(self.session.window, "Add a folder", lambda folder: self._add([folder]))

    def add_files(self) -> None:
        choose_files(self.session.window, "Add files", "", self._add)

    def add_load_file(self, overlay: bool) -> None:
        choose_file(
            self.session.window, "Choose a load file", _LOAD_FILES, partial(add_load_file, self.session, overlay)
        )

    def _add(self, paths: list[Path]) -> None:
        self.session.go("Collect")
        add_sources(self.session, paths)

    def save_report(self) -> None:
        from tarapp.matter.collect.processing_report import save_processing_report
        from tarapp.output.report import FILE_KINDS

        job = partial(save_processing_report, self.matter)
        self.session.save_as("Save the processing report", "Processing report.pdf", job, FILE_KINDS)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Files may be dropped anywhere on the window."""
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths:
            return False
        # Never a move: the file manager would then delete the client's files.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() is QEvent.Type.Drop:
            QTimer.singleShot(0, self, partial(self._add, paths))
        return True

    def _stop_taking_drops(self) -> None:
        self.session.window.removeEventFilter(self)

    def _list_total(self, name: str) -> None:
        if name == "Problems":
            self.tabs.setCurrentIndex(PROBLEMS)
        elif self.tabs.account:
            self._list("", self.tabs.account.whole, name)

    def _list(self, owner: str, share: Share, name: str) -> None:
        session, title = self.session, f"{name} of {owner}" if owner else name
        if name == "Held":
            session.list_documents(f"Held by {owner}", self.matter.catalogue.mask(share.held))
        elif name == "Documents":
            session.list_documents(title, self.matter.catalogue.mask(share.documents))
        else:
            ids = (
                share.problems if name == "Problems" else share.ids(*([_DISPOSITIONS[name]] if name != "Items" else []))
            )
            list_items(session, title, ids, MEANINGS[name])

    def _list_kind(self, index: QModelIndex) -> None:
        assert self.tabs.account
        kind, mask = self.tabs.account.kinds[index.row()]
        self.session.list_documents(kind.label, mask)
