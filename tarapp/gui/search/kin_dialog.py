"""Shows a document's thread, its near duplicates or documents like it, and codes a thread or group at once."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy

from tarapp.domain.counting import plural
from tarapp.domain.jobs import Job
from tarapp.gui.dialogs import Dialog
from tarapp.gui.search.comparison import Comparison
from tarapp.gui.search.group_coding import GroupCoding
from tarapp.gui.search.preview import Preview
from tarapp.gui.session import Session
from tarapp.gui.widgets import Table, button, label, splitter
from tarapp.matter.coding import CALL
from tarapp.matter.review.cycle import Review
from tarapp.matter.review.queues import Chosen
from tarapp.matter.search.kin import Kin, Member, duplicates_of, more_like, thread_of

_LISTED, _SIMILAR = 200, 50


def show_thread(session: Session, number: int) -> None:
    def show(kin: Kin) -> None:
        about = (
            "An inclusive email holds text or an attachment found nowhere later in the thread. Quoted text is dimmed."
        )
        KinDialog(session, "Thread", about, kin, number, Preview(session), "thread").open()

    _find(session, "Finding the thread", thread_of(session.matter, number, _LISTED), show, 2, "is in no thread")


def show_duplicates(session: Session, number: int) -> None:
    def show(kin: Kin) -> None:
        about = (
            "Each has at least 80% of its wording in common with another of the group. Small differences can matter."
        )
        other = kin.members[1].document.number
        KinDialog(session, "Near duplicates", about, kin, other, Comparison(session, number), "group").open()

    job = duplicates_of(session.matter, number, _LISTED)
    _find(session, "Finding near duplicates", job, show, 2, "has no near duplicate")


def show_similar(session: Session, number: int) -> None:
    def show(kin: Kin) -> None:
        about = "The documents that have most words and phrases in common with it, nearest first."
        KinDialog(session, "More like this", about, kin, int(kin.numbers[0]), Preview(session)).open()

    job = more_like(session.matter, number, _SIMILAR)
    _find(session, "Finding similar documents", job, show, 1, "has no words in common with another")


def _find(session: Session, title: str, job: Job[Kin], show: Callable[[Kin], None], fewest: int, alone: str) -> None:
    def found(kin: Kin) -> None:
        if len(kin.numbers) >= fewest:
            show(kin)
        else:
            session.say(f"This document {alone}.")

    if session.matter.part(Review).queue.blind:
        session.say("A blind sample is read one document at a time.")
    else:
        session.tasks.run(title, job, found)


class KinDialog(Dialog):
    def __init__(
        self, session: Session, title: str, about: str, kin: Kin, first: int, pane: Preview | Comparison, noun: str = ""
    ):
        self._session, self._title, self._kin, self._noun, self.pane = session, title, kin, noun, pane
        standing = {"thread": ["Inclusive"], "group": ["In common"]}.get(noun, [])
        self.table = Table(title, ["From", "Date", *standing, "Call", "Control number", "Subject or name"])
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.verticalHeader().setDefaultSectionSize(26)
        panes = splitter(self.table, pane, sizes=(36 + 26 * min(len(kin.members), 6), 340), grow=pane, upright=True)
        count = len(kin.numbers)
        about += f" {len(kin.members):,} of them are listed." * (len(kin.members) < count)
        heading = f"{title}: {plural(count, 'email' if noun == 'thread' else 'document')}"
        super().__init__(session.window, heading, label(about, "secondary", wrap=True), panes)
        panes.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.resize(session.window.size() * 0.9)
        self.code = button(f"Code the {noun}…", self._ask_to_code, "checks")
        actions = [
            button("Open in Review", self._open, "arrow-square-out"),
            button("Review these", self._review, "book-open"),
        ]
        for action in reversed([*actions, self.code]):
            self.buttons.insertWidget(0, action)
        self.code.setVisible(bool(noun))
        self._fill({CALL})
        self.table.itemSelectionChanged.connect(lambda: pane.show_document(self._current))
        self.table.activated.connect(self._open)
        self.table.selectRow([member.document.number for member in kin.members].index(first))
        session.changed.connect(self._fill)
        if isinstance(pane, Preview):
            self.finished.connect(lambda: pane.viewer.tasks.close())

    @property
    def _current(self) -> int:
        return self._kin.members[self.table.currentRow()].document.number

    def _fill(self, changes: set[str]) -> None:
        if CALL in changes:
            self.table.fill(map(self._cells, self._kin.members))

    def _cells(self, member: Member) -> list[str]:
        matter, document = self._session.matter, member.document
        call, date = matter.coding.call(document.number), document.header.date
        standing = {
            "thread": ["Inclusive" if member.inclusive else ""],
            "group": ["This document" if member.likeness is None else f"{int(member.likeness * 100)}%"],
        }
        return [
            "    " * min(member.depth - 1, 8) + "↳ " * bool(member.depth) + document.header.sender[:60],
            f"{date.astimezone(matter.time_zone):%Y-%m-%d %H:%M}" if date else "",
            *standing.get(self._noun, []),
            call.label if call else "",
            document.id,
            " ".join(document.title[:200].split()),
        ]

    def _open(self) -> None:
        self._session.open_document(self._current)
        self.accept()

    def _review(self) -> None:
        matter = self._session.matter
        self._session.review(Chosen(matter, self._title, matter.catalogue.mask(self._kin.numbers)))
        self.accept()

    def _ask_to_code(self) -> None:
        GroupCoding(self, self._session, self._noun, self._kin.numbers).open()
