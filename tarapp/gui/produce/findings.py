"""What the check before production found, and the ways to settle it."""

from collections.abc import Callable, Sequence
from functools import partial
from textwrap import shorten

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QWidget

from tarapp.domain.arrays import Mask
from tarapp.domain.counting import plural
from tarapp.domain.documents import control_number
from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog, form
from tarapp.gui.produce.parts import Rows
from tarapp.gui.session import Session
from tarapp.gui.widgets import button, column, holder, label, row
from tarapp.matter.produce.findings import Concern, Finding
from tarapp.matter.produce.privilege import PrivilegeQueue
from tarapp.matter.produce.production_checks import decide
from tarapp.matter.produce.repeats import words_in_common
from tarapp.matter.produce.unread import UnreadQueue

_BEFORE = (
    "A production stops for documents that nobody has read, possibly privileged ones that nobody has cleared, and "
    "those that repeat withheld or redacted text. The check runs before every volume, and you can run it now."
)
_MOST_SHOWN = 3  # passages


class FindingsPanel(QWidget):
    def __init__(self, session: Session, edit: Callable[[int], object], check: Callable[[], object]):
        super().__init__()
        self._session, self._edit, self._check = session, edit, check
        self._groups: list[list[Finding]] = []
        self.verdict, self._advice = label(_BEFORE, "secondary", wrap=True), label("", "secondary", wrap=True)
        self.concern = QComboBox()
        self.concern.setAccessibleName("What stops the production")
        self.concern.currentIndexChanged.connect(self._show_group)
        self.table = Rows("Documents to settle", ("Document", "Subject or name", "Why"), (15, 24, 0))
        self.table.activated.connect(self._open)
        self.table.selectionModel().currentRowChanged.connect(self._compare)
        self.shared = label("", "small", wrap=True)
        self._read, self.override = button("Read them", self.read, "book-open"), button("Produce anyway…", self.decide)
        self._details = holder(
            column(
                row(self.concern, self._read, self.override, grow=self.concern),
                self._advice,
                self.table,
                self.shared,
                grow=self.table,
            )
        )
        self._details.hide()
        self._filler = QWidget()
        self.setLayout(column(self.verdict, self._details, self._filler, grow=self._details))
        self._filler.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    def clear(self) -> None:
        self.show_findings(())
        self.outdate()

    def outdate(self) -> None:
        """The list stays, to work through."""
        self.verdict.setText("Things have changed since this check. Run it again." if self._groups else _BEFORE)
        self._compare(QModelIndex())
        if self._groups and not all(self._session.matter.coding.visible[it.number] for it in self._group):
            self._show_group(self.concern.currentIndex())  # a title must not outlive a sequester or a purge

    def show_findings(self, findings: Sequence[Finding]) -> None:
        groups = ([finding for finding in findings if finding.concern is concern] for concern in Concern)
        self._groups = list(filter(None, groups))
        self.concern.clear()
        self.concern.addItems(
            [f"{it[0].concern.heading}: {plural(len({f.number for f in it}))}" for it in self._groups]
        )
        self._details.setVisible(bool(findings))
        self._filler.setVisible(not findings)
        stopped = f"The production is stopped by {plural(len({finding.number for finding in findings}))}."
        stopped += f" The list below has {len(self._groups)} groups." * (len(self._groups) > 1)
        self.verdict.setText(stopped if findings else "Nothing stops this production.")

    @property
    def _group(self) -> list[Finding]:
        return self._groups[self.concern.currentIndex()]

    def _show_group(self, at: int) -> None:
        if at >= 0:
            group = self._group
            self.table.setCurrentIndex(self.table.rootIndex())
            self.table.fill_lazily(len(group), partial(self._rows, group))
            self._advice.setText(group[0].concern.advice)
            self.override.setEnabled(group[0].concern.can_be_overridden)
            self._compare(QModelIndex())

    def _compare(self, index: QModelIndex) -> None:
        finding = self._group[index.row()] if index.isValid() and self._groups else None

        def show(passages: list[str]) -> None:
            if finding and passages:
                quoted = "\n".join(f"“{shorten(it[:400], 170, placeholder='…')}”" for it in passages[:_MOST_SHOWN])
                more = f"\nand {len(passages) - _MOST_SHOWN:,} more" * (len(passages) > _MOST_SHOWN)
                self.shared.setText(f"Words in common with {control_number(finding.source)}:\n{quoted}{more}")

        quotes = bool(self._groups) and self._group[0].concern is Concern.QUOTED
        hint = "Click a document to see any passages that the two share." * quotes
        self.shared.setText(finding.detail if finding else hint)  # the table may cut it short
        matter = self._session.matter
        self._session.tasks.fetch(self.shared, lambda: words_in_common(matter, finding) if finding else [], show)

    def _rows(self, group: list[Finding], some: slice) -> list[tuple[str, ...]]:
        matter = self._session.matter
        documents = matter.documents([finding.number for finding in group[some]])
        return [
            (document.id, document.title if matter.coding.visible[document.number] else "", finding.detail)
            for finding, document in zip(group[some], documents, strict=True)
        ]

    def _open(self, index: QModelIndex) -> None:
        finding = self._group[index.row()]
        on_pages = finding.concern in (Concern.UNSEEN, Concern.LOST_PAGES)
        (self._edit if on_pages else self._session.open_document)(finding.number)

    def read(self) -> None:
        session, concern = self._session, self._group[0].concern
        documents: Mask = session.matter.catalogue.mask(finding.number for finding in self._group)
        if concern is Concern.PRIVILEGE:
            session.review(PrivilegeQueue(session.matter, documents))
        elif concern is Concern.UNREAD:
            session.review(UnreadQueue(session.matter, documents))
        else:
            session.list_documents(concern.heading, documents)

    def decide(self) -> None:
        selected = [self._group[at] for at in self.table.selected()]
        choices = [selected, self._group] if 0 < len(selected) < len(self._group) else [self._group]
        which, reason = QComboBox(), QLineEdit()
        which.addItems([f"The {len(selected):,} selected", "All in this list"][-len(choices) :])

        def record() -> None:
            if not reason.text().strip():
                raise TarappError("Say why. The decision is kept in the matter’s record, with your name.")
            work = partial(decide, self._session.matter, choices[which.currentIndex()], reason.text())
            self._session.tasks.write(work, lambda _: self._check())

        said = label(
            "These will no longer stop a production. Only what is withheld or redacted stays behind.", wrap=True
        )
        fields = form(("Documents", which), ("Reason", reason))
        Dialog(
            self, "Produce them anyway?", said, fields, verb="Record the decision", action=record, irreversible=True
        ).open()
        reason.setFocus()
