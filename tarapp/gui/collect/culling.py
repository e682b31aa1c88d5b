"""Asks what to cull, and shows how many that is before anything is done."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QTabWidget, QWidget

from tarapp.domain.arrays import Mask
from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.gui.dialogs import Dialog
from tarapp.gui.session import Session
from tarapp.gui.widgets import TickList, column, holder, label, row
from tarapp.matter.collect.collecting import NOBODY, Account
from tarapp.matter.collect.culling import cull, cullable, held_only_by, of_kinds, outside_dates

_ADVICE = (
    "Culled documents leave the review, but stay in the matter, are counted, and can be brought back. "
    "Families stay whole, and one with a responsive document stays in."
)
_CALENDAR_PARTS = {
    "qt_calendar_prevmonth": "Previous month",
    "qt_calendar_nextmonth": "Next month",
    "qt_calendar_yearedit": "Year",
    "qt_calendar_calendarview": "Days",
}


class CullDialog(Dialog):
    def __init__(self, session: Session, account: Account):
        self._session = session
        self.before, self.after = QCheckBox("Cull what is dated before"), QCheckBox("Cull what is dated after")
        periods = account.dates.x.names
        start = QDate.fromString(f"{periods[0]}-01-01"[:10], "yyyy-MM-dd") if periods else QDate.currentDate()
        self.first, self.last = self._day(self.before, start), self._day(self.after, QDate.currentDate())
        self.kinds = TickList("Types", {kind: kind.label for kind, _ in account.kinds})
        self.custodians = TickList("Custodians", {name: name for name, _ in account.custodians if name != NOBODY})
        dates = row(self.before, None, self.first), row(self.after, None, self.last)
        self.by = QTabWidget()
        for name, parts, advice in (
            ("By date", (*dates, None), "A family goes by the date of its first document. Undated ones stay."),
            ("By type", (self.kinds,), "An attachment stays with its email, whatever its type."),
            ("By custodian", (self.custodians,), "A document that another custodian also held stays."),
        ):
            self.by.addTab(holder(column(*parts, label(advice, "small", wrap=True), margin=8)), name)
        self.effect = label("", "notice", wrap=True)
        advice_label = label(_ADVICE, "secondary", wrap=True)
        super().__init__(session.window, "Cull", advice_label, self.by, self.effect, verb="Cull", action=self._cull)
        for change in (self.by.currentChanged, self.kinds.itemChanged, self.custodians.itemChanged):
            change.connect(self._count)
        self._count()

    def _day(self, box: QCheckBox, offered: QDate) -> QDateEdit:
        day = QDateEdit(offered)
        day.setDisplayFormat("yyyy-MM-dd")
        day.setCalendarPopup(True)
        day.calendarWidget().setMinimumSize(320, 250)
        for part in day.calendarWidget().findChildren(QWidget):
            part.setAccessibleName(_CALENDAR_PARTS.get(part.objectName(), ""))
        day.setAccessibleName(box.text())
        day.setMinimumWidth(140)
        day.dateChanged.connect(lambda: box.setChecked(True))
        day.dateChanged.connect(self._count)
        box.toggled.connect(self._count)
        return day

    def _choice(self) -> Callable[[], tuple[Mask, str]]:
        matter = self._session.matter
        if self.by.currentIndex() == 1:
            return partial(of_kinds, matter, self.kinds.ticked())
        if self.by.currentIndex() == 2:
            return partial(held_only_by, matter, self.custodians.ticked())
        limits = (self.before, self.first), (self.after, self.last)
        first, last = (date(*day.date().getDate()) if box.isChecked() else None for box, day in limits)
        return partial(outside_dates, matter, first, last)

    def _count(self) -> None:
        matter, choice = self._session.matter, self._choice()

        def count() -> tuple[int, str]:
            try:
                culled = cullable(matter, choice()[0])
            except TarappError as error:
                return 0, str(error)
            active = matter.coding.active
            leaving = int((culled & active).sum())
            effect = f"This takes {plural(leaving)} out of the review, and leaves {active.sum() - leaving:,}."
            return int(culled.sum()), effect

        def show(outcome: tuple[int, str]) -> None:
            self.yes.setEnabled(outcome[0] > 0)
            self.effect.setText(outcome[1])

        self.yes.setEnabled(False)
        self._session.tasks.fetch(self, count, show)

    def _cull(self) -> None:
        session, choice = self._session, self._choice()
        session.tasks.write(
            lambda: cull(session.matter, *choice()), lambda made: session.say(f"Culled {plural(made.count)}.")
        )
