"""The forms that deal documents out and take them back."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QSpinBox

from tarapp.domain.counting import plural
from tarapp.domain.errors import TarappError
from tarapp.domain.jobs import Job
from tarapp.gui.dialogs import Dialog, form, inform
from tarapp.gui.session import Session
from tarapp.gui.team.exchange import ask_for_packets
from tarapp.gui.widgets import label
from tarapp.matter.coding import ASSIGNED
from tarapp.matter.search.searching import searching
from tarapp.matter.team.assignments import Dealt, assign, deal_sample, outstanding, recall, team_of
from tarapp.matter.validation.sampling import open_samples


class AssignDocuments(Dialog):
    def __init__(self, session: Session):
        session.matter.require_whole("Assigning")
        self._session = session
        self.names = QPlainTextEdit(tabChangesFocus=True)
        self.names.insertPlainText("".join(f"{name}\n" for name in session.matter.coding.names(ASSIGNED)))
        self.names.setPlaceholderText("One name on each line")
        self.names.setFixedHeight(96)
        self.count = QSpinBox(minimum=1, maximum=1_000_000, value=500, singleStep=100)
        self.count.setGroupSeparatorShown(True)
        self.query = QLineEdit(placeholderText="Optional")
        self.double = QSpinBox(maximum=100, value=10, suffix="%")
        self.packets = QCheckBox("They work on other laptops, so write a packet for each")
        self.packets.setChecked(True)
        self.source = QComboBox()
        self.source.addItem("The unread documents most likely to be responsive")
        for sample, waiting, _ in open_samples(session.matter):
            self.source.addItem(f"{sample.title} ({len(waiting):,} to code)", sample.name)
        for field in (self.count, self.query, self.double):
            self.source.currentIndexChanged.connect(field.setDisabled)
        fields = form(
            ("Reviewers", self.names),
            ("Deal out", self.source),
            ("Documents for each", self.count),
            ("Only from this search", self.query),
            ("Double-coded blind", self.double),
        )
        advice = (
            "Documents are dealt evenly, a whole family at a time. The double-coded share goes to a second reviewer "
            "too, and shows how well they agree. Those of a search that are coded already get a blind second reading."
        )
        items = fields, self.packets, label(advice, "small", wrap=True)
        super().__init__(session.window, "Assign documents", *items, verb="Assign", action=self._assign)
        self.setMinimumWidth(560)

    def _assign(self) -> None:
        session, matter, query = self._session, self._session.matter, self.query.text().strip()
        team = team_of(matter, filter(str.strip, self.names.toPlainText().splitlines()))
        double, count = self.double.value() / 100 if team[1:] else 0, self.count.value() * len(team)
        with_packets, sample = self.packets.isChecked(), self.source.currentData()

        def deal() -> Job[list[Dealt]]:
            if sample:
                return deal_sample(matter, team, sample)
            within = (yield from searching(matter, query)) if query else None
            return (yield from assign(matter, team, count, double, within))

        def dealt(hands: list[Dealt]) -> None:
            if with_packets:
                ask_for_packets(session, team)
                return
            lines = "\n".join(f"{hand.reviewer}: {hand.documents:,}" for hand in hands)
            advice = "Each reviewer chooses Team, then Change reviewer, and is given their own."
            inform(session.window, "The documents are assigned", f"{lines}\n\n{advice}")

        session.tasks.run("Assigning", deal(), dealt)


def ask_to_recall(session: Session, chosen: str = "") -> None:
    matter, names = session.matter, QComboBox()
    matter.require_whole("Recalling an assignment")
    for name in matter.coding.names(ASSIGNED):
        if count := outstanding(matter, name).sum():
            names.addItem(f"{name} ({count:,} to code)", name)
    if not names.count():
        raise TarappError("No documents are out with a reviewer.")
    names.setCurrentIndex(max(names.findData(chosen), 0))
    advice = "Their uncoded documents can be read or assigned again. Calls that come back later are still merged."

    def take_back() -> None:
        work = partial(recall, matter, names.currentData())
        session.tasks.write(work, lambda count: session.say(f"Recalled {plural(count)}."))

    items = form(("Reviewer", names)), label(advice, "small", wrap=True)
    Dialog(session.window, "Recall an assignment", *items, verb="Recall", action=take_back).open()
