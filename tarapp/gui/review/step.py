"""The Review step: the list, the document, the coding buttons and the live charts."""

from functools import partial
from typing import cast

import numpy as np
from PySide6.QtCore import QByteArray, QTimer
from PySide6.QtGui import QActionGroup, QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from tarapp.domain.calls import Call
from tarapp.domain.documents import control_number
from tarapp.gui.dialogs import offer
from tarapp.gui.review.browser import Browser
from tarapp.gui.review.coding_panel import CodingPanel
from tarapp.gui.review.desk import Desk
from tarapp.gui.review.history import show_history
from tarapp.gui.review.live import HEIGHT, WIDTH, LiveCharts
from tarapp.gui.review.queue_bar import QueueBar
from tarapp.gui.review.reasons import Reasons
from tarapp.gui.review.what_next import WhatNext
from tarapp.gui.search.kin_bar import KinBar
from tarapp.gui.session import Session
from tarapp.gui.theme import preferences
from tarapp.gui.view import View
from tarapp.gui.viewer.viewer import Viewer
from tarapp.gui.widgets import Note, Slot, column, holder, splitter
from tarapp.matter.coding import PRIVILEGED
from tarapp.matter.review.learning import Learner
from tarapp.matter.review.queues import Opened, Queue
from tarapp.matter.search.searching import highlighter

_SETTLING_MS = 300  # loading the model would slow the building of the other steps


class ReviewStep(View):
    def __init__(self, session: Session):
        super().__init__(session)
        self.desk = desk = Desk(session)
        self.bar, self.browser = QueueBar(session, desk), Browser(session)
        self.viewer, self.coding, self.charts = Viewer(session), CodingPanel(session), LiveCharts(session)
        self.reasons = Reasons(session, desk, self.viewer, self.coding.reasons)
        self._searched = self._named = ""  # the reviewer's search is highlighted, or else the served document's
        self._notice_line = Note("notice")
        self.what_next, self.kin = WhatNext(session), KinBar(session)
        self._middle = QStackedWidget()
        self._middle.addWidget(self.what_next)
        self._middle.addWidget(self.viewer)
        self._keys = QActionGroup(self)
        self._keys.setExclusive(False)
        self._lay_out()
        self._add_actions()
        desk.turned.connect(self._show_document)
        self.coding.called.connect(self._call)
        self.viewer.relative_chosen.connect(desk.open_relative)
        self.browser.list.picked.connect(self._pick)
        self.browser.query_changed.connect(self._highlight_hits)
        session.queue_wanted.connect(self._choose)
        session.document_wanted.connect(desk.open)
        session.list_wanted.connect(self._list)
        self.coding.show_served(None)
        desk.resume()

    def _lay_out(self) -> None:
        middle = holder(column(self._notice_line, self._middle, self.kin, spacing=4, grow=self._middle))
        self._left = splitter(self.browser, sizes=[1], grow=self.browser, upright=True)
        self.panes = panes = splitter(self._left, middle, self.coding, sizes=(WIDTH, 684, 204), grow=middle)
        panes.restoreState(cast(QByteArray, preferences().value("review_panes", QByteArray(), QByteArray)))
        panes.splitterMoved.connect(self._remember_widths)
        self._rows = splitter(panes, sizes=[1], grow=panes, upright=True)
        self._place_charts()
        self.charts.moved.connect(self._place_charts)
        self.setLayout(column(self.bar, self._rows, margin=10, grow=self._rows))

    def _remember_widths(self) -> None:
        preferences().setValue("review_panes", self.panes.saveState())

    def _place_charts(self) -> None:
        above = self._rows if self.charts.wide else self._left
        above.addWidget(self.charts)
        above.setSizes([400, 1 if self.charts.folded else HEIGHT])  # it does not hand back a shrunken pane's room
        self._hide_if_blind()

    def _hide_if_blind(self) -> None:
        blind = self.desk.review.queue.blind
        self.browser.setHidden(blind)
        self._left.setHidden(blind and self.charts.wide)
        self.charts.follow(self.desk.review)

    def _add_actions(self) -> None:
        desk, coding, browser = self.desk, self.coding, self.browser
        review: list[tuple[str, str, Slot]] = [
            ("Responsive", "R", self._responsive),
            ("Not responsive", "N", partial(self._call, Call.NOT_RESPONSIVE)),
            ("Skip for now", "S", partial(self._call, Call.SKIP)),
            ("Cannot be decided…", "Shift+S", self._cannot_decide),
            ("Privileged", "P", self._privileged),
            ("Hot", "H", partial(coding.toggle_tag, 0)),
            ("New issue tag…", "T", coding.ask_new_tag),
            ("Write a note", "E", coding.note.setFocus),
            ("Undo", "Ctrl+Z", desk.undo),
            ("Go back", "B", desk.back),
            ("Return to the queue", "Q", self._return_to_queue),
            ("Search the list", "/", browser.start_search),
            ("Review this list", "Shift+R", browser.review_list),
            ("Code in bulk…", "Ctrl+B", browser.code_in_bulk),
            ("Export this list…", "Shift+E", browser.export),
            ("Choose a queue", "Shift+Q", self.bar.queues.showPopup),
            ("Request for production…", "Ctrl+R", self.bar.edit_request),
        ]
        document: list[tuple[str, str, Slot]] = [
            ("Next in the family", "F", desk.next_relative),
            ("History…", "Y", partial(show_history, self.session, desk)),
            ("Words behind the score", "W", self.reasons.toggle),
            ("Return to the document", "Esc", self.viewer.setFocus),
            *self.viewer.commands(),
        ]
        tags: list[tuple[str, str, Slot]] = [
            (f"Issue tag {at}", str(at), partial(coding.toggle_tag, at)) for at in range(1, 10)
        ]
        view: list[tuple[str, str, Slot]] = [
            ("Show or hide the charts", "C", self.charts.toggle),
            ("Other charts", "Shift+C", self.charts.turn),
            ("Charts across the window, or under the list", "A", self.charts.widen),
        ]
        for menu, entries in (("Review", review), ("Review/Issue tags", tags), ("Document", document), ("View", view)):
            for entry in entries:
                if entry[1] in ("P", "Ctrl+Z", "/", "Shift+Q", "V", "[", "Ctrl+S", "C"):
                    self.session.divide(menu)
                self._keys.addAction(self.session.action(menu, *entry))
        self._keys.setEnabled(False)  # until this step shows; a group disables only the actions that it already has

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._keys.setEnabled(True)
        self.viewer.setFocus()
        QTimer.singleShot(_SETTLING_MS, self, self._start_learning)

    def _start_learning(self) -> None:
        self.session.tasks.write(self.matter.part(Learner).start)

    def hideEvent(self, _: QHideEvent) -> None:
        self._keys.setEnabled(False)  # a key must never code a document that is not on screen

    def refresh(self) -> None:
        self._show_notice()
        self.charts.follow(self.desk.review)
        if not self.desk.served and not self.desk.busy:
            self._show_empty()

    def _call(self, call: Call) -> None:
        served, reading = self.desk.served, self.desk.reading
        if served and reading and reading.document.number != served.number:
            self.desk.open_relative(served.number)
            self.session.say("Nothing was coded: this is the document that needs your call.")
            return
        self.coding.save_note()
        self.desk.call(call)

    @property
    def _asks_privilege(self) -> bool:
        return self.desk.served is not None and self.desk.served.queue.asks == PRIVILEGED

    def _responsive(self) -> None:
        if self._asks_privilege:
            self.session.say("This queue asks about privilege. Press P for privileged, or N for not.")
        else:
            self._call(Call.RESPONSIVE)

    def _privileged(self) -> None:
        if self._asks_privilege:
            self._call(Call.RESPONSIVE)
        else:
            self.coding.toggle_privileged()

    def _cannot_decide(self) -> None:
        if self.desk.served and not self._asks_privilege:
            consequence = "A proof of recall may count it as a responsive document missed. To put it off, skip it."
            offer(
                self,
                "Record that this document cannot be decided?",
                consequence,
                "Cannot be decided",
                partial(self._call, Call.UNDECIDED),
            )

    def _return_to_queue(self) -> None:
        if self.what_next.go_on.isVisible():
            self.what_next.go_on.click()
        else:
            self.desk.return_to_queue()

    def _choose(self, queue: Queue) -> None:
        self.desk.choose(queue)
        self.browser.follow_queue(getattr(queue, "query", ""))

    def _list(self, title: str, documents: np.ndarray, query: str) -> None:
        self.browser.narrow(title, documents, query)
        if (shown := self.matter.catalogue.fit(documents) & self.matter.coding.visible).any():
            self.desk.open(int(shown.argmax()), self._below)
        elif self.desk.review.queue.blind:
            self.desk.choose(Queue(self.matter))

    def _pick(self, number: int) -> None:
        self.desk.open(number, None if self.browser.follows_queue else self._below)

    def _below(self, number: int) -> int | None:
        numbers = self.browser.list.numbers
        at = np.flatnonzero(numbers[:-1] == number)
        return int(numbers[at[0] + 1]) if len(at) else None

    def _highlight_hits(self, query: str) -> None:
        self._searched, shown = query, query or self._named
        self.viewer.highlight("hit", highlighter(self.matter, shown) if shown else None)

    def _show_document(self) -> None:
        served, reading, blind = self.desk.served, self.desk.reading, self.desk.review.queue.blind
        self._hide_if_blind()
        self.kin.setVisible(bool(reading) and not blind)
        self.coding.show_served(served)
        self._show_notice()
        if not reading:
            self._show_empty()
            return
        if (named := served.query if served else "") != self._named:
            self._named = named
            self._highlight_hits(self._searched)
        self.viewer.show_reading(reading, blind)
        self.kin.show_document(reading.document.number)
        self._middle.setCurrentWidget(self.viewer)
        if not self.desk.busy:  # or the arrow keys are already further down the list
            self.browser.list.point_at(reading.document.number, scroll=not self.browser.follows_queue)
        if not self.browser.list.hasFocus() and not self.browser.search.hasFocus():
            self.viewer.setFocus()

    def _show_notice(self) -> None:
        served, reading, notice = self.desk.served, self.desk.reading, ""
        if served and reading and reading.document.number != served.number:
            notice = f"Shown for context only. Your call is needed on {control_number(served.number)}."
        elif served and served.reason:
            notice = served.reason
        elif served and isinstance(served.queue, Opened):
            following = "the next in the list" if self.desk.following else "the queue"
            notice = f"Opened out of turn. A call moves on to {following}; Q returns to the queue now."
        self._notice_line.say(notice)

    def _show_empty(self) -> None:
        self.what_next.advise()
        self._middle.setCurrentWidget(self.what_next)
        if self.focusWidget() not in (self.browser.search, self.browser.list):
            self.what_next.go_on.setFocus()
